package site

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/source"
)

func (m *mkdocs) amends(_ *source.Tree, file string) bool {
	return slices.Contains(m.site.settingFiles, file)
}

// configs returns the configuration and those that it inherits from, the one that counts most first.
func (m *mkdocs) configs(a *amender) (roots []*amend.Node) {
	for file := m.site.GeneratorPath; len(roots) < len(m.site.settingFiles); {
		root := a.settings(file)
		roots = append(roots, root)
		if root.Get("INHERIT").Text() == "" {
			break
		}
		file = path.Join(path.Dir(file), strings.ReplaceAll(root.Get("INHERIT").Text(), `\`, "/"))
	}
	return roots
}

// pluginSettings returns a plugin's options in each file that has them, if it is on.
// Where a list has only its name, that stands for them.
func (m *mkdocs) pluginSettings(a *amender, name string) (all []*amend.Node) {
	if !m.plugins[name].Exists() {
		return nil
	}
	for _, root := range m.configs(a) {
		plugins := root.Get("plugins")
		for _, item := range plugins.Items() {
			if plugins.Is(amend.List) && item.Is(amend.Map) {
				item = item.Get(name)
			}
			if item != nil && cmp.Or(item.Key, item.Text()) == name {
				all = append(all, item)
			}
		}
		if plugins.Is(amend.List) { // it replaces what is inherited
			break
		}
	}
	return all
}

// outline reads "nav". Titles are read only for placing, which needs a name for each section.
func (m *mkdocs) outline(a *amender, withTitles bool) *outline {
	o := &outline{}
	var add func(item *amend.Node, group *outlineGroup)
	add = func(item *amend.Node, group *outlineGroup) {
		value, label := item, ""
		if fields := item.Items(); item.Is(amend.Map) && len(fields) == 1 {
			value, label = fields[0], fields[0].Key
		}
		if value.Is(amend.String) {
			o.addItem(path.Join(".", strings.Split(value.Text(), "#")[0]), value, item, group)
		}
		if !value.Is(amend.List) {
			return
		}
		if items := value.Items(); withTitles && label == "" && len(items) > 0 && items[0].Is(amend.String) {
			label = a.title(m.fileOf(items[0].Text()))
		}
		inner := o.addGroup(&outlineGroup{labels: withLabel(group.labels, label), list: value, outer: group, item: item, emptied: func() { group.remove(item) }})
		for _, child := range value.Items() {
			add(child, inner)
		}
	}
	for _, root := range m.configs(a) {
		if nav := root.Get("nav"); nav != nil {
			if nav.Is(amend.List) && len(nav.Items()) > 0 {
				top := o.addGroup(&outlineGroup{list: nav})
				for _, item := range nav.Items() {
					add(item, top)
				}
			}
			break
		}
	}
	return o
}

// nameIn returns a file as "nav" has it or would: with its language's mark only if that is written.
func (m *mkdocs) nameIn(o *outline, file string) string {
	page := m.locate(file)
	if len(o.find(page.rel)) > 0 {
		return page.rel
	}
	return page.name
}

func (m *mkdocs) isTranslation(file string) bool { return m.locate(file).locale != m.languages.main }

func (m *mkdocs) moveEntries(a *amender, move Move) {
	from, to := m.locate(move.From), m.locate(move.To)
	rename := func(name string) func(string) string {
		return func(written string) string {
			if _, fragment, ok := strings.Cut(written, "#"); ok {
				return name + "#" + fragment
			}
			return name
		}
	}
	o := m.outline(a, false)
	if from.rel != from.name {
		o.follow(from.rel, move, rename(to.rel))
	}
	if m.isTranslation(move.From) { // the entry is its original's
		return
	}
	o.follow(from.name, move, rename(to.name))
	m.followSections(a, move, from.name, to.name)
	for _, overlay := range m.languages.overlays {
		if translation := path.Join(overlay.dir, from.name); a.tree.Has(translation) && move.removed {
			a.tell("%s translates this page; delete it too", translation)
		} else if a.tree.Has(translation) {
			a.tell("%s translates this page; move it to %s", translation, path.Join(overlay.dir, to.name))
		}
	}
	if m.hasNavPlugin() {
		for dir := range source.Upward(path.Dir(move.From)) {
			for _, name := range []string{".pages", ".nav.yml", "SUMMARY.md"} {
				a.tellOfWord(path.Join(dir, name), source.Rel(move.From, dir), move, source.RelativeTo(dir, move.To))
			}
		}
	}
}

// followSections keeps the lists of pages that the llmstxt plugin has, where one that is missing fails a build.
func (m *mkdocs) followSections(a *amender, move Move, from, to string) {
	for _, options := range m.pluginSettings(a, "llmstxt") {
		for _, section := range options.Get("sections").Items() {
			for _, item := range section.Items() {
				switch described := item.Get(from); {
				case item.Text() != from && described == nil:
				case move.removed:
					item.Remove()
				case described == nil:
					item.Set(amend.Text(to))
				default:
					section.Insert(item.Index(), amend.MapOf(amend.Field(to, described)))
					item.Remove()
				}
			}
		}
	}
}

func (m *mkdocs) placeEntry(a *amender, p Place) error {
	o := m.outline(a, true)
	switch {
	case len(o.groups) == 0 && m.hasNavPlugin():
		a.tell("a plugin makes this site's navigation; in its file for %s, list %s%s", path.Dir(p.File), path.Base(p.File), p.describe())
		return nil
	case len(o.groups) == 0:
		return a.placeByOrder(p, ordering{advice: "add a nav to " + m.site.GeneratorPath})
	}
	name := m.nameIn(o, p.File)
	return o.place(outlinePlace{Place: p, name: name, after: m.nameIn(o, p.After), item: func(old *outlineEntry) *amend.Node {
		switch {
		case old != nil && (p.Label == "" || old.value.Key == p.Label):
			return nil
		case p.Label == "":
			return amend.Text(name)
		}
		return amend.MapOf(amend.Field(p.Label, amend.Text(name)))
	}})
}

func (m *mkdocs) keepAddresses(a *amender, move Move) {
	from, to := m.locate(move.From).name, m.locate(move.To).name
	if move.To == "" {
		to = move.ToAddress
	}
	plugin := m.pluginSettings(a, "redirects")
	// The plugin's rules are files of the main language, so they reach a translation only by its URL.
	toTranslation := move.To != "" && m.isTranslation(move.To)
	if toTranslation {
		to = m.site.Origin + m.site.hostedTarget(move)
	}
	switch {
	case m.isTranslation(move.From):
		a.redirectByHand(move, m.site.atHost(move))
		return
	case toTranslation && !isWholeURL(to):
		a.redirectByHand(move, m.site.atHost(move))
		move.ToAddress = ""
	case len(plugin) == 0:
		a.redirectByHand(move, fmt.Sprintf("%s: install mkdocs-redirects, add redirects to plugins, and under its redirect_maps add %s: %s",
			m.site.GeneratorPath, amend.Quote(from), amend.Quote(to+move.anchor)))
		return
	default:
		a.redirectInConfig(move, false)
	}
	var rules []writtenRule
	for _, options := range plugin {
		for _, rule := range options.Get("redirect_maps").Items() {
			rules = append(rules, writtenRule{rule.Key, rule.Text(), func(fragment string) { rule.Set(amend.Text(to + fragment)) }, rule.Remove})
		}
	}
	a.followRules(rules, move, func(end, address string) bool {
		name, _, _ := strings.Cut(end, "#")
		return !isWholeURL(name) && m.address(path.Join(".", name)) == address
	})
	if move.ToAddress == "" || move.ToAddress == move.FromAddress {
		return
	}
	options := plugin[max(slices.IndexFunc(plugin, func(options *amend.Node) bool { return options.Get("redirect_maps") != nil }), 0)]
	rule := amend.Field(from, amend.Text(to+move.anchor))
	if options.Is(amend.String) {
		options.Set(amend.MapOf(amend.Field("redirects", amend.MapOf(amend.Field("redirect_maps", amend.MapOf(rule))))))
	} else {
		options.Add(rule, "redirect_maps")
	}
}
