package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

func (m *mintlify) amends(_ *source.Tree, file string) bool {
	return slices.Contains(m.site.settingFiles, file)
}

// referred returns the file that a value names with "$ref", or nil. Reading the site has shown that they end.
func referred(a *amender, value *amend.Node) *amend.Node {
	name := value.Get("$ref").Text()
	if name == "" || !slices.Contains(a.site.settingFiles, path.Join(path.Dir(value.File()), name)) {
		return nil
	}
	return a.settings(path.Join(path.Dir(value.File()), name))
}

// mintlifyField returns a mapping's value, wherever "$ref" keeps it.
func mintlifyField(a *amender, mapping *amend.Node, key string) *amend.Node {
	for ; mapping != nil; mapping = referred(a, mapping) {
		if value := mapping.Get(key); value != nil {
			return mintlifyValue(a, value)
		}
	}
	return nil
}

// mintlifyValue returns the list or string that a "$ref" stands for, and any other value itself.
func mintlifyValue(a *amender, value *amend.Node) *amend.Node {
	for other := referred(a, value); other != nil; other = referred(a, other) {
		if !other.Is(amend.Map) {
			return other
		}
	}
	return value
}

// mintlifyName is the same for each way to name a page.
func mintlifyName(written string) string {
	if markdown.IsFileName(written) {
		written = stemOf(written)
	}
	return mintlifyAddress(path.Join(".", written))
}

type mintlifyOutline struct {
	outline
	*amender
}

func (m *mintlify) outline(a *amender) *outline {
	o := &mintlifyOutline{amender: a}
	navigation := mintlifyField(a, a.settings(m.site.GeneratorPath), "navigation")
	top := &outlineGroup{list: navigation, emptied: func() {
		a.fail(text.Problem{Path: m.site.GeneratorPath, Message: "this is the last page of the navigation, which Mintlify does not allow to be empty; place another page first"})
	}}
	if !navigation.Is(amend.List) {
		o.container(navigation, top, top.emptied)
		return &o.outline
	}
	for _, item := range navigation.Items() {
		o.item(item, top)
	}
	return &o.outline
}

func (o *mintlifyOutline) item(item *amend.Node, group *outlineGroup) {
	if value := mintlifyValue(o.amender, item); value.Is(amend.String) {
		o.addItem(mintlifyName(value.Text()), value, item, group)
	} else {
		o.container(item, group, func() { group.remove(item) })
	}
}

// container reads a tab, a group or the like. It is removed once it leads nowhere.
func (o *mintlifyOutline) container(value *amend.Node, outer *outlineGroup, remove func()) {
	get := func(key string) *amend.Node { return mintlifyField(o.amender, value, key) }
	keys := slices.Concat(mintlifyLists, []string{"languages", "versions"})
	label := ""
	for _, key := range mintlifyLabels {
		label = cmp.Or(label, get(key).Text())
	}
	scope := outer.scope
	scope.Locale = cmp.Or(get("language").Text(), scope.Locale)
	for _, version := range o.site.Versions {
		if cmp.Or(version.Label, version.Name) == get("version").Text() {
			scope.Version = version.Name
		}
	}
	tidy := func() {
		switch root := get("root"); {
		case slices.ContainsFunc(keys, func(key string) bool { return len(get(key).Items()) > 0 }), cmp.Or(get("openapi"), get("asyncapi")) != nil:
		case root != nil && get("pages") != nil:
			get("pages").Insert(0, root)
			root.Remove()
		case root == nil:
			remove()
		}
	}
	for _, key := range keys {
		root := get("root")
		if get(key) == nil && (key != "pages" || root == nil) {
			continue
		}
		group := &outlineGroup{labels: withLabel(outer.labels, label), scope: scope, list: get(key), outer: outer, item: value, emptied: tidy}
		if key == "pages" && group.list.Is(amend.List) {
			o.addGroup(group)
		}
		if key == "pages" && root != nil {
			o.entries = append(o.entries, outlineEntry{name: mintlifyName(root.Text()), value: root, group: group, remove: func() { root.Remove(); tidy() }})
		}
		for _, item := range group.list.Items() {
			o.item(item, group)
		}
	}
}

func (m *mintlify) moveEntries(a *amender, move Move) {
	m.outline(a).follow(mintlifyName(m.slug(move.From)), move, func(written string) string {
		slug := m.slug(move.To)
		if markdown.IsFileName(written) {
			slug += path.Ext(move.To)
		}
		if path.IsAbs(written) {
			return "/" + slug
		}
		return slug
	})
	if move.FromAddress == "" || !move.changesRoute() {
		return
	}
	// Tabs, anchors, the bar and the footer link by address.
	for _, file := range m.site.settingFiles {
		for link := range a.settings(file).All() {
			if link.Key != "href" || !m.site.leadsTo(link.Text(), move.FromAddress) {
				continue
			}
			switch _, fragment, cut := strings.Cut(link.Text(), "#"); {
			case move.ToAddress == "":
				a.tell("%s:%d: remove the link to %s, or point it at another page", file, link.Line(), link.Text())
			case cut && !move.removed:
				link.Set(amend.Text(m.site.target(move, link.Text()) + "#" + fragment))
			default:
				link.Set(amend.Text(m.site.target(move, link.Text()) + move.anchor))
			}
		}
	}
}

func (m *mintlify) placeEntry(a *amender, p Place) error {
	if m.noMenu {
		return a.placeByOrder(p, ordering{label: []string{"sidebarTitle"}, advice: "add a navigation to " + m.site.GeneratorPath})
	}
	slug := m.slug(p.File)
	entry, _ := m.menu.entry(slug)
	if p.Label != "" && p.Label != cmp.Or(a.page(p.File).Meta.Get("sidebarTitle").String(), a.title(p.File)) {
		a.frontMatter(p.File).Put(amend.Text(p.Label), "sidebarTitle")
	}
	if a.page(p.File).Meta.Get("hidden").True() {
		a.tell("%s: remove hidden from its front matter, or the navigation will not show it", p.File)
	}
	return m.outline(a).place(outlinePlace{Place: p, name: mintlifyName(slug), after: mintlifyName(m.slug(p.After)), scope: entry.Scope, item: func(old *outlineEntry) *amend.Node {
		if old != nil && old.item == old.value {
			return nil
		}
		return amend.Text(slug)
	}})
}

func (m *mintlify) keepAddresses(a *amender, move Move) {
	a.redirectInConfig(move, false)
	root := a.settings(m.site.GeneratorPath)
	rules := mintlifyField(a, root, "redirects")
	a.redirectInList(rules, "source", "destination", move, func(rule *amend.Node) { root.Append(rule, "redirects") })
	for _, rule := range rules.Items() {
		if from := rule.Get("source").Text(); !move.removed && strings.HasSuffix(from, "*") && m.site.mayMatch(from, move.ToAddress) && !m.site.mayMatch(from, move.FromAddress) {
			a.tell("%s:%d: the redirect from %s covers the page's new address; narrow it", rule.File(), rule.Line(), amend.Quote(from))
		}
	}
}
