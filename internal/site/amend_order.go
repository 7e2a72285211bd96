package site

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// An ordering is how front matter places a page within its folder.
type ordering struct {
	// order and label are paths of keys, or nil where the site has no such thing.
	order, label []string
	// whole is set where an order cannot have a fraction, or be zero.
	whole bool
	// advice is the next step where there is no order.
	advice string
}

// maxRenumbered limits the pages whose order may change to make room for one.
const maxRenumbered = 30

func (defaults) placeEntry(a *amender, p Place) error {
	return a.placeByOrder(p, ordering{order: []string{"order"}})
}

// A standing is a page's navigation as a tree gives it.
type standing struct {
	groups []*shownGroup
	// holders has the group that shows each file, and nodes its entry there.
	holders map[string]*shownGroup
	nodes   map[string]*Node
	pages   map[string]Placed
}

// A shownGroup is a group as readers see it, without the nodes that only hold others.
type shownGroup struct {
	outer    *shownGroup
	node     *Node
	children []*Node
	// locale is set in the outermost one.
	locale string
}

// standingOf arranges the navigation that a page is in. It reads only the files that bear on its place.
func (a *amender) standingOf(tree *source.Tree, file string) (*standing, error) {
	s, err := complete(&Site{ConfigPath: a.site.ConfigPath, Config: a.site.Config}, tree, a.site.dir)
	if err != nil {
		return nil, err
	}
	names, err := s.Files(tree)
	if err != nil {
		return nil, err
	}
	near := path.Dir(file)
	if IsIndex(stemOf(path.Base(file))) || isFolderPage(file) {
		near = path.Dir(near)
	}
	files := make([]*markdown.File, len(names))
	parallel.Each(len(names), func(i int) {
		files[i] = &markdown.File{Path: names[i]}
		if s.Generator != plainName || path.Dir(names[i]) == near || IsIndex(stemOf(path.Base(names[i]))) {
			data, _, _ := tree.Read(names[i]) // one that cannot be read has no order
			files[i] = new(markdown.Open(names[i], data).WithoutBody())
		}
	})
	placements, at := s.Place(files), slices.Index(names, file)
	if at < 0 || placements[at].State != Listed {
		return nil, text.Problem{Path: file, Message: "the site does not list this file, as it is a draft, unlisted or no page; make it a listed page first"}
	}
	scope := Scope{cmp.Or(placements[at].Version, s.Versions[0].Name), placements[at].Locale}
	var pages []Placed
	for i, placement := range placements {
		if placement.State == Listed && placement.overlaps(scope) {
			pages = append(pages, Placed{files[i], placement})
		}
	}
	v := &standing{holders: map[string]*shownGroup{}, nodes: map[string]*Node{}, pages: pagesBy(pages, pathOf), groups: []*shownGroup{{locale: scope.Locale}}}
	v.add(v.groups[0], s.Navigation(scope, pages))
	return v, nil
}

func (v *standing) add(group *shownGroup, nodes []*Node) {
	for _, node := range nodes {
		if node.Label == "" && node.File == "" {
			v.add(group, node.Children)
			continue
		}
		group.children = append(group.children, node)
		if v.nodes[node.File] == nil && node.File != "" {
			v.holders[node.File], v.nodes[node.File] = group, node
		}
		if len(node.Children) > 0 {
			inner := &shownGroup{outer: group, node: node}
			v.groups = append(v.groups, inner)
			v.add(inner, node.Children)
		}
	}
}

// labels returns the path of labels that leads to a group.
func (a *amender) labels(g *shownGroup) []string {
	switch {
	case g.node == nil:
		return nil
	case g.node.Label == "":
		g.node.Label = a.title(g.node.File)
	}
	return withLabel(a.labels(g.outer), g.node.Label)
}

// entry returns a page's group and its node there. The index page that orders a folder stands for it.
func (v *standing) entry(file string) (*shownGroup, *Node) {
	group, node := v.holders[file], v.nodes[file]
	if node != nil && math.IsInf(node.order, -1) && group.outer != nil && group.node.File == "" {
		return group.outer, group.node
	}
	return group, node
}

// carrier returns the page whose front matter orders a node, or "".
func carrier(node *Node) string {
	if node.File == "" && len(node.Children) > 0 && math.IsInf(node.Children[0].order, -1) {
		return node.Children[0].File
	}
	return node.File
}

// before returns the node that a place follows within a group, which is nil
// for the first place. If the place is not in that group, ok is false.
func (v *standing) before(p Place, group *shownGroup) (node *Node, ok bool) {
	if holder, node := v.entry(p.After); holder == group {
		return node, true
	} else if v.holders[p.After] == group {
		return v.nodes[p.After], true
	}
	return nil, group.node != nil && group.node.File == p.After
}

// leaves reports whether a place lies outside the group that its page is in.
func (a *amender) leaves(v *standing, p Place) (bool, error) {
	group, _ := v.entry(p.File)
	if p.Group != "" {
		named, err := findGroups(p, v.groups, a.labels)
		if err != nil {
			return false, err
		}
		if !slices.Contains(named, group) && (p.After != "" || !slices.Contains(named, v.holders[p.File])) {
			return true, nil
		}
	}
	if p.After != "" && v.nodes[p.After] == nil {
		return false, notInGroup(p)
	}
	if group == nil || p.After == "" {
		return group == nil, nil
	}
	_, within := v.before(p, group)
	return !within, nil
}

// placeByOrder places a page on a site whose groups are its folders.
func (a *amender) placeByOrder(p Place, o ordering) error {
	v, err := a.standingOf(a.tree, p.File)
	if err != nil {
		return err
	}
	return a.reorder(v, p, o)
}

func (a *amender) reorder(v *standing, p Place, o ordering) error {
	if err := a.staysInFolder(v, p); err != nil {
		return err
	}
	if err := a.label(v, p, o.label); err != nil || p.After == "" || v.isPlaced(p) {
		return err
	}
	if o.order == nil {
		return text.Problem{Path: p.File, Message: "this site lists its pages by folder and name; rename the page, or " + o.advice}
	}
	group, own := v.entry(p.File)
	before, _ := v.before(p, group)
	nodes := slices.DeleteFunc(slices.Clone(group.children), func(node *Node) bool { return node == own })
	at := slices.Index(nodes, before) + 1
	orders := renumber(slices.Insert(nodes, at, own), at, o.whole)
	if len(orders) > maxRenumbered {
		return text.Problem{Path: p.File, Message: fmt.Sprintf("that place needs a new %s in %d pages; choose a place nearer the start", strings.Join(o.order, "."), len(orders))}
	}
	for _, node := range group.children {
		order, changes := orders[node]
		if changes && carrier(node) == "" {
			return text.Problem{Path: p.File, Message: fmt.Sprintf("that place needs a new order for the group %q, which has no page to hold one; give it an index page, or choose another place", node.Label)}
		} else if changes {
			a.frontMatter(carrier(node)).Put(amend.Number(order), v.orderKey(carrier(node), group, o, a.site)...)
		}
	}
	if v, err := a.standingOf(a.tree.With(a.changes()), p.File); a.err == nil && (err != nil || !v.isPlaced(p)) {
		return text.Problem{Path: p.File, Message: "a setting of its folder, or of one beside it, overrides the order that would put it there; choose another place"}
	}
	return nil
}

func (a *amender) staysInFolder(v *standing, p Place) error {
	switch leaves, err := a.leaves(v, p); {
	case err != nil:
		return err
	case v.nodes[p.File] == nil:
		return text.Problem{Path: p.File, Message: "its front matter hides it from the navigation; remove that setting first"}
	case leaves:
		return errOtherFolder(p)
	}
	return nil
}

func errOtherFolder(p Place) error {
	return text.Problem{Path: p.File, Message: "this site's groups are its folders, and that place is in another; move the page to that folder first"}
}

// label gives a page the label of a place, under a path of front matter keys.
func (a *amender) label(v *standing, p Place, keys []string) error {
	switch {
	case p.Label == "" || p.Label == cmp.Or(v.pages[p.File].Meta.Get(keys...).String(), a.title(p.File)):
	case keys == nil:
		return text.Problem{Path: p.File, Message: "this site's navigation shows each page's title; leave the label out, and edit the title"}
	default:
		a.frontMatter(p.File).Put(amend.Text(p.Label), keys...)
	}
	return nil
}

func (v *standing) isPlaced(p Place) bool {
	group, own := v.entry(p.File)
	if group == nil {
		return false
	}
	before, within := v.before(p, group)
	return within && slices.Index(group.children, own) == slices.Index(group.children, before)+1
}

// orderKey returns the keys that order a page. A plain tree may use any of
// several, so it keeps to the page's own, or else to its neighbours'.
func (v *standing) orderKey(file string, group *shownGroup, o ordering, s *Site) []string {
	if s.Generator == plainName {
		for _, node := range append([]*Node{{File: file}}, group.children...) {
			for _, key := range orderKeys {
				if page := v.pages[carrier(node)]; page.File != nil && page.Meta.Get(key).Exists() {
					return []string{key}
				}
			}
		}
	}
	return o.order
}

// renumber returns the fewest new orders that keep nodes as they are listed, given that only the one at moved is out of place.
func renumber(nodes []*Node, moved int, whole bool) map[*Node]float64 {
	orders, last := map[*Node]float64{}, 0.0
	for i, node := range nodes {
		switch {
		case i < moved && math.IsInf(node.order, -1):
			continue
		case i < moved && node.order < unordered:
			last = node.order
			continue
		case i > moved && node.order > last:
			return orders
		}
		order := math.Floor(last) + 1
		if whole && order == 0 {
			order++
		}
		if i == moved && i+1 < len(nodes) && !whole {
			if next := nodes[i+1].order; next > last && next <= order {
				order = between(last, next)
			}
		}
		orders[node], last = order, order
	}
	return orders
}

// between returns a number with few digits that lies between two others.
func between(low, high float64) float64 {
	for scale := 10.0; scale < 1e9; scale *= 10 {
		if n := math.Round((low+high)/2*scale) / scale; n > low && n < high {
			return n
		}
	}
	return high
}
