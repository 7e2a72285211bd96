package site

import (
	"cmp"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/script"
)

func (g *vitepress) linkRules() LinkRules {
	rules := LinkRules{Static: []string{path.Join(g.root(), "public"), g.root()}, Anchors: []string{"VPContent"}}
	templates, _ := g.tree.Files(g.root(), routeParameter.MatchString) // it was read for its pages
	if len(templates) > 0 {
		rules.routes = []string{g.root()}
	}
	return rules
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
