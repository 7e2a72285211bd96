package snapshot

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/site"
)

// scopes returns the versions and locales that have pages of their own,
// defaults first. There is always one.
func (t *addresses) scopes(defaultVersionOnly bool) (scopes []site.Scope) {
	held := map[site.Scope]bool{}
	for _, page := range t.pages {
		held[page.placement.Scope] = true
		held[site.Scope{Version: page.placement.Version}] = true
	}
	versions := slices.DeleteFunc(slices.Clone(t.site.Versions), func(v site.Variant) bool {
		return !held[site.Scope{Version: v.Name}] && (v != t.site.Versions[0] || !held[site.Scope{}]) // shared pages are the default's own
	})
	if len(versions) == 0 {
		versions = t.site.Versions[:1]
	}
	if defaultVersionOnly {
		versions = versions[:1]
	}
	for _, version := range versions {
		for _, locale := range t.site.Locales {
			if scope := (site.Scope{Version: version.Name, Locale: locale.Name}); held[scope] || held[site.Scope{Locale: locale.Name}] {
				scopes = append(scopes, scope)
			}
		}
	}
	if len(scopes) == 0 {
		return []site.Scope{{Version: versions[0].Name, Locale: t.site.Locales[0].Name}}
	}
	return scopes
}

// newEdition builds a scope's navigation, and puts its pages in that order.
func newEdition(t *addresses, scope site.Scope) *Edition {
	named := func(variants []site.Variant, name string) site.Variant {
		return variants[slices.IndexFunc(variants, func(v site.Variant) bool { return v.Name == name })]
	}
	e := &Edition{
		Version: named(t.site.Versions, scope.Version), Locale: named(t.site.Locales, scope.Locale),
		addresses: t, scope: scope, numbers: slices.Repeat([]int32{-1}, len(t.pages)),
	}
	var listed []site.Placed
	for _, page := range t.pages {
		switch {
		case !e.has(page):
			continue
		case page.placement.State == site.Listed:
			listed = append(listed, site.Placed{File: &page.content.file, Placement: page.placement})
		default:
			e.Unlisted = append(e.Unlisted, page)
		}
		e.HasCode = e.HasCode || len(page.Code) > 0
	}
	e.Navigation = e.link(t.site.Navigation(scope, listed), "")
	for _, placed := range listed {
		e.list(t.byPath(placed.Path), "")
	}
	e.nameFolders()
	return e
}

func (e *Edition) list(page *Page, group string) {
	if e.numbers[page.serial] < 0 {
		e.numbers[page.serial] = int32(len(e.Pages))
		e.Pages, e.Groups = append(e.Pages, page), append(e.Groups, group)
	}
}

// link turns the site's entries into nodes, less those that lead nowhere.
func (e *Edition) link(entries []*site.Node, group string) []*Node {
	nodes := make([]*Node, 0, len(entries))
	for _, entry := range entries {
		node := &Node{Title: entry.Label, Link: entry.Link}
		if page := e.addresses.byPath(entry.File); e.has(page) && page.placement.State == site.Listed {
			node.Page, node.Title = page, cmp.Or(node.Title, page.Title)
			e.list(page, group)
		}
		if len(entry.Children) > 0 {
			inner := group
			if node.Title != "" {
				inner = strings.TrimPrefix(group+" > "+node.Title, " > ")
			}
			node.Children = e.link(entry.Children, inner)
		}
		switch {
		case node.Title == "":
			nodes = append(nodes, node.Children...)
		case node.Page != nil || node.Link != "" || len(node.Children) > 0:
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// nameFolders gives each group the prefix that selects just its pages, if one does.
func (e *Edition) nameFolders() {
	counts := map[string]int{}
	for _, page := range e.Pages {
		for dir := trimFinalSlash(page.Address); len(dir) > 1; dir = dir[:strings.LastIndexByte(dir, '/')] {
			counts[dir]++
		}
	}
	var name func(node *Node) (shared string, pages int)
	name = func(node *Node) (shared string, pages int) {
		if node.Page != nil {
			shared, pages = trimFinalSlash(node.Page.Address), 1
		}
		for _, child := range node.Children {
			inner, n := name(child)
			if pages == 0 {
				shared = inner
			}
			for n > 0 && len(shared) > 1 && !strings.HasPrefix(inner+"/", shared+"/") {
				shared = path.Dir(shared)
			}
			pages += n
		}
		if len(node.Children) > 0 && pages > 1 && counts[shared] == pages {
			node.Folder = shared
		}
		return shared, pages
	}
	for _, node := range e.Navigation {
		name(node)
	}
}

// AllPages returns the listed pages, then the unlisted.
func (e *Edition) AllPages() []*Page { return slices.Concat(e.Pages, e.Unlisted) }

// Orphans returns the listed pages that an edition's navigation leaves out,
// less its home page and those that ask to be left out.
func (e *Edition) Orphans() (pages []*Page) {
	shown := map[*Page]bool{}
	var visit func(nodes []*Node)
	visit = func(nodes []*Node) {
		for _, node := range nodes {
			shown[node.Page] = true
			visit(node.Children)
		}
	}
	visit(e.Navigation)
	for _, page := range e.Pages {
		meta := page.content.file.Meta
		hidden := meta.Get("sidebar", "hidden").True() || meta.Get("sidebar").False() || meta.Get("layout").Exists() || meta.Get("template").Exists()
		if !shown[page] && !hidden && site.Route(page.placement.Address) != "" {
			pages = append(pages, page)
		}
	}
	return pages
}
