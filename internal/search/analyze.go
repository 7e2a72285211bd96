package search

import (
	"html"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWord is the length, in bytes, above which a word is data, such as base64.
const maxWord = 96

// A term is one key under which a word is indexed and looked for. Pages and
// queries go through the same analysis.
type term struct {
	key      string
	spelling string // folded but not stemmed
	stop     bool
}

// An analyzer turns words into terms. It keeps working memory, so it serves
// one goroutine.
type analyzer struct {
	language *Language
	stems    map[string]string // by spelling; nil where too few words come to pay for it
	terms    []term
	parts    []string
}

// analyze returns a word's terms, valid until the next call: the whole first,
// then its parts. The whole has no joining marks, so that useFakeTimers,
// use_fake_timers and use-fake-timers meet.
func (a *analyzer) analyze(word string) []term {
	a.terms = a.terms[:0]
	if !strings.ContainsAny(word, `\&`) {
		a.addWord(word)
		return a.terms
	}
	s := strings.ReplaceAll(html.UnescapeString(strings.ReplaceAll(word[:min(len(word), 4*maxWord)], `\`, "")), "&", " ")
	for start, end, _ := nextWord(s, 0); start < len(s); start, end, _ = nextWord(s, end) {
		a.addWord(s[start:end])
	}
	return a.terms
}

func (a *analyzer) addWord(word string) {
	word = foldAccents(word[:runeStart(word, min(len(word), 4*maxWord))])
	var bounds [8]int
	names := append(bounds[:0], 0) // where, in parts, each name of a dotted path starts
	a.parts = a.parts[:0]
	for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '.' || r == ':' }) {
		a.parts = appendParts(a.parts, name)
		names = append(names, len(a.parts))
	}
	isFlag := strings.HasPrefix(word, "--") && len(word) <= maxWord
	if isFlag {
		flag := "--" + joinParts(a.parts)
		a.terms = append(a.terms, term{key: flag, spelling: flag})
	}
	a.add(a.parts)
	if len(a.parts) == 1 {
		return
	}
	if n := len(names) - 1; n > 2 {
		a.add(a.parts[names[n-2]:]) // Dataset.map, of ray.data.Dataset.map
	}
	for i := 1; i < len(names); i++ {
		if len(names) > 2 && names[i]-names[i-1] > 1 {
			a.add(a.parts[names[i-1]:names[i]])
		}
		for part := names[i-1]; part < names[i]; part++ {
			a.add(a.parts[part : part+1])
		}
	}
}

func (a *analyzer) add(parts []string) {
	spelling := joinParts(parts)
	if spelling == "" || len(spelling) > maxWord {
		return
	}
	key, ok := a.stems[spelling]
	if !ok {
		if key = a.language.stem(spelling); a.stems != nil && len(parts) == 1 {
			a.stems[spelling] = key
		}
	}
	if !slices.ContainsFunc(a.terms, func(t term) bool { return t.key == key }) {
		a.terms = append(a.terms, term{key, spelling, len(parts) == 1 && a.language.stopWords[spelling]})
	}
}

// appendParts cuts an identifier at its marks and humps, and lowers its case.
func appendParts(parts []string, name string) []string {
	for piece := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		if len(piece) > maxWord {
			continue
		}
		start := 0
		var previous rune
		for at, r := range piece {
			if at > start && startsPart(piece, start, at, previous, r) {
				parts, start = append(parts, strings.ToLower(piece[start:at])), at
			}
			previous = r
		}
		parts = append(parts, strings.ToLower(piece[start:]))
	}
	return parts
}

func startsPart(piece string, start, at int, previous, r rune) bool {
	switch {
	case unicode.IsDigit(r):
		return unicode.IsLetter(previous) && at-start >= 4 // python3, but not ec2
	case !unicode.IsUpper(r):
		return false
	case !unicode.IsUpper(previous):
		return true
	}
	// The last capital of HTTPServer starts a word; that of URLs does not.
	rest := piece[at+utf8.RuneLen(r):]
	lower := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsLower))
	return lower > 1
}

// joinParts keeps a mark between digits, so that 1.23 and 12.3 differ.
func joinParts(parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	var joined strings.Builder
	joined.Grow(8 * len(parts))
	afterDigit := false
	for _, part := range parts {
		if afterDigit && isDigit(part[0]) {
			joined.WriteByte('.')
		}
		joined.WriteString(part)
		afterDigit = isDigit(part[len(part)-1])
	}
	return joined.String()
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

var plainLetters = strings.NewReplacer("ß", "ss", "ẞ", "SS", "æ", "ae", "Æ", "Ae", "œ", "oe", "Œ", "Oe",
	"ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D", "ı", "i", "ς", "σ")

// foldAccents drops accents and the differences of width and form. Marks that
// are part of a letter, as in Indic scripts and kana, stay.
func foldAccents(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	bare := strings.Map(func(r rune) rune {
		if r >= 0x0300 && r <= 0x036F || r >= 0x0591 && r <= 0x065F && unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFKD.String(s))
	return plainLetters.Replace(norm.NFC.String(bare))
}

// grams yields each character of an unspaced run and each pair of neighbours,
// with its offset. The characters let a word of one be found.
func grams(run string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		previous := -1
		for at := 0; at < len(run); {
			end := at + characterLength(run[at:])
			if !yield(at, run[at:end]) || previous >= 0 && !yield(previous, run[previous:end]) {
				return
			}
			previous, at = at, end
		}
	}
}

// characterLength counts a letter and whatever composes with it.
func characterLength(s string) int { return max(1, norm.NFKC.NextBoundaryInString(s, true)) }
