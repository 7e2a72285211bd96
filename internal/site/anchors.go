package site

import (
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/docent-mcp/docent/internal/markdown"
)

// sluggerAnchors is the rule of the package github-slugger.
var sluggerAnchors = &markdown.AnchorRule{Slug: sluggerSlug, Repeat: markdown.NumberedFrom1}

func sluggerSlug(heading string) string { return markdown.GitHubSlug(lowerAsJavaScript(heading)) }

// lowerAsJavaScript differs from strings.ToLower in two letters: a final sigma, and a dotted I.
func lowerAsJavaScript(s string) string {
	if strings.ContainsAny(s, "Σİ") {
		return cases.Lower(language.Und).String(s)
	}
	return strings.ToLower(s)
}

var dashes = regexp.MustCompile(`--+`)

// smartDashes turns hyphens into a dash, which no id keeps.
func smartDashes(prose string) string { return dashes.ReplaceAllString(prose, "–") }
