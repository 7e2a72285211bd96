package site

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

// checkSidebar reports a sidebar, or an object of sidebars, with entries that cannot be read.
func (g scripted) checkSidebar(v script.Value) {
	g.doubt(v, "the sidebar", "", "pages that it does not plainly name are listed last")
	for _, item := range v.Items() {
		g.checkSidebar(item)
	}
	for key, field := range v.Fields() {
		if field.Kind == script.List || field.Kind == script.Object || key == "items" || path.IsAbs(key) {
			g.checkSidebar(field)
		}
	}
}

// joinSidebars makes one navigation of a site's sidebars, each a labelled
// group. One that repeats another is dropped, and one alone needs no label.
func joinSidebars(sidebars []*Node) []*Node {
	seen := map[string]bool{"": true}
	sidebars = slices.DeleteFunc(sidebars, func(sidebar *Node) bool {
		files := strings.Join(filesOf(sidebar), "\n")
		repeated := seen[files]
		seen[files] = true
		return repeated
	})
	if len(sidebars) == 1 {
		return sidebars[0].Children
	}
	return sidebars
}

func filesOf(node *Node) (files []string) {
	if node.File != "" {
		files = append(files, node.File)
	}
	for _, child := range node.Children {
		files = append(files, filesOf(child)...)
	}
	return files
}

// arrangeFolders groups the pages below dir by folder, and lets arrange finish
// each group, innermost first. A node's name is that of its file or folder.
func arrangeFolders(dir string, pages []Placed, arrange func(dir string, group *Node)) *Node {
	root := &Node{Children: folderNavigation(dir, pages, declaredOrder)}
	var visit func(dir string, group *Node)
	visit = func(dir string, group *Node) {
		for _, child := range group.Children {
			first := child
			for first.File == "" {
				first = first.Children[0]
			}
			child.name, _, _ = strings.Cut(source.Rel(first.File, dir), "/")
			if child.File == "" {
				visit(path.Join(dir, child.name), child)
			}
		}
		arrange(dir, group)
	}
	visit(dir, root)
	return root
}

// isPage tells a page from a folder among the nodes of arrangeFolders.
func (n *Node) isPage() bool { return len(n.Children) == 0 && path.Base(n.File) == n.name }

// adopt makes the first page in a group that is accepted stand for the group.
func (n *Node) adopt(accept func(page *Node) bool) *Node {
	i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.isPage() && accept(child) })
	if i < 0 {
		return nil
	}
	page := n.Children[i]
	n.File, n.Children = page.File, slices.Delete(n.Children, i, i+1)
	return page
}

// pagesBy indexes pages by a key. The first of several that share one wins.
func pagesBy(pages []Placed, key func(Placed) string) map[string]Placed {
	index := make(map[string]Placed, len(pages))
	for _, page := range slices.Backward(pages) {
		index[key(page)] = page
	}
	return index
}

func pathOf(page Placed) string { return page.Path }

// reorder gives a node the place that a value names, if it is a number.
func (n *Node) reorder(place markdown.FrontMatter) {
	if order, ok := place.Number(); ok {
		n.order = order
	}
}

// folderSettings reads the file that describes a folder to the sidebar, if there is one.
func (g scripted) folderSettings(dir, stem string) setting {
	file := g.tree.Find(dir, stem+".json", stem+".yml", stem+".yaml")
	if file == "" {
		return setting{}
	}
	node, err := (&settingsReader{tree: g.tree}).read(file)
	if err != nil {
		g.site.guess("", fmt.Sprintf("%v; its folder has the default label and order", err))
		return setting{}
	}
	return markdown.ValueOf(node)
}

// walkScript visits a value and all within it.
func walkScript(v script.Value, visit func(script.Value)) {
	visit(v)
	for _, item := range v.Items() {
		walkScript(item, visit)
	}
	for _, field := range v.Fields() {
		walkScript(field, visit)
	}
}

// isWhole reports whether a sidebar is there, and no code adds to it.
func isWhole(sidebar script.Value) bool {
	whole := sidebar.Kind > script.Unknown
	walkScript(sidebar, func(v script.Value) { whole = whole && v.Complete() })
	return whole
}
