package site

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// A Node is an entry of the navigation: a page, a group of entries, or both.
type Node struct {
	// Label is empty where the page's title serves.
	Label string
	// File is the page's source file, if the entry is a page.
	File string
	// Link is the URL of an entry that leads out of the docs.
	Link     string
	Children []*Node

	name  string
	order float64
}

// folderNavigation arranges the pages below dir by folder. In each, the index
// page comes first, then those that order gives a place, then the rest by name.
func folderNavigation(dir string, pages []Placed, order func(markdown.FrontMatter) float64) []*Node {
	root := &Node{}
	folders := map[string]*Node{".": root}
	var folder func(dir string) *Node
	folder = func(dir string) *Node {
		node := folders[dir]
		if node == nil {
			name := path.Base(dir)
			node = &Node{Label: titleFromName(name), name: strings.ToLower(name), order: unordered}
			parent := folder(path.Dir(dir))
			parent.Children, folders[dir] = append(parent.Children, node), node
		}
		return node
	}
	for _, file := range pages {
		if !source.Within(file.Path, dir) {
			continue
		}
		rel := source.Rel(file.Path, dir)
		stem := stemOf(path.Base(rel))
		parent := folder(path.Dir(rel))
		node := &Node{File: file.Path, name: strings.ToLower(stem), order: order(file.Meta)}
		if IsIndex(stem) {
			parent.order, node.order = min(parent.order, node.order), math.Inf(-1)
		}
		parent.Children = append(parent.Children, node)
	}
	for _, node := range folders {
		slices.SortStableFunc(node.Children, func(a, b *Node) int {
			return cmp.Or(cmp.Compare(a.order, b.order), compareNames(a.name, b.name))
		})
	}
	return root.Children
}

var orderKeys = []string{"order", "weight", "sidebar_position", "nav_order"}

// declaredOrder is infinite for a page that gives no place.
func declaredOrder(meta markdown.FrontMatter) float64 {
	for _, key := range orderKeys {
		if order, ok := meta.Get(key).Number(); ok {
			return order
		}
	}
	return unordered
}

// compareNames puts "2-b" before "10-a".
func compareNames(a, b string) int {
	for a != "" && b != "" {
		m, n := digits(a), digits(b)
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		x, y := a[:m], b[:n]
		if m > 1 || n > 1 {
			x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		}
		if order := cmp.Or(len(x)-len(y), strings.Compare(x, y)); order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return len(a) - len(b)
}

func digits(s string) (n int) {
	for n < len(s) && s[n] >= '0' && s[n] <= '9' {
		n++
	}
	return n
}

// unordered is the place of a node that asks for none.
var unordered = math.Inf(1)

// sections builds a navigation by folder, in the order in which pages are added.
type sections map[string]*Node

func newSections() sections { return sections{".": {}} }

func (s sections) add(dir string, node *Node) {
	if s[dir] == nil {
		s[dir] = &Node{Label: titleFromName(path.Base(dir)), order: unordered}
		s.add(path.Dir(dir), s[dir])
	}
	s[dir].Children = append(s[dir].Children, node)
}
