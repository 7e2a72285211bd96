package webpage

import (
	"fmt"
	"slices"

	"github.com/docent-mcp/docent/internal/snapshot"
)

// maxMenuLinks bounds both the levels that every page's menu has, and each list that leads to the page.
const maxMenuLinks = 300

// menu is the upper levels of the navigation, and all the way down to a page.
// A group whose pages it leaves out links to the first of them.
func (s *Site) menu(e *snapshot.Edition, page *snapshot.Page) []link {
	nodes := s.navigation[e]()
	var trail []*snapshot.Node
	if page != nil {
		trail = trailTo(nodes, page)
	}
	links := s.menuLevel(e, nodes, trail, depthWithin(nodes, maxMenuLinks))
	if len(trail) <= 1 { // or a first visit would see only closed groups
		if i := slices.IndexFunc(links, func(l link) bool { return l.Links != nil }); i >= 0 {
			links[i].Open = true
		}
	}
	return links
}

func (s *Site) menuLevel(e *snapshot.Edition, nodes, trail []*snapshot.Node, depth int) (links []link) {
	at := -1
	if len(trail) > 0 {
		at = slices.Index(nodes, trail[0])
	}
	start := max(0, min(at-maxMenuLinks/2, len(nodes)-maxMenuLinks))
	end := min(len(nodes), start+maxMenuLinks)
	add := func(l link, leadsTo *snapshot.Page) {
		if leadsTo != nil {
			l.URL = s.files.PageURL(e, leadsTo)
		}
		if l.URL != "" || l.Links != nil {
			links = append(links, l)
		}
	}
	if start > 0 {
		add(link{Title: fmt.Sprintf("%d before…", start)}, firstPage(nodes[start-1:]))
	}
	for i := start; i < end; i++ {
		node := nodes[i]
		l := link{Title: node.Title, Open: i == at, Current: i == at && len(trail) == 1}
		if i == at {
			l.Links = s.menuLevel(e, node.Children, trail[1:], depth-1)
		} else if depth > 1 {
			l.Links = s.menuLevel(e, node.Children, nil, depth-1)
		}
		if l.Links == nil {
			add(l, firstPage(nodes[i:i+1]))
		} else {
			add(l, node.Page)
		}
	}
	if end < len(nodes) {
		add(link{Title: fmt.Sprintf("%d more…", len(nodes)-end)}, firstPage(nodes[end:]))
	}
	return links
}

// trailTo returns the groups that hold a page's node, outermost first, and then that node.
func trailTo(nodes []*snapshot.Node, page *snapshot.Page) []*snapshot.Node {
	for _, node := range nodes {
		if below := trailTo(node.Children, page); below != nil || node.Page == page {
			return slices.Insert(below, 0, node)
		}
	}
	return nil
}

// depthWithin returns how many levels have at most n nodes together.
func depthWithin(level []*snapshot.Node, n int) (depth int) {
	for ; len(level) > 0 && len(level) <= n; depth++ {
		n -= len(level)
		var next []*snapshot.Node
		for _, node := range level {
			if next = append(next, node.Children...); len(next) > n {
				break
			}
		}
		level = next
	}
	return depth
}

func firstPage(nodes []*snapshot.Node) *snapshot.Page {
	for _, node := range nodes {
		if node.Page != nil {
			return node.Page
		}
		if page := firstPage(node.Children); page != nil {
			return page
		}
	}
	return nil
}
