package site

import (
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/source"
)

func (g *fumadocs) linkRules() LinkRules {
	rules := g.nextRules(g.route)
	rules.Files = func(from, name string) []string {
		_, locale := g.split(from)
		files := importedFiles(g)(from, name)
		if len(files) == 0 || locale == g.defaultLocale {
			return files
		}
		if g.localeFolders {
			return append(files, path.Join(g.root(), g.defaultLocale, source.Rel(files[0], path.Join(g.root(), locale))))
		}
		return append([]string{stemOf(files[0]) + "." + locale + path.Ext(name)}, files...)
	}
	return rules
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
