package author

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

// A section is a heading with its subsections, as whole lines of a file's plain text.
type section struct {
	heading, anchor  string
	level, line      int
	start, body, end int
}

// sectionsOf returns a file's own sections, with the page that they are numbered in.
func (w *workspace) sectionsOf(d doc, plain string) ([]section, *markdown.Document) {
	parsed := markdown.ParseAlone(d.path, string(d.data), w.siteOf(d.path).Dialect)
	starts := []int{0} // of each line
	for line := range strings.Lines(plain) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	lineAt := lineCounter(parsed)
	sections := make([]section, len(parsed.Sections))
	for i, s := range parsed.Sections {
		first := min(lineAt(s.Start), len(starts)) - 1
		sections[i] = section{heading: s.Heading, anchor: s.Anchor, level: int(s.Level), line: first + 1, start: starts[first], body: starts[first], end: len(plain)}
		if s.Level > 0 {
			sections[i].body = starts[min(max(first+1, lineAt(s.Body-1)), len(starts)-1)]
		}
	}
	for i, s := range parsed.Sections {
		if next := parsed.SectionAt(s.TreeEnd); int(s.TreeEnd) < len(parsed.Text) {
			sections[i].end = max(sections[next].start, sections[i].body)
		}
	}
	return sections, parsed
}

func lineCounter(d *markdown.Document) func(int32) int {
	position := d.Positions()
	return func(offset int32) int {
		_, line := position(offset)
		return max(line, 1)
	}
}

// findSection takes an anchor, a section's id or a heading.
func (w *workspace) findSection(d doc, plain, name string) (section, error) {
	sections, parsed := w.sectionsOf(d, plain)
	name = strings.TrimSpace(name)
	if before, anchor, ok := strings.Cut(name, "#"); ok && !strings.ContainsAny(name, " ") && (before == "" || strings.Contains(before, "/")) {
		name = text.UnescapePath(anchor)
	}
	name = strings.TrimLeft(name, "# ")
	if page := w.PageOf(d.path); page != nil {
		// The served page decides, since what it includes can shift the anchors of repeated headings.
		parsed = page.Document
	}
	i, found := parsed.FindSection(name)
	// A page that opens with a heading has no intro, and that heading's section may be all of it.
	if !found || name == markdown.IntroAnchor && parsed.Sections[i].Level > 0 {
		return section{}, sectionFailure(mcpserver.NotFound, sections, "%s has no section %q.", d.path, text.Shorten(name, 200))
	}
	heading := parsed.Sections[i].Heading
	same := slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return s.heading != heading || s.level == 0 })
	if len(same) > 1 && parsed.Sections[i].Anchor != name {
		return section{}, sectionFailure(mcpserver.InvalidArgument, same, "%s has several sections %q.", d.path, heading)
	}
	if parsed.Sections[i].Level == 0 {
		return sections[0], nil
	}
	file, line := parsed.Position(parsed.Sections[i].Start)
	for _, s := range slices.Backward(sections) {
		if file == d.path && s.level > 0 && s.line == line {
			return s, nil
		}
	}
	return section{}, mcpserver.Invalid("Read and edit that file instead.", "The section %q of %s comes from %s.", heading, d.path, file)
}

func sectionFailure(code mcpserver.Code, sections []section, format string, values ...any) error {
	failure := refuse(code, "Use the anchor of a candidate.", format, values...)
	sections, _ = firstOf(sections, maxOutline)
	for _, s := range sections {
		failure.Candidates = append(failure.Candidates, s.anchor)
	}
	return failure
}

// replacement keeps the section's heading unless the text has one for it, and the gap before the next.
func (s section) replacement(plain, newText string) splice {
	if strings.TrimSpace(newText) == "" {
		return splice{s.start, s.end, ""}
	}
	newText = strings.TrimRight(strings.TrimLeft(newText, "\n"), "\n")
	old := plain[s.start:s.end]
	gap := old[len(strings.TrimRight(old, "\n")):]
	if gap == "" && s.end < len(plain) {
		gap = "\n\n"
	}
	first := markdown.ParseAlone("", newText, markdown.Dialect{}).Sections[0]
	if s.level == 0 || first.Level > 0 && (int(first.Level) <= s.level || first.Heading == s.heading) {
		return splice{s.start, s.end, newText + gap}
	}
	return splice{s.start, s.end, strings.TrimSuffix(plain[s.start:s.body], "\n") + "\n\n" + newText + gap}
}

// checkTies refuses to drop with a section what the rest of the page needs, such as the end of the tab that it is in.
func (w *workspace) checkTies(d *editedDoc, sp splice) error {
	dialect := w.siteOf(d.path).Dialect
	lost := markdown.Ties(d.text, sp.start, sp.end, dialect)
	if len(lost) == 0 {
		return nil
	}
	for _, kept := range markdown.Ties(d.text[:sp.start]+sp.text+d.text[sp.end:], sp.start, sp.start+len(sp.text), dialect) {
		if i := slices.Index(lost, kept); i >= 0 {
			lost = slices.Delete(lost, i, i+1)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return mcpserver.Invalid("Read the section with authoring_read_doc and keep those in newText, or replace only the words with oldText.",
		"The section runs to the next heading, and newText lacks what the rest of %s needs of it: %s.", d.path, text.Shorten(strings.Join(lost, ", "), 500))
}
