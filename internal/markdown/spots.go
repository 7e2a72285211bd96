package markdown

import (
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// Spots returns, in order, where a file names another file or an address,
// outside code and comments. The parser keeps only lines, so it is asked: each
// candidate is swapped for a marker, and what became of the marker tells.
func Spots(name, source string, dialect Dialect) (spots []Spot) {
	var found []Spot
	_, includes := parseAlone(name, source, dialect)
	for _, include := range includes {
		for _, start := range includeOccurrences(source, include.Target) {
			found = append(found, Spot{Start: start, End: start + len(include.Target), Kind: InInclude})
		}
	}
	found = disjoint(append(found, candidates(source)...))
	fates := fatesOf(name, source, dialect, found)
	body := frontMatterEnd(name, source)
	comments := commentPattern.FindAllStringIndex(source, -1)
	for i, s := range found {
		fate := fates[i]
		n := sort.Search(len(comments), func(n int) bool { return comments[n][1] > s.Start })
		switch {
		case fate.include != nil:
			s.Kind, s.Syntax, s.Prefix = InInclude, fate.include.Syntax, fate.prefix
		case s.Kind == InRef && dialect.Syntax&Shortcodes != 0: // it is expanded even in code
		case fate.linked && s.Kind != InInclude:
		case fate.shown, s.Kind == InInclude, s.Kind == InProse, s.Kind == InRef, n < len(comments) && comments[n][0] < s.Start:
			continue
		case s.Start < body && (s.Kind == InImport || ownAddress.MatchString(source[lineStart(source, s.Start):s.Start])):
			continue
		case s.Kind == InAttribute:
			s.Kind = InSetting
		}
		spots = append(spots, s)
	}
	return spots
}

var (
	commentPattern = regexp.MustCompile(`(?s)<!--.*?-->|\{/\*.*?\*/\}`)
	// ownAddress is a key of front matter that places the page, and so is no link.
	ownAddress = regexp.MustCompile(`(?i)^\s*["']?(url|permalink)\b`)
)

// frontMatterEnd returns where a stored file's body starts.
func frontMatterEnd(name, source string) (end int) {
	for range Open(name, []byte(source)).bodyLine - 1 {
		end = lineEnd(source, end)
	}
	return end
}

// A fate is what the parser made of a marker.
type fate struct {
	linked, shown bool // as a link's target, or as words or code
	include       *Include
	prefix        string
}

func fatesOf(name, source string, dialect Dialect, spots []Spot) []fate {
	marker := "spotmarker"
	for strings.Contains(source, marker) {
		marker += marker
	}
	doc, includes := parseAlone(name, marked(source, marker, spots), dialect)
	fates, pattern := make([]fate, len(spots)), regexp.MustCompile(marker+`(\d+)x`)
	each := func(s string, note func(f *fate, at int)) {
		for _, m := range pattern.FindAllStringSubmatchIndex(s, -1) {
			if i := number(s[m[2]:m[3]]); i < len(fates) {
				note(&fates[i], m[0])
			}
		}
	}
	for _, link := range doc.Links {
		each(link.Written, func(f *fate, at int) { f.linked = f.linked || at == 0 })
	}
	for _, include := range includes {
		each(include.Target, func(f *fate, at int) { f.include, f.prefix = &include, include.Target[:at] })
	}
	each(doc.Text, func(f *fate, at int) {
		n, _ := slices.BinarySearchFunc(doc.Markup, int32(at), func(s text.Span, at int32) int { return int(s.End - 1 - at) })
		f.shown = f.shown || n == len(doc.Markup) || doc.Markup[n].Start > int32(at)
	})
	return fates
}

var plainExtension = regexp.MustCompile(`^\.\w+$`)

// marked returns a source with a numbered marker in place of each spot.
func marked(source, marker string, spots []Spot) string {
	var out strings.Builder
	at := 0
	for i, s := range spots {
		with := marker + strconv.Itoa(i) + "x" + plainExtension.FindString(path.Ext(source[s.Start:s.End]))
		if s.Kind == InProse {
			with = "[x](" + with + ")" // a link, unless it is in code
			if s.Start > at && source[s.Start-1] == '<' {
				s.Start--
			}
		}
		out.WriteString(source[at:s.Start])
		out.WriteString(with)
		at = s.End
	}
	return out.String() + source[at:]
}
