package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// A mintlifyMenu is the "navigation" of docs.json. Besides the order, it gives
// each page its version, its locale and whether it is searched.
type mintlifyMenu struct {
	site      *Site
	root      *mintlifyItem
	pages     map[string]mintlifyEntry // by slug
	folders   map[string]Scope         // what the pages below a folder agree on
	hasPublic bool
	// generated are the folders of the pages that API documents give.
	generated []string
	apis      []mintlifyAPI
}

// A mintlifyEntry is what a page inherits from the items around it.
type mintlifyEntry struct {
	Scope
	indexed, public bool
	api             string // the OpenAPI document that operations are taken from
}

type mintlifyItem struct {
	label, slug, link string
	hidden            bool
	// only is the one version or locale that the item is shown in.
	only     Scope
	children []*mintlifyItem
	// versions and languages hold one alternative each, the default first.
	versions, languages []*mintlifyItem
}

var (
	mintlifyLists  = []string{"products", "dropdowns", "tabs", "anchors", "menu", "groups", "pages"}
	mintlifyLabels = []string{"product", "dropdown", "tab", "anchor", "item", "group"}
	versionProse   = regexp.MustCompile(`(?i)^version\s+|\s*\([^()]*\)$`)
)

func readMintlifyMenu(s *Site, config setting) *mintlifyMenu {
	m := &mintlifyMenu{site: s, root: &mintlifyItem{}, pages: map[string]mintlifyEntry{}, folders: map[string]Scope{}}
	// mint.json lists its versions apart from a navigation that is a list of groups.
	for _, version := range config.Get("versions").Items() {
		m.version(cmp.Or(version.String(), version.Get("name").String()))
	}
	for _, value := range config.Get("navigation").Items() {
		m.root.children = append(m.root.children, m.item(value, mintlifyEntry{indexed: true}))
	}
	return m
}

func (m *mintlifyMenu) item(value setting, entry mintlifyEntry) *mintlifyItem {
	if page := value.String(); page != "" {
		if api, ok := ParseAPIEntry(page); ok {
			api.File = cmp.Or(api.File, entry.api)
			m.apis = append(m.apis, mintlifyAPI{api, entry})
		}
		return &mintlifyItem{slug: m.add(page, entry)}
	}
	item := &mintlifyItem{link: value.Get("href").String(), hidden: value.Get("hidden").True()}
	for _, key := range mintlifyLabels {
		item.label = cmp.Or(item.label, value.Get(key).String())
	}
	if label := value.Get("version").String(); label != "" && item.label != "" {
		entry.Version = m.version(label)
		item.only.Version = entry.Version
	}
	if item.hidden {
		entry.indexed = value.Get("searchable").True()
	}
	if public := value.Get("public"); public.Exists() {
		entry.public, m.hasPublic = public.True(), m.hasPublic || public.True()
	}
	if api := firstSetting(value.Get("openapi"), value.Get("asyncapi")); api.Exists() {
		m.noteAPI(value.Get("openapi"), !selectsOperations(value), &entry)
		m.generated = append(m.generated, cmp.Or(api.Get("directory").String(), "api-reference"))
		m.site.guess("", "the pages that Mintlify makes from an OpenAPI or AsyncAPI document have no file, and are not served; get_openapi_spec gives the operations of an OpenAPI document")
	}
	if root := value.Get("root").String(); root != "" {
		item.slug = m.add(root, entry)
	}
	for _, language := range defaultFirst(value.Get("languages").Items()) {
		inner := entry
		inner.Locale = language.Get("language").String()
		if variant := (Variant{Name: inner.Locale}); variant.Name != "" && !slices.Contains(m.site.Locales, variant) {
			m.site.Locales = append(m.site.Locales, variant)
		}
		child := m.item(language, inner)
		child.only.Locale, item.languages = inner.Locale, append(item.languages, child)
	}
	item.versions = m.versions(defaultFirst(value.Get("versions").Items()), entry)
	for _, key := range mintlifyLists {
		for _, child := range value.Get(key).Items() {
			item.children = append(item.children, m.item(child, entry))
		}
	}
	return item
}

func (m *mintlifyMenu) versions(values []setting, entry mintlifyEntry) (items []*mintlifyItem) {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = m.version(value.Get("version").String())
	}
	for i, value := range values {
		entry.Version = names[i]
		// A tab with versions of its own must not vanish from the site's default version.
		if i == 0 && len(m.site.Versions) > 0 && !slices.Contains(names, m.site.Versions[0].Name) {
			entry.Version = ""
			m.site.guess("versions", "the navigation has lists of versions that differ, so the pages of "+names[0]+" are served in every version")
		}
		item := m.item(value, entry)
		item.only.Version, items = names[i], append(items, item)
	}
	return items
}

func defaultFirst(values []setting) []setting {
	return moveFirst(values, slices.IndexFunc(values, func(value setting) bool { return value.Get("default").True() }))
}

// version registers a label such as "Version 2 (latest)" and returns its name, "2".
func (m *mintlifyMenu) version(label string) string {
	if label == "" {
		return ""
	}
	variant := Variant{Name: cmp.Or(versionProse.ReplaceAllString(label, ""), label)}
	for _, known := range m.site.Versions {
		if cmp.Or(known.Label, known.Name) == label {
			return known.Name
		} else if known.Name == variant.Name {
			variant.Name = label
		}
	}
	if variant.Name != label {
		variant.Label = label
	}
	m.site.Versions = append(m.site.Versions, variant)
	return variant.Name
}

// add notes a page and returns its slug.
func (m *mintlifyMenu) add(page string, entry mintlifyEntry) string {
	slug := path.Join(".", page)
	if markdown.IsFileName(slug) {
		slug = stemOf(slug)
	}
	if earlier, repeated := m.pages[slug]; repeated {
		entry = mintlifyEntry{sharedScope(earlier.Scope, entry.Scope), earlier.indexed || entry.indexed, earlier.public || entry.public, entry.api}
	}
	m.pages[slug] = entry
	for dir := range source.Upward(path.Dir(slug)) {
		scope := entry.Scope
		if earlier, ok := m.folders[dir]; ok {
			scope = sharedScope(earlier, scope)
		}
		m.folders[dir] = scope
	}
	return slug
}

func sharedScope(a, b Scope) Scope {
	if a.Version != b.Version {
		a.Version = ""
	}
	if a.Locale != b.Locale {
		a.Locale = ""
	}
	return a
}

// entry looks a page up. One that is not listed has the scope of its neighbours.
func (m *mintlifyMenu) entry(slug string) (entry mintlifyEntry, listed bool) {
	if entry, listed = m.pages[slug]; listed {
		return entry, true
	}
	if entry, listed = m.pages[path.Dir(slug)]; listed && path.Base(slug) == "index" {
		return entry, true
	}
	for dir := range source.Upward(path.Dir(slug)) {
		if scope, ok := m.folders[dir]; ok {
			return mintlifyEntry{Scope: scope}, false
		}
	}
	return mintlifyEntry{}, false
}

// nodes returns an item as it shows in one scope. One without a label or a page gives way to its children.
func (item *mintlifyItem) nodes(scope Scope, pages map[string]Placed) []*Node {
	if item.hidden || item.label != "" && item.only.Version != "" && item.only.Version != scope.Version {
		return nil
	}
	node := &Node{Label: item.label}
	for _, alternatives := range [][]*mintlifyItem{item.languages, item.versions} {
		if len(alternatives) > 0 {
			chosen := slices.IndexFunc(alternatives, func(other *mintlifyItem) bool { return sharedScope(other.only, scope) != Scope{} })
			node.Children = append(node.Children, alternatives[max(chosen, 0)].nodes(scope, pages)...)
		}
	}
	for _, child := range item.children {
		node.Children = append(node.Children, child.nodes(scope, pages)...)
	}
	if page := cmp.Or(pages[item.slug].File, pages[item.slug+"/index"].File); page != nil {
		node.File, node.Label = page.Path, cmp.Or(node.Label, page.Meta.Get("sidebarTitle").String())
	} else if isWholeURL(item.link) {
		node.Link = item.link
	}
	if node.Label == "" && node.File == "" {
		return node.Children
	}
	return []*Node{node}
}
