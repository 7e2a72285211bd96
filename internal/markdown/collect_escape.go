package markdown

import (
	"strings"

	"github.com/yuin/goldmark/util"
)

// unescape decodes backslash escapes and character references.
func unescape(s string) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations([]byte(s)))))
}

// isOverEscaped recognises a page from a converter that escapes all
// punctuation: no person escapes the full stop that ends a line of words.
func isOverEscaped(source string) bool {
	for rest := source; ; {
		before, after, found := strings.Cut(rest, `\.`)
		if !found {
			return false
		}
		if before != "" && !isDigit(before[len(before)-1]) && after != "" && isSpace(after[0]) {
			return true
		}
		rest = after
	}
}

// dropEscapes removes the backslashes in a run of text that change nothing.
func (c *collector) dropEscapes(start, end int) {
	for at := start; ; at += 2 {
		n := strings.IndexByte(c.source[min(at, end):end], '\\')
		if n < 0 {
			return
		}
		if at += n; at+1 < end && !c.escapeMatters(at, start) {
			c.replace(at, at+1, "")
		}
	}
}

// escapeMatters reports whether the character after the backslash at offset
// could be markup without it. The run of text begins at start.
func (c *collector) escapeMatters(offset, start int) bool {
	s := c.source
	// What comes before a run on its line is at most bullets and quote marks,
	// unless the run follows other inline markup.
	opensLine := func(at int) bool { return at == 0 || s[at-1] == '\n' || at == start && isSpace(s[at-1]) }
	switch s[offset+1] {
	case '.', ')':
		digits := offset
		for digits > start && isDigit(s[digits-1]) {
			digits--
		}
		return digits < offset && opensLine(digits) || s[offset+1] == ')' && strings.Contains(s[max(start, offset-200):offset], "](")
	case '-', '+':
		return opensLine(offset)
	case '(':
		return offset > 0 && s[offset-1] == ']'
	case '!':
		return s[offset+2] == '['
	case '_':
		return offset == 0 || !isWordByte(s[offset-1]) || !isWordByte(s[offset+2])
	case '"', '\'', ',', '/', '?', '%':
		return false
	}
	return true
}
