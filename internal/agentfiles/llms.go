package agentfiles

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

const (
	// maxIndexBytes is what agents' fetch tools read without cutting it.
	maxIndexBytes = 50_000
	// These leave room for many entries in a file, whatever a page's front matter has.
	maxTitle, maxNote, maxSummary = 200, 200, 1000

	indexPart     = "part-"
	otherEditions = "Other versions and languages"
)

var markup = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`", "*", `\*`)

// plain keeps a title or description on its line, and from being read as a link or a tag.
func plain(s string, limit int) string { return markup.Replace(text.Shorten(text.OneLine(s), limit)) }

// An entry is a line of an index, below a heading.
type entry struct {
	heading, line string
	first, last   place // of the pages that it leads to
	pages         int
}

type place struct{ group, title string }

func item(title, address, note string) string {
	line := "- [" + plain(title, maxTitle) + "](" + address + ")"
	if note = plain(note, maxNote); note != "" {
		line += ": " + note
	}
	return line + "\n"
}

// listing writes as many entries as fit in a size, but at least two, so that splitting ends.
func listing(entries []entry, size int) (content string, n int) {
	var out strings.Builder
	for ; n < len(entries); n++ {
		next := entries[n].line
		if n == 0 || entries[n].heading != entries[n-1].heading {
			next = "\n## " + plain(entries[n].heading, maxTitle) + "\n\n" + next
		}
		if n > 1 && out.Len()+len(next) > size {
			break
		}
		out.WriteString(next)
	}
	return out.String(), n
}

// An indexer makes one shelf's llms.txt.
type indexer struct {
	*Site
	shelf *shelf
	parts []*File
}

func (s *Site) index(shelf *shelf) []*File {
	x := &indexer{Site: s, shelf: shelf}
	head := s.heading(shelf) + "\nEach link leads to Markdown. The pages are in the order of the site's navigation.\n"
	tail := x.fit(x.others(), maxIndexBytes/4, otherEditions)
	tail += "\n## Optional\n\n" + item("All pages in one file", s.Link(shelf.folder+FullPath), fmt.Sprintf("about %d kB", shelf.bytes()/1000+1))
	if shelf == s.shelves[0] {
		tail += item("Sitemap", s.Link(OutlinePath), "the navigation as a tree")
	}
	body := x.fit(x.pages(), maxIndexBytes-len(head)-len(tail), "Pages")
	return slices.Insert(x.parts, 0, FileOf(shelf.folder+IndexPath, TextType, head+body+tail))
}

func (s *Site) heading(shelf *shelf) string {
	title, summary := shelf.title, cmp.Or(shelf.editions[0].Project.Description, s.Snapshot.Description)
	if len(shelf.editions) > 1 {
		summary = s.Snapshot.Description
	}
	if shelf == s.shelves[0] && len(s.Snapshot.Projects) == 1 && len(s.shelves) > 1 {
		summary = strings.TrimSpace(summary + " This is " + TitleOf(s.Snapshot, shelf.editions[0]) + ".")
	}
	return "# " + plain(title, maxTitle) + "\n\n> " + plain(SummaryOf(title, summary), maxSummary) + "\n"
}

// SummaryOf is a description on one line, or what stands in for it.
func SummaryOf(title, description string) string {
	return cmp.Or(text.OneLine(description), "The documentation of "+title+".")
}

func (s *shelf) bytes() (n int) {
	for _, e := range s.editions {
		for _, page := range e.Pages {
			n += len(page.Text)
		}
	}
	return n
}

func (x *indexer) pages() (entries []entry) {
	for _, e := range x.shelf.editions {
		for i, page := range e.Pages {
			group := e.Groups[i]
			if len(x.shelf.editions) > 1 {
				group = strings.TrimSuffix(TitleOf(x.Snapshot, e)+" > "+group, " > ")
			}
			at := place{cmp.Or(group, "Pages"), page.Title}
			entries = append(entries, entry{at.group, item(page.Title, x.MarkdownURL(e, page), page.Description), at, at, 1})
		}
	}
	return entries
}

// others lead from the first shelf to the rest, and from each of those back.
func (x *indexer) others() (entries []entry) {
	others := x.shelves[1:]
	if x.shelf != x.shelves[0] {
		others = x.shelves[:1]
	}
	for _, other := range others {
		pages := 0
		for _, e := range other.editions {
			pages += len(e.Pages)
		}
		line := item(other.title, x.Link(other.folder+IndexPath), text.Count(pages, "page"))
		at := place{otherEditions, other.title}
		entries = append(entries, entry{at.group, line, at, at, pages})
	}
	return entries
}

// fit lists entries within a size. If they are too many it moves them to parts, and lists those.
func (x *indexer) fit(entries []entry, size int, heading string) string {
	for {
		if content, n := listing(entries, size); n == len(entries) {
			return content
		}
		var links []entry
		for len(entries) > 0 {
			number := len(x.parts) + 1
			path := fmt.Sprintf("%s/%s%d.txt", cmp.Or(x.shelf.folder, strings.TrimSuffix(shelfFolder, "/")), indexPart, number)
			head := fmt.Sprintf("# %s, part %d\n\n> A part of [the index](%s).\n", plain(x.shelf.title, maxTitle), number, x.Link(x.shelf.folder+IndexPath))
			content, n := listing(entries, maxIndexBytes-len(head))
			x.parts = append(x.parts, FileOf(path, TextType, head+content))
			links, entries = append(links, summarise(entries[:n], heading, x.Link(path))), entries[n:]
		}
		entries = links
	}
}

func summarise(entries []entry, heading, address string) entry {
	whole := entry{heading: heading, first: entries[0].first, last: entries[len(entries)-1].last}
	for _, e := range entries {
		whole.pages += e.pages
	}
	short := func(s string) string { return text.Shorten(s, maxTitle/3) }
	title := short(whole.first.group)
	if whole.last.group != whole.first.group {
		title += " to " + short(whole.last.group)
	}
	whole.line = item(title, address, fmt.Sprintf("%s, from “%s” to “%s”", text.Count(whole.pages, "page"), short(whole.first.title), short(whole.last.title)))
	return whole
}

func (s *Site) full(shelf *shelf) *File {
	d := newDraft(shelf.folder+FullPath, TextType)
	d.text(s.heading(shelf))
	for _, e := range shelf.editions {
		for _, page := range e.Pages {
			d.text("\n---\n\nPage: [" + plain(page.Title, maxTitle) + "](" + s.MarkdownURL(e, page) + ")\n\n")
			d.page(page)
		}
	}
	return d.done()
}
