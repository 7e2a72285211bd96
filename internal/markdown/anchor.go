package markdown

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// An AnchorRule is how a generator makes an id from a heading's text.
type AnchorRule string

// GitHubAnchors lowers the case, drops punctuation and gives each space a
// hyphen. The zero rule means the same.
const GitHubAnchors AnchorRule = "github"

// Slug returns the id of the first heading with this text.
func (AnchorRule) Slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || isLetterOrDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func isLetterOrDigit(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII && unicode.In(r, unicode.M, unicode.Nl)
}

// letters reduces a heading or an id to what every rule keeps of it.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if isLetterOrDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(s))
}

// A slugger keeps the ids of one page distinct.
type slugger struct {
	rule    AnchorRule
	repeats map[string]int
}

func (s *slugger) unique(slug string) string {
	id := slug
	for {
		if _, taken := s.repeats[id]; !taken {
			break
		}
		s.repeats[slug]++
		id = slug + "-" + strconv.Itoa(s.repeats[slug])
	}
	s.repeats[id] = 0
	return id
}

// generate returns the id for a heading that has no explicit one. A heading
// of symbols alone still needs an id for its section.
func (s *slugger) generate(heading string) string {
	return s.unique(cmp.Or(s.rule.Slug(heading), "section"))
}
