package site

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

var (
	categoryFiles      = []string{"_category_.json", "_category_.yml", "_category_.yaml"}
	docusaurusOrdering = ordering{order: []string{"sidebar_position"}, label: []string{"sidebar_label"}}
)

func (f docusaurusFolder) hasJSONSidebars() bool { return path.Ext(f.sidebarFile) == ".json" }

func (g *docusaurus) amends(tree *source.Tree, file string) bool {
	return g.scripted.amends(tree, file) || slices.Contains(categoryFiles, path.Base(file)) && g.folderOf(file).dir != "" ||
		slices.ContainsFunc(g.docs, func(f docusaurusFolder) bool { return f.hasJSONSidebars() && f.sidebarFile == file })
}

// sidebarsOutline reads sidebars that are JSON.
type sidebarsOutline struct {
	outline
	// prefix is what early releases wrote before each id of a version.
	prefix string
}

func (f docusaurusFolder) outline(a *amender) *sidebarsOutline {
	o := &sidebarsOutline{prefix: path.Base(f.dir) + "/"}
	sidebars := a.settings(f.sidebarFile).Items()
	for _, sidebar := range sidebars {
		var labels []string
		if len(sidebars) > 1 {
			labels = []string{sidebarLabel(sidebar.Key)}
		}
		// An empty sidebar is allowed, and a menu may name it.
		o.items(sidebar, labels, nil)
	}
	return o
}

func (o *sidebarsOutline) name(id *amend.Node) string {
	if strings.HasPrefix(o.prefix, "version-") {
		return strings.TrimPrefix(id.Text(), o.prefix)
	}
	return id.Text()
}

// items reads a list of items, or the short form that maps labels to lists.
func (o *sidebarsOutline) items(list *amend.Node, labels []string, emptied func()) *outlineGroup {
	group := &outlineGroup{labels: labels, list: list, emptied: emptied}
	if list.Is(amend.List) {
		o.addGroup(group)
	}
	for _, item := range list.Items() {
		remove := func() { group.remove(item) }
		switch kind := item.Get("type").Text(); {
		case list.Is(amend.Map):
			o.items(item, withLabel(labels, item.Key), remove)
		case item.Is(amend.String):
			o.addItem(o.name(item), item, item, group)
		case kind == "doc" || kind == "ref":
			o.addItem(o.name(item.Get("id")), item.Get("id"), item, group)
		case kind == "category":
			o.category(item, group)
		case kind == "":
			o.items(item, labels, remove)
		}
	}
	return group
}

// category reads one, which Docusaurus rejects if it has neither items nor a page of its own.
func (o *sidebarsOutline) category(item *amend.Node, outer *outlineGroup) {
	tidy := func() {
		if len(item.Get("items").Items()) == 0 && item.Get("link", "id") == nil {
			outer.remove(item)
		}
	}
	group := o.items(item.Get("items"), withLabel(outer.labels, item.Get("label").Text()), tidy)
	group.outer, group.item = outer, item
	if id := item.Get("link", "id"); id != nil {
		o.entries = append(o.entries, outlineEntry{name: o.name(id), value: id, group: group, remove: func() { item.Get("link").Remove(); tidy() }})
	}
}

func (g *docusaurus) moveEntries(a *amender, m Move) {
	f := g.folderOf(m.From)
	from, to := "", f.id(a.page(m.To))
	for id, page := range g.ids[f.dir] {
		if page.Path == m.From {
			from = id
		}
	}
	// In another version or set of docs, it is a new page to these sidebars.
	if m.removed = m.removed || g.folderOf(m.To).dir != f.dir; from == "" || f.original != "" {
		return
	}
	g.followCategory(a, m, from, to)
	if from == to && !m.removed {
		return
	}
	if f.hasJSONSidebars() {
		f.outline(a).follow(from, m, func(written string) string { return strings.TrimSuffix(written, from) + to })
	}
	// A menu's docId names the docs that are served by default.
	for _, found := range a.scriptMentions(func(written string) bool { return written == from }) {
		if inConfig := strings.HasPrefix(found.at, g.file+":"); inConfig && f.Version == "" || inConfig && f.Version == g.site.Versions[0].Name || !inConfig && f.sidebarFile != "" && !f.hasJSONSidebars() {
			a.tellOf(found, m, to)
		}
	}
}

// followCategory keeps the link of a folder's _category_ file, which names a page by its id or the end of that.
func (g *docusaurus) followCategory(a *amender, m Move, from, to string) {
	file := a.tree.Find(path.Dir(m.From), categoryFiles...)
	if file == "" {
		return
	}
	switch link := a.settings(file).Get("link"); {
	case link.Get("id").Text() != from && link.Get("id").Text() != path.Base(from):
	case m.removed:
		link.Remove()
	case from != to:
		link.Get("id").Set(amend.Text(to))
	}
}

func (g *docusaurus) placeEntry(a *amender, p Place) error {
	f := g.folderOf(p.File)
	id := func(file string) string { return g.folderOf(file).id(a.page(file)) }
	isWritten := func(file, _ string) (written bool) {
		name := id(file)
		walkScript(f.sidebars, func(v script.Value) { written = written || v.Text() == name })
		return written
	}
	if p.After != "" && g.folderOf(p.After).dir != f.dir {
		return notInGroup(p)
	}
	if f.original != "" {
		return text.Problem{Path: p.File, Message: "a translation takes the place of its original; place " + path.Join(f.original, source.Rel(p.File, f.dir))}
	}
	if !f.hasJSONSidebars() {
		return a.placeInScript(p, f.sidebars, docusaurusOrdering, isWritten, func() {
			entry := amend.Quote(id(p.File))
			if p.Label != "" {
				entry = fmt.Sprintf(`{ type: "doc", id: %s, label: %s }`, entry, amend.Quote(p.Label))
			}
			a.placeByHand(p, f.sidebarFile, entry, func(file, _ string) []string { return []string{id(file)} })
		})
	}
	v, err := a.standingOf(a.tree, p.File)
	if err != nil {
		return err
	}
	if v.nodes[p.File] != nil && !isWritten(p.File, "") { // an autogenerated item lists it
		return a.reorder(v, p, docusaurusOrdering)
	}
	if err := a.label(v, p, docusaurusOrdering.label); err != nil {
		return err
	}
	return f.outline(a).place(outlinePlace{Place: p, name: id(p.File), after: id(p.After), item: func(old *outlineEntry) *amend.Node {
		if old != nil && old.item != nil {
			return nil
		}
		return amend.Text(id(p.File))
	}})
}

func (g *docusaurus) keepAddresses(a *amender, m Move) {
	instruction := g.site.atHost(m)
	if g.redirectsPlugin {
		instruction = fmt.Sprintf("%s: to the redirects of @docusaurus/plugin-client-redirects add { from: %s, to: %s }",
			g.file, amend.Quote(m.FromAddress), amend.Quote(m.ToAddress+m.anchor))
	}
	g.redirectOrTell(a, m, instruction)
}
