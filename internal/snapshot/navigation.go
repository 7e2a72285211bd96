package snapshot

import (
	"cmp"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
)

// arrange builds the navigation, and puts the pages in its order.
func (e *Edition) arrange(s *site.Site) {
	files := make([]*markdown.File, len(e.addresses.pages))
	for i, page := range e.addresses.pages {
		files[i] = &page.content.file
		e.HasCode = e.HasCode || len(page.Code) > 0
	}
	e.Pages = make([]*Page, 0, len(files))
	e.Navigation = e.link(s.Navigation(files), "")
}

func (e *Edition) link(entries []*site.Node, group string) []*Node {
	nodes := make([]*Node, len(entries))
	for i, entry := range entries {
		node := &Node{Title: entry.Label, Page: e.addresses.byPath[entry.File], Folder: escapePath(entry.Folder)}
		if page := node.Page; page != nil {
			node.Title = cmp.Or(node.Title, page.Title)
			page.Group, page.number = group, len(e.Pages)
			e.Pages = append(e.Pages, page)
		}
		if len(entry.Children) > 0 {
			inner := node.Title
			if group != "" {
				inner = group + " > " + inner
			}
			node.Children = e.link(entry.Children, inner)
		}
		nodes[i] = node
	}
	return nodes
}
