package shell

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/pattern"
)

// A report is what a search says about each file.
type report int

const (
	reportLines report = iota
	reportCount
	reportMatching
	reportNotMatching
	reportNothing
)

func reportIn(o options) report {
	switch {
	case o.has("q"):
		return reportNothing
	case o.last("l", "files-without-match") == "l":
		return reportMatching
	case o.has("files-without-match"):
		return reportNotMatching
	case o.has("c", "count-matches"):
		return reportCount
	}
	return reportLines
}

const statusTrouble = 2

// A search is the work of grep or rg.
type search struct {
	*process
	layout
	report       report
	invert       bool
	limit        int  // on the lines selected in one file
	multiline    bool // matches may span lines
	countMatches bool // and not lines
	omitZero     bool // among counts
	silent       bool // about files that cannot be read

	pattern *pattern.Pattern
	matcher *pattern.Matcher
	workers []*pattern.Matcher

	queue                              []queued
	queued, batchSize                  int  // in bytes
	selected, listed, printed, trouble bool // so far
}

// A span is a line of a text, without its newline.
type span struct{ start, end int }

// A queued file waits for a worker, which counts its selected lines and notes the first of them.
type queued struct {
	name, text string
	count      int
	spans      []span
	unfinished bool // there are more lines than spans
}

// Batches grow, so that a search whose output is soon full does little in vain.
const (
	firstBatch = 128 << 10
	lastBatch  = 8 << 20
)

// newSearch reads the options that grep and rg share.
func newSearch(p *process, o options, sources []string, how pattern.Options) *search {
	s := &search{process: p, report: reportIn(o), invert: o.has("v"), limit: p.number(o, "m", math.MaxInt), layout: newLayout(p, o), batchSize: firstBatch}
	if color, _ := o.value("color"); color == "always" {
		p.refuse("there are no colours: use --color=never")
	}
	if s.report > reportCount {
		s.limit = min(s.limit, 1)
	}
	how.Word, how.Line = o.has("w"), o.has("x")
	s.pattern = p.compile(sources, how, statusTrouble)
	s.matcher, s.silent = s.pattern.Matcher(p.ctx), o.has("no-messages")
	return s
}

// operand searches a file or standard input, and returns a folder for the caller to walk.
func (s *search) operand(name, stdinName string, wanted func() bool) (folder *node) {
	if n, err := s.lookup(name); err == nil && n.isDir() {
		return n
	}
	in, err := s.open(name)
	switch {
	case err != nil:
		s.complain(name, err)
	case in == s.stdin:
		s.stream(stdinName, in)
	case wanted():
		s.add(name, in.pending)
	}
	return nil
}

func (s *search) complain(name string, err error) {
	s.flush()
	if s.trouble = true; !s.silent {
		s.warn("%s: %v", name, err)
	}
}

func (s *search) add(name, text string) {
	const overhead = 512 // so that a batch of empty files ends too
	s.queue = append(s.queue, queued{name: name, text: text})
	if s.queued += len(text) + overhead; s.queued >= s.batchSize {
		s.flush()
		s.batchSize = min(2*s.batchSize, lastBatch)
	}
}

// flush searches the queue on all cores, and reports in order.
func (s *search) flush() {
	var hiring sync.Mutex
	hired := 0
	parallel.EachWith(len(s.queue), func() *pattern.Matcher {
		hiring.Lock()
		defer hiring.Unlock()
		if hired++; hired > len(s.workers) {
			s.workers = append(s.workers, s.pattern.Matcher(s.ctx))
		}
		return s.workers[hired-1]
	}, func(m *pattern.Matcher, i int) { s.scan(m, &s.queue[i]) })
	s.checkTime()
	for _, file := range s.queue {
		if len(file.spans) > 0 {
			lines := slices.Values(file.spans)
			if file.unfinished {
				lines = s.selection(s.matcher, file.text)
			}
			out := printer{search: s, file: file.name}
			out.text(file.text, lines)
			out.forget(0)
		}
		s.conclude(file.name, file.count)
	}
	s.queue, s.queued = s.queue[:0], 0
}

// scan runs on a worker, so it must not use the process.
func (s *search) scan(m *pattern.Matcher, file *queued) {
	room := min(16+len(file.text)/32, 1<<16)
	lines := 0
	for line := range s.selection(m, file.text) {
		if file.unfinished = len(file.spans) == room; file.unfinished || lines == s.limit {
			return
		}
		if s.report == reportLines {
			file.spans = append(file.spans, line)
		}
		file.count += s.weight(m, file.text[line.start:line.end])
		if lines++; lines == s.limit {
			return
		}
	}
}

// weight is what a selected line adds to its file's count.
func (s *search) weight(m *pattern.Matcher, line string) (count int) {
	if s.countMatches {
		for range m.All(line, 0) {
			count++
		}
	}
	return max(count, 1)
}

// stream searches a pipe as it comes.
func (s *search) stream(name string, in *input) {
	s.flush()
	if s.multiline {
		var whole strings.Builder
		for piece := range s.pieces(in) {
			s.hold(2 * len(piece))
			whole.WriteString(piece)
		}
		s.add(name, whole.String())
		return
	}
	out, count := printer{search: s, file: name}, 0
	for line := range s.lines(in) {
		if out.taken < s.limit && s.matcher.Match(chomp(line)) != s.invert {
			count += s.weight(s.matcher, chomp(line))
			out.chosen(chomp(line))
		} else {
			out.skipped(line)
		}
		if out.taken == s.limit && out.owed == 0 {
			break
		}
	}
	s.checkTime()
	out.forget(0)
	s.conclude(name, count)
}

// selection yields the lines of text that the search selects.
func (s *search) selection(m *pattern.Matcher, text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		matching := m.Lines
		if s.multiline {
			matching = m.SpannedLines
		}
		from := 0
		yieldGap := func(end int) bool {
			for line := range strings.Lines(text[min(from, end):end]) {
				if !yield(span{from, from + len(chomp(line))}) {
					return false
				}
				from += len(line)
			}
			return true
		}
		for start, end := range matching(text) {
			if s.invert && !yieldGap(start) || !s.invert && !yield(span{start, end}) {
				return
			}
			from = end + 1
		}
		if s.invert {
			yieldGap(len(text))
		}
	}
}

// conclude reports on a file as a whole.
func (s *search) conclude(name string, count int) {
	s.selected = s.selected || count > 0
	switch {
	case s.report == reportNothing && count > 0:
		panic(exit(0))
	case s.report == reportMatching && count > 0, s.report == reportNotMatching && count == 0:
		s.listed = true
		s.print(name, s.afterName("\n"))
	case s.report == reportCount && (count > 0 || !s.omitZero):
		if s.names {
			s.print(name, s.afterName(":"))
		}
		s.print(strconv.Itoa(count), "\n")
	}
}

func (s *search) status(success bool) int {
	if s.trouble {
		return statusTrouble
	}
	return statusOf(success)
}
