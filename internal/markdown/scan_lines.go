package markdown

import (
	"strings"
)

func lineStart(s string, offset int) int { return strings.LastIndexByte(s[:offset], '\n') + 1 }

// lineEnd returns the offset just past the line that holds offset.
func lineEnd(s string, offset int) int {
	if n := strings.IndexByte(s[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(s)
}

// endOfLine returns the offset of the newline at or after offset, or the text's end.
func endOfLine(s string, offset int) int {
	if n := strings.IndexByte(s[offset:], '\n'); n >= 0 {
		return offset + n
	}
	return len(s)
}

// indentation returns the width of a line's indent, and what follows it.
func indentation(line string) (width int, rest string) {
	for i := range len(line) {
		switch line[i] {
		case ' ':
			width++
		case '\t':
			width += 4 - width%4
		default:
			return width, line[i:]
		}
	}
	return width, ""
}

// dedent takes up to width columns off a line's indent.
func dedent(line string, width int) string {
	for column := 0; column < width && line != "" && isSpace(line[0]); line = line[1:] {
		if column++; line[0] == '\t' {
			column += (4 - column%4) % 4
		}
	}
	return line
}

// bulletWidth returns the width of a list item's marker and the spaces after it, or 0.
func bulletWidth(line string) int {
	end := skip(line, 0, isDigit)
	marks := "-*+"
	if end > 0 {
		marks = ".)"
	}
	if end > 9 || end+2 >= len(line) || strings.IndexByte(marks, line[end]) < 0 || !isSpace(line[end+1]) {
		return 0
	}
	if content := skip(line, end+1, isSpace); content < len(line) {
		return content
	}
	return 0
}

func headingLevel(line string) int {
	level := skip(line, 0, func(c byte) bool { return c == '#' })
	if level > 6 || level == len(line) || !isSpace(line[level]) {
		return 0
	}
	return level
}

// fenceMarks returns the backticks or tildes with which a line opens a fence.
func fenceMarks(line string) string {
	if line == "" || line[0] != '`' && line[0] != '~' {
		return ""
	}
	end := skip(line, 0, func(c byte) bool { return c == line[0] })
	if end < 3 || line[0] == '`' && strings.Contains(line[end:], "`") {
		return ""
	}
	return line[:end]
}

func skipBlankLines(s string) string {
	first := len(s) - len(strings.TrimLeft(s, " \t\n"))
	if first == len(s) {
		return ""
	}
	return s[lineStart(s, first):]
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
