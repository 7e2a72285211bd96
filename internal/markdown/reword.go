package markdown

import (
	"regexp"
	"strings"
)

const idTag = `<(?:a|span)\s+(?:id|name)=[^<>]*(?:/>|>\s*</(?:a|span)>)`

var (
	atxOpening    = regexp.MustCompile(`^\x{FEFF}?(?:[ \t>]|[-*+][ \t]|\d+[.)][ \t])*#{1,6}[ \t]+(?:` + idTag + `\s*)*`)
	setextOpening = regexp.MustCompile(`^\x{FEFF}?(?:[ \t>]|[-*+][ \t]|\d+[.)][ \t])*(?:` + idTag + `\s*)*`)
	underline     = regexp.MustCompile(`^[ \t>]*(?:=+|-+)\s*$`)
	// headingClosing is what follows a heading's words: ids, classes and closing marks.
	headingClosing = regexp.MustCompile(`(?:[ \t]*(?:` + idTag + `|\\?\{:?\s*(?:[#.]|[\w-]+=)[^{}]*\}|\{/\*.*?\*/\}|<!--.*?-->|\[#[^\s\]]+\])|[ \t]+#+)*\s*$`)
)

// Reword gives a section's heading other words in the stored text of the file
// that has it, and keeps its level and any explicit id. It fails where the
// words are not spelt out, as when a variable gives them.
func (d *Document) Reword(source string, section int, words string, dialect Dialect) (string, bool) {
	s := d.Sections[section]
	_, last := d.Position(max(s.Start, s.Body-1))
	lines := strings.SplitAfter(source, "\n")
	if s.Level == 0 || last < 1 || last > len(lines) {
		return "", false
	}
	first, opening := last, atxOpening
	if last > 1 && underline.MatchString(lines[last-1]) {
		height := strings.Count(strings.TrimSpace(d.Text[s.Start:s.Body]), "\n")
		first, last, opening = max(1, last-height), last-1, setextOpening
	}
	before, heading, after := strings.Join(lines[:first-1], ""), strings.Join(lines[first-1:last], ""), strings.Join(lines[last:], "")
	if start := opening.FindStringIndex(heading); start != nil {
		rest, _ := dialect.Attributes.cutAttributes(strings.TrimRight(heading[start[1]:], " \t\r\n"))
		closing := heading[start[1]+len(rest):]
		closing = headingClosing.FindString(rest) + closing
		if _, id := dialect.Attributes.cutAttributes(words); id != "" || explicitID.MatchString(words) || mdxHeadingID.MatchString(words) { // the new id replaces the old
			closing = heading[len(strings.TrimRight(heading, "\r\n")):]
		}
		return before + heading[:start[1]] + words + closing + after, true
	}
	// A tag, or a component that is served as a heading.
	for _, pair := range []string{"><", `""`, "''"} {
		if old := pair[:1] + s.Heading + pair[1:]; strings.Count(heading, old) == 1 && !strings.ContainsAny(words, pair) {
			return before + strings.Replace(heading, old, pair[:1]+words+pair[1:], 1) + after, true
		}
	}
	return "", false
}
