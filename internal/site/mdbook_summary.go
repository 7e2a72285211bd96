package site

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/text"
)

// A summary is SUMMARY.md, ready to be edited by line.
type summary struct {
	mark, newline string
	lines         []string // without their ends
	isClosed      bool     // by a line end
	entries       []summaryEntry
}

// A summaryEntry is a chapter or the title of a part.
type summaryEntry struct {
	file string
	// labels are those of its part, of the chapters above it, and its own.
	labels []string
	// Its lines, with those of the chapters within it, are from line up to end.
	line, end int
	isPart    bool
	// lead, label, target and rest make up a chapter's line: "  - " "[Label]" "a.md" ")".
	lead, label, target, rest string
	// inner is the lead of the last chapter directly within it.
	inner string
}

var summaryLine = regexp.MustCompile(`^([ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?)(\[.*\])\([ \t]*(<[^>]*>|(?:[^\s()\\]|\\.|\([^\s()]*\))*)((?:[ \t]+["'].*)?[ \t]*\).*)$`)

func (b *mdbook) openSummary(a *amender) *summary {
	stored := string(a.read(b.summaryFile))
	if !utf8.ValidString(stored) {
		a.fail(text.Problem{Path: b.summaryFile, Message: "it is not UTF-8, so an edit would damage it; save it as UTF-8"})
	}
	content := strings.TrimPrefix(stored, "\uFEFF")
	s := &summary{mark: stored[:len(stored)-len(content)], newline: amend.Newline(content), isClosed: strings.HasSuffix(content, "\n")}
	s.lines = strings.Split(strings.TrimSuffix(content, s.newline), s.newline)
	data := []byte(content)
	line, counted := 0, 0
	lineOf := func(node ast.Node) int {
		at := max(node.Pos(), counted)
		line, counted = line+strings.Count(content[counted:at], s.newline), at
		return line
	}
	// above has the entries that hold the next one.
	var visit func(parent ast.Node, above []int)
	add := func(entry summaryEntry, label string, above []int) []int {
		for _, i := range above {
			s.entries[i].end, entry.labels = entry.end, s.entries[i].labels
		}
		if len(above) > 0 {
			s.entries[above[len(above)-1]].inner = entry.lead
		}
		entry.labels = withLabel(entry.labels, label)
		s.entries = append(s.entries, entry)
		return append(slices.Clone(above), len(s.entries)-1)
	}
	visit = func(parent ast.Node, above []int) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			if link, ok := node.(*ast.Link); ok {
				entry := summaryEntry{file: b.chapterFile(link), line: lineOf(link), end: line + 1}
				if parts := summaryLine.FindStringSubmatch(s.lines[entry.line]); parts != nil {
					entry.lead, entry.label, entry.target, entry.rest = parts[1], parts[2], parts[3], parts[4]
				}
				add(entry, summaryLabel(link, data), above)
			} else if count := len(s.entries); node.Kind() == ast.KindList && parent.Kind() == ast.KindListItem && count > 0 {
				visit(node, append(slices.Clone(above), count-1))
			} else {
				visit(node, above)
			}
		}
	}
	var part []int
	started := false
	for block := goldmark.DefaultParser().Parse(gmtext.NewReader(data)).FirstChild(); block != nil; block = block.NextSibling() {
		switch {
		case block.Kind() == ast.KindHTMLBlock:
			continue
		case block.Kind() == ast.KindHeading && started:
			part = add(summaryEntry{isPart: true, line: lineOf(block), end: line + 1}, summaryLabel(block, data), nil)
		case block.Kind() == ast.KindList:
			visit(block, part)
		case block.Kind() != ast.KindHeading:
			visit(block, nil)
		}
		started = true
	}
	return s
}

// chapter returns a file's entry, or nil. It fails if that is not one link on a line of its own.
func (b *mdbook) chapter(a *amender, s *summary, file string) *summaryEntry {
	i := slices.IndexFunc(s.entries, func(e summaryEntry) bool { return e.file == file })
	if i < 0 || file == "" {
		return nil
	}
	entry := &s.entries[i]
	if entry.label == "" || i > 0 && s.entries[i-1].line == entry.line || i+1 < len(s.entries) && s.entries[i+1].line == entry.line {
		a.fail(text.Problem{Path: b.summaryFile, Line: entry.line + 1, Message: "this entry cannot be edited safely; write it as [Title](file.md) on a line of its own"})
	}
	return entry
}

// save keeps the edited summary, if its other chapters are as they were.
func (b *mdbook) save(a *amender, s *summary, gone, added string) {
	content := strings.Join(s.lines, s.newline)
	if s.isClosed {
		content += s.newline
	}
	before, after := &mdbook{dir: b.dir, titles: map[string]string{}}, &mdbook{dir: b.dir, titles: map[string]string{}}
	before.readSummary([]byte(text.Decode(a.read(b.summaryFile))))
	after.readSummary([]byte(text.Decode([]byte(content))))
	if delete(before.titles, gone); added != "" {
		before.titles[added] = after.titles[added]
	}
	if !maps.Equal(before.titles, after.titles) {
		a.fail(text.Problem{Path: b.summaryFile, Message: "this change would alter other chapters, or the page's name cannot be written as a link; choose a plainer name, or change it by hand"})
	}
	a.texts[b.summaryFile] = s.mark + content
}
