package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

func (g *docusaurus) linkRules() LinkRules {
	rules := LinkRules{FromRoot: true, ChecksFiles: true, routes: []string{g.resolve("src/pages")}, made: []string{"blog", "search"}, within: []string{}, Anchors: []string{"__docusaurus"}}
	for _, dir := range g.static {
		rules.Static = append(rules.Static, g.resolve(dir))
	}
	for _, f := range g.docs {
		rules.within = append(rules.within, f.route)
		for _, made := range append([]string{"category", "tags"}, g.indexSlugs(f)...) {
			rules.made = append(rules.made, path.Join(f.route, made))
		}
	}
	rules.Files = func(from, name string) []string {
		if path.IsAbs(name) {
			return []string{path.Join(g.dir, name)}
		}
		files := importedFiles(g)(from, name)
		if f := g.folderOf(from); f.original != "" {
			files = append(files, path.Join(f.original, source.Rel(path.Dir(from), f.dir), name))
		}
		return files
	}
	return rules
}

// indexSlugs returns the addresses that a folder's categories give their generated indexes.
func (g *docusaurus) indexSlugs(f docusaurusFolder) (slugs []string) {
	walkScript(f.sidebars, func(v script.Value) { slugs = append(slugs, v.Get("link", "slug").Text()) })
	if dir := cmp.Or(f.original, f.dir); g.tree.IsDir(dir) {
		files, _ := g.tree.Files(dir, func(name string) bool { return stemOf(path.Base(name)) == "_category_" }) // it was read for its pages
		for _, file := range files {
			if node, err := (&settingsReader{tree: g.tree}).read(file); err == nil {
				slugs = append(slugs, markdown.ValueOf(node).Get("link", "slug").String())
			}
		}
	}
	return slices.DeleteFunc(slugs, func(slug string) bool { return strings.Trim(slug, "/") == "" })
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
