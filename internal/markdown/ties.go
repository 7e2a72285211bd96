package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// tieToken finds a code span, which hides the others, a tag, a shortcode, a block's marks or a definition.
var tieToken = regexp.MustCompile("(?m)``[^\n]*?``|`[^`\n]+`" +
	`|\{\{[<%][ \t]*(/?)[ \t]*([\w.-]+)|<|^[ \t]*(:::+|///+)[ \t]*(\S?)|^ {0,3}(\[[^\]\n]+\]):`)

// Ties returns what a range of a file's plain text holds that the text around it
// depends on: one end of a pair of tags or marks, or a definition that is used there.
func Ties(source string, start, end int, dialect Dialect) (ties []string) {
	prose := withoutCode(source, dialect)
	inside := func(at int) bool { return start <= at && at < end }
	around := strings.ToLower(prose[:start] + prose[end:])
	open := map[string][]int{}
	pair := func(at int, closing bool, opener, closer string) {
		stack := open[opener]
		if !closing {
			open[opener] = append(stack, at)
		} else if last := len(stack) - 1; last >= 0 {
			if open[opener] = stack[:last]; inside(at) && !inside(stack[last]) {
				ties = append(ties, closer)
			} else if !inside(at) && inside(stack[last]) {
				ties = append(ties, opener)
			}
		}
	}
	scanned := 0
	for _, m := range tieToken.FindAllStringSubmatchIndex(prose, -1) {
		at := m[0]
		group := func(n int) string { return prose[max(m[2*n], 0):max(m[2*n+1], 0)] }
		switch marks := group(3); {
		case at < scanned:
		case group(0) == "<":
			t, ok := scanTag(prose, at, maxScriptDepth)
			if scanned = t.end; ok && !t.selfClosing {
				pair(at, t.closing, "<"+t.name+">", "</"+t.name+">")
			}
		case group(2) != "" && dialect.Syntax&Shortcodes != 0:
			pair(at, group(1) != "", "{{< "+group(2)+" >}}", "{{< /"+group(2)+" >}}")
		case marks != "":
			pair(at, group(4) == "", "the opening "+marks[:3], "the closing "+marks[:3])
		case group(5) != "" && inside(at) && strings.Contains(around, strings.ToLower(group(5))):
			ties = append(ties, "the definition of "+strings.ToLower(group(5)))
		}
	}
	slices.Sort(ties)
	return ties
}

// withoutCode blanks the lines of code blocks, and keeps every offset.
func withoutCode(source string, dialect Dialect) string {
	d, lines := ParseAlone("", source, dialect), strings.SplitAfter(source, "\n")
	position := d.Positions()
	for _, block := range d.Code {
		if block.Lines.End <= block.Lines.Start {
			continue
		}
		_, first := position(block.Lines.Start)
		_, last := position(block.Lines.End - 1)
		for i := max(first, 1) - 1; i < min(last, len(lines)); i++ {
			if lines[i] != "" {
				lines[i] = strings.Repeat(" ", len(lines[i])-1) + "\n"
			}
		}
	}
	return strings.Join(lines, "")
}
