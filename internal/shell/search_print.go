package shell

import (
	"iter"
	"strconv"
	"strings"
)

// A layout is how a search prints lines.
type layout struct {
	names, numbers bool
	onlyMatches    bool
	null           bool // ends a file's name
	before, after  int
	separator      string // between groups, with its newline
}

func newLayout(p *process, o options) layout {
	around := 0
	if o.has("C", "#") {
		around = p.number(o, o.last("C", "#"), 0)
	}
	l := layout{
		numbers: o.last("n", "N") == "n", onlyMatches: o.has("o"), null: o.has("null"),
		before: p.number(o, "B", around), after: p.number(o, "A", around),
	}
	if o.has("A", "B", "C", "#") && !o.has("no-group-separator", "no-context-separator") {
		l.separator = "--\n"
	}
	return l
}

func (l *layout) afterName(usual string) string {
	if l.null {
		return "\x00"
	}
	return usual
}

// A printer is told of all of one file's lines in order, and prints the selected ones with their context.
type printer struct {
	*search
	file      string
	seen      int      // lines
	lastShown int      // its number, or 0
	taken     int      // selected lines
	owed      int      // lines of trailing context
	recent    []string // lines that may become leading context
}

// text prints from a whole file, given its selected lines.
func (o *printer) text(text string, selection iter.Seq[span]) {
	from := 0
	for line := range selection {
		o.skipped(text[from:line.start])
		o.chosen(text[line.start:line.end])
		if from = min(line.end+1, len(text)); o.taken == o.limit {
			break
		}
	}
	o.checkTime()
	o.trailing(text[from:])
}

// trailing prints the context that is owed, and returns the other lines.
func (o *printer) trailing(lines string) string {
	for ; o.owed > 0 && lines != ""; o.owed-- {
		var line string
		line, lines, _ = strings.Cut(lines, "\n")
		o.seen++
		o.show(line, o.seen, "-")
	}
	return lines
}

// skipped takes whole lines that are not selected.
func (o *printer) skipped(lines string) {
	if lines = o.trailing(lines); lines == "" || o.report != reportLines {
		return
	}
	lines = chomp(lines)
	o.seen += strings.Count(lines, "\n") + 1
	if o.before == 0 {
		return
	}
	start := len(lines)
	for kept := 0; kept < o.before && start >= 0; kept++ {
		start = strings.LastIndexByte(lines[:start], '\n')
	}
	for line := range strings.SplitSeq(lines[start+1:], "\n") {
		o.hold(stepCost + len(line))
		o.recent = append(o.recent, line)
	}
	o.forget(o.before)
}

// forget drops all but the last of the recent lines.
func (o *printer) forget(keep int) {
	for ; len(o.recent) > keep; o.recent = o.recent[1:] {
		o.release(stepCost + len(o.recent[0]))
	}
}

// chosen takes a selected line, without its newline.
func (o *printer) chosen(line string) {
	if o.taken++; o.report != reportLines {
		return
	}
	o.seen++
	first := o.seen - len(o.recent)
	if o.printed && (o.lastShown == 0 || first > o.lastShown+1) && o.separator != "" {
		o.print(o.separator)
	}
	for i, earlier := range o.recent {
		o.show(earlier, first+i, "-")
	}
	o.forget(0)
	o.show(line, o.seen, ":")
	o.printed, o.owed = true, o.after
}

func (o *printer) show(line string, number int, mark string) {
	o.checkTime()
	o.lastShown = number
	if !o.onlyMatches {
		o.row(line, number, mark)
	} else if (mark == ":") != o.invert {
		for match := range o.matcher.All(line, 0) {
			if match[0] < match[1] {
				o.row(line[match[0]:match[1]], number, mark)
			}
		}
	}
}

func (o *printer) row(text string, number int, mark string) {
	if o.names {
		o.print(o.file, o.afterName(mark))
	}
	if o.numbers {
		o.print(strconv.Itoa(number), mark)
	}
	o.print(text, "\n")
}
