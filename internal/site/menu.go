package site

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

// A Menu is the navigation as the site's configuration spells it out.
type Menu struct {
	Entries []MenuEntry
	// Whole is set if it is written by hand and all of it could be read.
	Whole bool
}

// A MenuEntry names a page by its File or its Address. It has neither if the
// generator knows that there is none.
type MenuEntry struct {
	Written string
	// In is the file that has it, if that is known.
	In string
	// File is from the project's root, and Address below Base.
	File, Address string
}

// Menu returns the entries that the site's authors wrote. It is called after Place.
func (s *Site) Menu() Menu { return s.generator.writtenMenu() }

func (defaults) writtenMenu() Menu { return Menu{} }

func (b *mdbook) writtenMenu() (menu Menu) {
	for _, file := range slices.Sorted(maps.Keys(b.titles)) {
		menu.Entries = append(menu.Entries, MenuEntry{Written: source.Rel(file, b.dir), In: b.summaryFile, File: file})
	}
	return menu
}

func (m *mkdocs) writtenMenu() (menu Menu) {
	m.menu(m.config.Get("nav"), "", func(_, name string) *Node {
		if markdown.IsFileName(name) && !strings.ContainsAny(name, "*|") {
			menu.Entries = append(menu.Entries, MenuEntry{Written: name, File: m.fileOf(name)})
		}
		return nil
	})
	menu.Whole = len(menu.Entries) > 0 && !m.hasNavPlugin()
	return menu
}

// fileOf returns the file that an entry of "nav" names.
func (m *mkdocs) fileOf(name string) string {
	if _, marked := m.languages.built[strings.Split(name, "/")[0]]; m.languages.byFolder && !marked {
		return path.Join(m.dir, m.languages.main, name)
	}
	return path.Join(m.dir, name)
}

func (m *mkdocs) hasNavPlugin() bool {
	return firstSetting(m.plugins["literate-nav"], m.plugins["awesome-pages"], m.plugins["awesome-nav"]).Exists()
}

// mintlifyOperation is an entry such as "GET /users", whose page a build makes.
var mintlifyOperation = regexp.MustCompile(`(^|\s)([A-Z]+|webhook) `)

func (m *mintlify) writtenMenu() (menu Menu) {
	for _, slug := range slices.Sorted(maps.Keys(m.menu.pages)) {
		if !mintlifyOperation.MatchString(slug) && !strings.Contains(slug, ":/") {
			menu.Entries = append(menu.Entries, MenuEntry{Written: slug, Address: "/" + slug})
		}
	}
	return menu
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

func (g *docusaurus) writtenMenu() Menu {
	menu := Menu{Whole: true}
	for _, f := range g.docs {
		if f.original != "" || g.site.Narrows(f.dir) && g.site.Config.Root != "" && source.Within(g.site.Root, f.dir) {
			continue
		}
		menu.Whole = menu.Whole && isWhole(f.sidebars)
		sidebar := docusaurusSidebar{scripted: g.scripted, folder: f, byID: g.ids[f.dir]}
		sidebar.missing = func(id string) {
			entry := MenuEntry{Written: id, In: f.sidebarFile}
			// A page that was not read, or that a build makes, is still known by its file.
			if file := path.Join(f.dir, id) + ".md"; !g.tree.Has(file) || g.site.Excludes(file) {
				if entry.File = file; g.site.Excludes(file + "x") {
					entry.File += "x"
				}
			}
			menu.Entries = append(menu.Entries, entry)
		}
		sidebar.all()
	}
	return menu
}

func (g *vitepress) writtenMenu() Menu {
	menu := Menu{Whole: len(g.sidebars) > 0}
	var add func(v script.Value, base string)
	add = func(v script.Value, base string) {
		base = cmp.Or(v.Get("base").Text(), base)
		if link := v.Get("link"); link.Text() != "" && link.Certain() && v.Get("base").Kind != script.Unknown && !isWholeURL(base+link.Text()) && !strings.Contains(link.Text(), ":") {
			menu.Entries = append(menu.Entries, MenuEntry{Written: link.Text(), Address: path.Join("/", base+link.Text())})
		}
		for _, item := range v.Items() {
			add(item, base)
		}
		for _, field := range v.Fields() {
			add(field, base)
		}
	}
	for _, sidebar := range g.sidebars {
		menu.Whole = menu.Whole && isWhole(sidebar)
		add(sidebar, "")
	}
	return menu
}

func (g *starlight) writtenMenu() Menu {
	menu, folder := Menu{Whole: isWhole(g.sidebar)}, g.folderOf(g.site.Locales[0].Name)
	var add func(items script.Value)
	add = func(items script.Value) {
		for _, item := range items.Items() {
			if target := starlightTarget(item); target != "" && item.Certain() && !strings.Contains(target, ":") {
				menu.Entries = append(menu.Entries, MenuEntry{Written: target, Address: path.Join("/", folder, target)})
			}
			add(item.Get("items"))
		}
	}
	add(g.sidebar)
	return menu
}

func (g *fumadocs) writtenMenu() (menu Menu) {
	files, _ := g.tree.Files(g.site.Root, func(name string) bool { return path.Base(name) == "meta.json" }) // it was read for its pages
	for _, file := range files {
		dir := path.Dir(file)
		for _, entry := range g.folderSettings(dir, "meta").Get("pages").Strings() {
			menu.Whole = true
			name := path.Join(dir, strings.TrimPrefix(entry, "..."))
			if entry == "z...a" || strings.HasPrefix(entry, "!") || fumadocsSeparator.MatchString(entry) || fumadocsLink.MatchString(entry) ||
				slices.ContainsFunc([]string{"", ".md", "." + g.defaultLocale + ".mdx"}, func(ending string) bool { return g.tree.Has(name + ending) }) {
				continue
			}
			menu.Entries = append(menu.Entries, MenuEntry{Written: entry, In: file, File: name + ".mdx"})
		}
	}
	return menu
}

// SettingFiles returns the files that the site's configuration was read from, docent.yaml first.
func (s *Site) SettingFiles() []string {
	return slices.DeleteFunc(slices.Concat([]string{s.ConfigPath, s.GeneratorPath}, s.settingFiles), func(name string) bool { return name == "" })
}

// readSetting reads a file of the configuration, and notes that it is one.
func (g scripted) readSetting(name string) (string, error) {
	content, err := g.tree.Setting(name)
	if err == nil && !slices.Contains(g.site.settingFiles, name) {
		g.site.settingFiles = append(g.site.settingFiles, name)
	}
	return content, err
}

// files returns those that have been read.
func (r *settingsReader) files() []string { return slices.Sorted(maps.Keys(r.parsed)) }
