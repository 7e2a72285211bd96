// Package text holds the string helpers that several stages share.
package text

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf8"
)

// SHA256 returns a text's hash in hexadecimal.
func SHA256[Text string | []byte](s Text) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// Length counts characters (code points), the unit of every size in a reply.
func Length(s string) int { return utf8.RuneCountInString(s) }

// Head returns the first n characters of s.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}

// Shorten cuts s to at most n characters, between words where it can, and
// marks the cut with an ellipsis.
func Shorten(s string, n int) string {
	if len(Head(s, n)) == len(s) {
		return s
	}
	head := Head(s, n-1)
	if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
		head = head[:space]
	}
	return head + "…"
}

// OneLine collapses every run of white space to a single space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Printable keeps the text of a page or a server from steering a terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' || r >= 0x7F && r <= 0x9F {
			return utf8.RuneError
		}
		return r
	}, s)
}

// Inert is Printable on one line, which cannot pass for a line of a log or a command of a CI runner.
func Inert(s string) string { return Printable(OneLine(s)) }

// Count gives a number with its noun, as in "1 page" and "2 pages".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// LineAt returns the number of the line that holds an offset, or of the last.
func LineAt(s string, offset int) int { return 1 + strings.Count(s[:min(offset, len(s))], "\n") }

// WordSet returns the set of the words in a list that spaces separate.
func WordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// AtBreak ends a part of a text after a paragraph, else a line, if one ends late in it.
func AtBreak(part string) string {
	from := len(part) * 3 / 4
	for _, gap := range []string{"\n\n", "\n"} {
		if n := strings.LastIndex(part[from:], gap); n >= 0 {
			return part[:from+n+len(gap)]
		}
	}
	return part
}
