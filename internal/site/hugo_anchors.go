package site

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
)

type hugoStyle struct {
	idType      string
	typographer bool
}

// hugoAnchors has a rule for each value of autoIDType, with and without smart punctuation.
var hugoAnchors = func() map[hugoStyle]*markdown.AnchorRule {
	rules := map[hugoStyle]*markdown.AnchorRule{}
	for idType, slug := range map[string]func(string) string{"github": hugoSlug, "github-ascii": hugoASCIISlug, "blackfriday": blackfridaySlug} {
		neverEmpty := func(heading string) string { return cmp.Or(slug(heading), "heading") }
		rules[hugoStyle{idType, false}] = &markdown.AnchorRule{Slug: neverEmpty, Repeat: markdown.NumberedFrom1}
		rules[hugoStyle{idType, true}] = &markdown.AnchorRule{Slug: neverEmpty, Repeat: markdown.NumberedFrom1, Typeset: smartDashes}
	}
	return rules
}()

func hugoDialect(goldmark setting) markdown.Dialect {
	parser := goldmark.Get("parser")
	idType := firstSetting(parser.Get("autoIDType"), parser.Get("autoHeadingIDType")).String()
	typographer := goldmark.Get("extensions", "typographer")
	smart := !typographer.False() && !typographer.Get("disable").True()
	dialect := markdown.Dialect{Anchors: cmp.Or(hugoAnchors[hugoStyle{idType, smart}], hugoAnchors[hugoStyle{"github", smart}]), Syntax: markdown.Shortcodes}
	if parser.Get("autoDefinitionTermID").True() {
		dialect.Syntax |= markdown.TermIDs
	}
	return dialect
}

func hugoSlug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func hugoASCIISlug(heading string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, hugoSlug(withoutAccents(heading)))
}

func blackfridaySlug(heading string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }), "-")
}

func withoutAccents(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}
