package markdown

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// An AnchorRule is how a generator makes ids for headings.
type AnchorRule struct {
	// Slug returns the id for a heading's plain text. It may be empty.
	Slug func(heading string) string
	// Repeat returns the id to try, for n from 1, while a slug is taken or empty.
	Repeat func(slug string, n int) string
	// Typeset, if set, gives a heading's text outside code its smart punctuation before Slug sees it.
	Typeset func(prose string) string
	// KeepsEntities gives Slug the text with its entities and escapes as written.
	KeepsEntities bool
}

// gitHubAnchors is the rule of GitHub and of most generators.
var gitHubAnchors = &AnchorRule{Slug: GitHubSlug, Repeat: NumberedFrom1}

// NumberedFrom1 gives "a-1", "a-2" and so on. A heading of symbols alone
// still needs an id for its section, and gets "section".
func NumberedFrom1(slug string, n int) string {
	if slug == "" {
		return strings.TrimSuffix("section-"+strconv.Itoa(n-1), "-0")
	}
	return slug + "-" + strconv.Itoa(n)
}

// GitHubSlug lowers the case, drops punctuation and gives each space a hyphen.
func GitHubSlug(heading string) string {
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
	rule    *AnchorRule
	repeats map[string]int
}

func (s *slugger) unique(slug string) string {
	id := slug
	for {
		if _, taken := s.repeats[id]; !taken && id != "" {
			break
		}
		s.repeats[slug]++
		id = s.rule.Repeat(slug, s.repeats[slug])
	}
	s.repeats[id] = 0
	return id
}

// generate returns the id for a heading that has no explicit one.
func (s *slugger) generate(heading string) string { return s.unique(s.rule.Slug(heading)) }
