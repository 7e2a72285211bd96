package site

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
)

// hugoAnchors has a rule for each value of autoIDType.
var hugoAnchors = map[string]*markdown.AnchorRule{
	"github": hugoRule(hugoSlug),
	"github-ascii": hugoRule(func(heading string) string {
		return strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII {
				return -1
			}
			return r
		}, hugoSlug(withoutAccents(heading)))
	}),
	"blackfriday": hugoRule(func(heading string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }), "-")
	}),
}

func hugoRule(slug func(string) string) *markdown.AnchorRule {
	return &markdown.AnchorRule{Slug: func(heading string) string { return cmp.Or(slug(heading), "heading") }, Repeat: markdown.NumberedFrom1}
}

func hugoDialect(goldmark setting) markdown.Dialect {
	parser := goldmark.Get("parser")
	style := firstSetting(parser.Get("autoIDType"), parser.Get("autoHeadingIDType")).String()
	dialect := markdown.Dialect{Anchors: cmp.Or(hugoAnchors[style], hugoAnchors["github"]), Syntax: markdown.Shortcodes}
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
	}, dropSmartDashes(heading))
}

func withoutAccents(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}
