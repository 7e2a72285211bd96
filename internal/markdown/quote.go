package markdown

import (
	"slices"
	"strings"
)

// CodeSpan returns text as inline code that nothing in it can close.
func CodeSpan(s string) string {
	runs := runsOf(s, '`')
	switch {
	case s == "":
		return ""
	case len(runs) == 0:
		return "`" + s + "`"
	}
	width := 2
	if slices.Contains(runs, width) { // only a run of the same length closes it
		width = slices.Max(runs) + 1
	}
	ticks := strings.Repeat("`", width)
	return ticks + " " + s + " " + ticks
}

// Fenced returns code as a fenced block that nothing in the code can close.
func Fenced(info, code string) string {
	mark := "`"
	if strings.Contains(info, mark) {
		mark = "~"
	}
	fence := strings.Repeat(mark, slices.Max(append(runsOf(code, mark[0]), 2))+1)
	return fence + info + "\n" + strings.TrimSuffix(code, "\n") + "\n" + fence + "\n"
}

// runsOf returns the length of each run of a mark.
func runsOf(s string, mark byte) (lengths []int) {
	for {
		start := strings.IndexByte(s, mark)
		if start < 0 {
			return lengths
		}
		end := skip(s, start, func(c byte) bool { return c == mark })
		lengths, s = append(lengths, end-start), s[end:]
	}
}
