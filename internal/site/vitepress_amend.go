package site

import (
	"cmp"
	"fmt"
	"html"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/text"
)

func (g *vitepress) keepAddresses(a *amender, m Move) {
	g.redirectOrTell(a, m, fmt.Sprintf("%s; Netlify and Cloudflare Pages read that from %s", g.site.atHost(m), path.Join(g.root(), "public", "_redirects")))
}

// moveEntries is about the links that follow a "base".
func (g *vitepress) moveEntries(a *amender, m Move) {
	if !m.changesRoute() {
		return
	}
	for _, entry := range g.writtenMenu().Entries {
		base, based := strings.CutSuffix(entry.Address, path.Join("/", entry.Written))
		if !g.site.leadsTo(entry.Address, m.FromAddress) || !based || base == "" && path.IsAbs(entry.Written) {
			continue
		}
		for _, found := range a.scriptMentions(func(written string) bool { return written == entry.Written }) {
			link, within := strings.CutPrefix(g.respell(entry.Written, m), base+"/")
			if path.IsAbs(entry.Written) && within {
				link = "/" + link
			}
			if within || m.removed {
				a.tellOf(found, m, link)
			} else {
				a.tell(`%s: change %s to %s, and give the entry base: "/"`, found.at, amend.Quote(found.text), amend.Quote(link[1:]))
			}
		}
	}
}

func (g *vitepress) placeEntry(a *amender, p Place) error {
	var sidebar script.Value
	for _, own := range g.sidebars {
		if sidebar.Kind == script.Missing || !isWhole(own) {
			sidebar = own
		}
	}
	if sidebar.Kind == script.Missing {
		a.tell("%s: the site has no sidebar, so only Docent orders its pages; add themeConfig.sidebar to show one", g.file)
	}
	return a.placeInScript(p, sidebar, ordering{order: []string{"order"}}, func(string, string) bool { return true }, func() {
		entry := fmt.Sprintf("{ text: %s, link: %s }", amend.Quote(html.EscapeString(cmp.Or(p.Label, a.title(p.File)))), amend.Quote(text.EscapePath(TrimHTMLExtension(p.Address))))
		a.placeByHand(p, g.file, entry, g.site.namesInMenu)
	})
}
