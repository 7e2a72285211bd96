package site

import (
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/script"
)

func (g *starlight) linkRules() LinkRules {
	return LinkRules{
		Static: []string{g.public, g.dir}, Anchors: []string{"_top", "tab-", "footnote-label", "user-content-"}, Files: importedFiles(g),
		routes: []string{path.Join(g.sourceDir, "pages")}, open: g.hasPlugins,
	}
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
