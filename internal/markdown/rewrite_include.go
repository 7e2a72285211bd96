package markdown

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

const (
	maxIncludeDepth = 16
	maxExpansion    = 8 << 20
	// includeCost bounds the number of includes and look-ups, however little they add.
	includeCost = 1 << 10
)

// A request is an include as a page writes it.
type request struct {
	from   *scope
	syntax Syntax
	target string
	part   string // all that selects from the file, as written
	region string
	lines  []lineRange
	isCode bool   // front matter is part of it
	info   string // of the fence that it stands for, if it does
}

// A lineRange counts from 1 and includes both ends. A last of 0 is the file's end.
type lineRange struct{ first, last int }

// readRanges reads a list such as "1:3,7,9:", in which to separates the ends.
func readRanges(list, to string) (ranges []lineRange) {
	for item := range strings.SplitSeq(list, ",") {
		first, last, isRange := strings.Cut(item, to)
		if !isRange {
			last = first
		}
		ranges = append(ranges, lineRange{number(first), number(last)})
	}
	return ranges[:min(len(ranges), maxNesting)]
}

func number(s string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(s))
	return max(n, 0)
}

// spend reports whether the page may still grow by size bytes.
func (r *rewriter) spend(size int) bool {
	if r.expansion <= maxExpansion && r.expansion+size > maxExpansion {
		r.problems = append(r.problems, text.Problem{Path: r.from.path, Line: r.from.line, Kind: text.KindIncludes,
			Message: "includes and variables add more than 8 MiB to the page, so the rest are left out; split the page"})
	}
	r.expansion = min(r.expansion+size, maxExpansion+1)
	return r.expansion <= maxExpansion
}

var errTooLarge = errors.New("the page has grown too large")

// load returns the text that a request asks for, or else a marker for its place.
func (r *rewriter) load(q request) (in *input, marker string) {
	if r.muted > 0 {
		return nil, ""
	}
	in, err := r.tryLoad(q)
	target := text.Shorten(text.OneLine(q.target), 200)
	if err == nil {
		return in, ""
	}
	if refusal, ok := errors.AsType[Refusal](err); ok {
		r.problem(text.Problem{Kind: text.KindIncludes, Minor: refusal.Minor, Message: target + " is not included: " + refusal.Advice})
	} else if !errors.Is(err, errTooLarge) && !errors.Is(err, ErrBuilt) {
		r.problem(text.Problem{Kind: text.KindIncludes, Message: fmt.Sprintf("%s is not included: %v; correct the include or its file", target, err)})
	}
	if errors.Is(err, ErrBuilt) {
		return nil, builtMarker(target)
	}
	return nil, "[Not included: " + CodeSpan(target) + ": " + text.OneLine(err.Error()) + "]"
}

func (r *rewriter) tryLoad(q request) (*input, error) {
	outer := r.in.scope
	if outer.depth == maxIncludeDepth {
		return nil, fmt.Errorf("includes nest more than %d deep", maxIncludeDepth)
	}
	if !r.spend(includeCost) {
		return nil, errTooLarge
	}
	if q.from == nil {
		q.from = outer
	}
	name, data, err := r.site.Include(Include{Syntax: q.syntax, From: q.from.path, Target: q.target})
	if err != nil {
		return nil, err
	}
	for s := outer; s != nil; s = s.parent {
		if s.path == name && s.part == q.part {
			return nil, errors.New("it includes itself")
		}
	}
	// Reading a file costs something even if little of it is taken.
	if !r.spend(len(data) / 8) {
		return nil, errTooLarge
	}
	in := &input{scope: &scope{parent: outer, path: name, part: q.part, depth: outer.depth + 1, syntax: syntaxOf(name, outer.syntax)}, line: 1}
	in.text = strings.ReplaceAll(text.Decode(data), "\x00", "")
	if IsFileName(name) {
		f := Open(name, data)
		if f.Meta.Draft() {
			return nil, errors.New("it is a draft")
		}
		if !q.isCode && q.lines == nil {
			in.text, in.line = f.body, f.bodyLine
		}
	}
	if q.region != "" && !in.takeRegion(q.region) {
		return nil, fmt.Errorf("it has no region named %q", q.region)
	}
	if q.lines != nil && !in.takeLines(q.lines) {
		return nil, errors.New("it has none of those lines")
	}
	if in.text = strings.TrimRight(in.text, "\n"); !r.spend(len(in.text) - len(data)/8) {
		return nil, errTooLarge
	}
	r.budget += 16 * len(in.text)
	return in, nil
}

// regionMark matches the comments that open and close a region, in each generator's form.
var regionMark = regexp.MustCompile(`ANCHOR(_END)?:\s*([\w-]+)|--8<--\s*\[(?:start|(end)):\s*([\w-]+)\]|(?:#|^\s*(?://|/\*|<!--)\s*#?)(end)?region\b[ \t]*([\w.]+(?:-[\w.]+)*)?`)

func readRegionMark(line string) (name string, closes, ok bool) {
	if !strings.Contains(line, "ANCHOR") && !strings.Contains(line, "8<") && !strings.Contains(line, "region") {
		return "", false, false
	}
	match := regionMark.FindStringSubmatch(line)
	if match == nil {
		return "", false, false
	}
	return match[2] + match[4] + match[6], match[1]+match[3]+match[5] != "", true
}

// takeRegion narrows the text to a marked region or, failing that, to the
// section under the heading of that id.
func (in *input) takeRegion(name string) bool {
	start, end, open := -1, len(in.text), 0
	for at := 0; at < end; at = lineEnd(in.text, at) {
		mark, closes, ok := readRegionMark(in.text[at:endOfLine(in.text, at)])
		switch {
		case !ok:
		case start < 0:
			if mark == name && !closes {
				start = lineEnd(in.text, at)
			}
		case !closes:
			open++
		case mark == name || mark == "" && open == 0:
			end = at
		default:
			open--
		}
	}
	if start < 0 && IsFileName(in.path) {
		start, end = sectionNamed(in.text, name)
	}
	if start < 0 {
		return false
	}
	in.line += strings.Count(in.text[:start], "\n")
	in.text = in.text[start:end]
	return true
}

// sectionNamed returns where the text below a heading starts and ends, or -1.
func sectionNamed(s, id string) (start, end int) {
	start, level, fence := -1, 0, ""
	for at := 0; at < len(s); at = lineEnd(s, at) {
		line := s[at:endOfLine(s, at)]
		switch marks, n := fenceMarks(line), headingLevel(line); {
		case fence == "" && marks != "":
			fence = marks
		case fence != "":
			if strings.HasPrefix(marks, fence) {
				fence = ""
			}
		case n == 0:
		case start >= 0 && n <= level:
			return start, at
		case start < 0 && (letters(line) == letters(id) || strings.Contains(line, "#"+id+"}") || strings.Contains(line, "#"+id+"]")):
			start, level = lineEnd(s, at), n
		}
	}
	return start, len(s)
}

// takeLines narrows the text to some of its lines, each once and in the file's order.
func (in *input) takeLines(ranges []lineRange) bool {
	var taken strings.Builder
	n, first, last := 0, 0, 0
	for line := range strings.Lines(in.text) {
		n++
		if !slices.ContainsFunc(ranges, func(r lineRange) bool { return n >= r.first && (n <= r.last || r.last == 0) }) {
			continue
		}
		if first == 0 {
			first = n
		} else if n > last+1 {
			in.jumps = append(in.jumps, jump{taken.Len(), n - last - 1})
		}
		taken.WriteString(line)
		last = n
	}
	in.text, in.line = taken.String(), in.line+first-1
	return first > 0
}

// include expands a request outside any fence.
func (r *rewriter) include(q request) {
	if q.isCode {
		r.code = r.code[:0]
		from := r.from
		r.includeCode(q, "")
		dedentCode(r.code)
		r.endLine()
		r.writeFence("```", q.info, from)
		r.endLine()
	} else if in, marker := r.load(q); in != nil {
		r.read(in, "")
	} else {
		r.addWords(marker)
	}
}

// includeCode adds a file's lines to the gathered code.
func (r *rewriter) includeCode(q request, indent string) {
	q.isCode = q.isCode || q.syntax != ArrowIncludes && q.syntax != Shortcodes
	in, marker := r.load(q)
	if in == nil || !r.spend(len(indent)*strings.Count(in.text, "\n")) {
		r.code = append(r.code, codeLine{indent + marker, r.from})
		return
	}
	outer := r.in
	r.in = in
	if q.info != "" {
		in.syntax = 0 // its text is shown as it is
	}
	for ; in.at < len(in.text); in.at = lineEnd(in.text, in.at) {
		jumps := len(in.jumps)
		if r.locate(); len(in.jumps) < jumps && q.info != "" {
			r.code = append(r.code, codeLine{"...", r.from})
		}
		line := in.text[in.at:endOfLine(in.text, in.at)]
		if _, _, isMark := readRegionMark(line); !isMark || q.region == "" && !strings.Contains(line, "--8<--") {
			r.addCode(indent + line)
		}
	}
	r.in = outer
	r.locate()
}
