package site

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
)

var mintlifyAnchors = &markdown.AnchorRule{Slug: mintlifySlug, Typeset: smartQuotes, Repeat: func(slug string, n int) string {
	if slug == "" {
		return markdown.NumberedFrom1(slug, n)
	}
	return slug + "-" + strconv.Itoa(n+1)
}}

var (
	openingQuote = regexp.MustCompile(`(?:^|[\s(\[])['"]+`)
	curlOpening  = strings.NewReplacer(`'`, "‘", `"`, "“")
	curlClosing  = strings.NewReplacer(`'`, "’", `"`, "”")
	// Mintlify percent-encodes a heading and then slugs it, so only what the encoding leaves alone separates words.
	mintlifySeparators = regexp.MustCompile(`[\s\p{Zs}.!~*'()-]+`)
	contraction        = regexp.MustCompile(`([^_-])-([ts])(-|$)`)
	// The page then drops this punctuation, and emoji.
	mintlifyDropped = regexp.MustCompile(`[?,;:"\[\]{}©®™ℹ↔-↙⌚⌛⏩-⏳☀-✒✔-❧➕-➗➡⬅-⬇⭐⭕\x{200d}\x{fe0e}\x{fe0f}\x{1f000}-\x{1faff}]`)
)

func smartQuotes(prose string) string {
	return curlClosing.Replace(openingQuote.ReplaceAllStringFunc(prose, curlOpening.Replace))
}

func mintlifySlug(heading string) string {
	slug := contraction.ReplaceAllString(mintlifySeparators.ReplaceAllString(lowerAsJavaScript(heading), "-"), "$1$2$3")
	return mintlifyDropped.ReplaceAllString(strings.Trim(slug, "-"), "")
}
