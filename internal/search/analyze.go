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
	part     bool // one part of a longer identifier
}

// analyze returns a word's terms: the whole first, then its parts. The whole
// has no joining marks, so useFakeTimers, use_fake_timers and use-fake-timers meet.
func (l *Language) analyze(word string) []term {
	if strings.ContainsAny(word, `\&`) {
		word = html.UnescapeString(strings.ReplaceAll(word, `\`, ""))
		if start, end, _ := nextWord(word, 0); end-start < len(word) {
			return l.analyzeEach(word)
		}
	}
	word = foldAccents(word)
	var terms []term
	add := func(parts []string, part bool) {
		spelling := joinParts(parts)
		if spelling == "" || len(spelling) > maxWord {
			return
		}
		t := term{key: l.stem(spelling), spelling: spelling, stop: l.stopWords[spelling], part: part}
		if !slices.ContainsFunc(terms, func(other term) bool { return other.key == t.key }) {
			terms = append(terms, t)
		}
	}
	var names [][]string // the parts of each name in a dotted path
	for name := range strings.FieldsFuncSeq(word[:min(len(word), 4*maxWord)], func(r rune) bool { return r == '.' || r == ':' }) {
		names = append(names, splitName(name))
	}
	all := slices.Concat(names...)
	isFlag := strings.HasPrefix(word, "--")
	if flag := "--" + joinParts(all); isFlag && len(flag) <= maxWord {
		terms = append(terms, term{key: flag, spelling: flag})
	}
	add(all, isFlag)
	if len(names) > 2 {
		add(slices.Concat(names[len(names)-2:]...), true) // Dataset.map, of ray.data.Dataset.map
	}
	for _, parts := range names {
		add(parts, true)
		for i := range parts {
			add(parts[i:i+1], true)
		}
	}
	return terms
}

// analyzeEach analyses text that decoding has split into several words.
func (l *Language) analyzeEach(s string) (terms []term) {
	for start, end, _ := nextWord(s, 0); start < len(s); start, end, _ = nextWord(s, end) {
		terms = append(terms, l.analyze(strings.ReplaceAll(s[start:end], "&", ""))...)
	}
	return terms
}

// splitName cuts an identifier at its marks and humps, and lowers its case.
func splitName(name string) (parts []string) {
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
	for i, part := range parts {
		if i > 0 && isDigit(part[0]) && isDigit(parts[i-1][len(parts[i-1])-1]) {
			joined.WriteByte('.')
		}
		joined.WriteString(part)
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
