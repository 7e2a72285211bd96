package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word, here, is what stands between spaces and punctuation, with the marks
// that hold an identifier together: "cache", "--no-sync", "build.target".
// Scripts without spaces give whole runs, which analysis cuts into pairs.

var isAlphanumeric = func() (table [256]bool) {
	for c := range utf8.RuneSelf {
		table[c] = unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

// nextWord finds the first word of s from offset on. It returns start == len(s)
// if there is none.
func nextWord(s string, offset int) (start, end int, unspaced bool) {
	for start = offset; start < len(s); start++ {
		switch c := s[start]; {
		case isAlphanumeric[c]:
			return start, wordEnd(s, start), false
		case c == '-' && isFlag(s, start):
			return start, wordEnd(s, start+2), false
		case c == '&':
			if n := entityLength(s[start:]); n > 0 {
				return start, wordEnd(s, start), false
			}
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(s[start:])
			if isUnspaced(r) {
				return start, runEnd(s, start), true
			}
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return start, wordEnd(s, start), false
			}
			start += size - 1
		}
	}
	return len(s), len(s), false
}

func isFlag(s string, at int) bool {
	return at+2 < len(s) && s[at+1] == '-' && isAlphanumeric[s[at+2]] && (at == 0 || !isAlphanumeric[s[at-1]] && s[at-1] != '-')
}

func wordEnd(s string, start int) int {
	for at := start; ; {
		for at < len(s) && isAlphanumeric[s[at]] {
			at++
		}
		if at == len(s) || s[at] == ' ' {
			return at
		}
		n := letterLength(s[at:])
		if n == 0 {
			joint := jointLength(s[at:])
			if joint == 0 || letterLength(s[at+joint:]) == 0 {
				return at + languageSuffix(s, start, at)
			}
			n = joint
		}
		at += n
	}
}

// letterLength returns the size of the letter, digit or accent that opens s, or 0.
func letterLength(s string) int {
	switch {
	case s == "":
		return 0
	case isAlphanumeric[s[0]]:
		return 1
	case s[0] < utf8.RuneSelf:
		return entityLength(s)
	}
	if r, size := utf8.DecodeRuneInString(s); isWordRune(r) && !isUnspaced(r) {
		return size
	}
	return 0
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// jointLength returns the size of the joining mark that opens s, escaped or not.
func jointLength(s string) int {
	switch {
	case s[0] == '.' || s[0] == '-':
		return 1
	case s[0] == '_':
		return len(s) - len(strings.TrimLeft(s, "_"))
	case strings.HasPrefix(s, "::"):
		return 2
	case s[0] == '\\' && len(s) > 1 && strings.IndexByte("._-", s[1]) >= 0:
		return 2
	}
	return 0
}

// languageSuffix keeps C++ and C# apart from C.
func languageSuffix(s string, start, end int) int {
	switch {
	case end-start != 1:
		return 0
	case strings.HasPrefix(s[end:], "++"):
		return 2
	case s[end] == '#' && letterLength(s[end+1:]) == 0:
		return 1
	}
	return 0
}

// entityLength returns the size of the character reference that opens s, or 0.
func entityLength(s string) int {
	if s[0] != '&' {
		return 0
	}
	for at := 1; at < min(len(s), 10); at++ {
		if s[at] == ';' && at > 2 {
			return at + 1
		}
		if !isAlphanumeric[s[at]] && (at > 1 || s[at] != '#') {
			break
		}
	}
	return 0
}

// isUnspaced reports whether r belongs to a script whose words are not set
// apart by spaces, or, for Korean, carry their particles with them.
func isUnspaced(r rune) bool {
	switch {
	case r < 0x0E00:
		return false
	case r >= 0x4E00 && r <= 0x9FFF, r == 'ー', r == 'ｰ', r == 'ﾞ', r == 'ﾟ', r == 0x3099, r == 0x309A:
		return true
	}
	return isWordRune(r) && unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Han,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func runEnd(s string, start int) int {
	if n := strings.IndexFunc(s[start:], func(r rune) bool { return !isUnspaced(r) }); n >= 0 {
		return start + n
	}
	return len(s)
}
