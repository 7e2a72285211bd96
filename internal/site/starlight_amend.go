package site

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
)

func (g *starlight) keepAddresses(a *amender, m Move) {
	g.redirectOrTell(a, m, fmt.Sprintf("%s: to redirects add %s: %s", g.file, amend.Quote(m.FromAddress), amend.Quote(g.site.hostedTarget(m)+m.anchor)))
}

// sidebarSlug returns a page as the sidebar names it, which is the same in each locale.
func (g *starlight) sidebarSlug(address string) string {
	slug := Route(address)
	if top, rest, _ := strings.Cut(slug, "/"); g.locales[top] != "" {
		slug = rest
	}
	return cmp.Or(slug, "index")
}

// moveEntries looks for the slug itself too, since code often builds the sidebar from a list of them.
func (g *starlight) moveEntries(a *amender, m Move) {
	top, _, _ := strings.Cut(Route(m.FromAddress), "/")
	if locale := g.locales[top]; m.FromAddress == "" || !m.changesRoute() || locale != "" && locale != g.site.Locales[0].Name {
		return
	}
	slug, written := g.sidebarSlug(m.FromAddress), g.site.namesInMenu("", m.FromAddress)
	for _, found := range a.scriptMentions(func(s string) bool {
		// An address is found with the redirects.
		return slices.Contains(written, s) && !g.isAddress(s, m.FromAddress) || s == slug && !isWhole(g.sidebar)
	}) {
		if path.IsAbs(found.text) {
			a.tellOf(found, m, withSlash("/"+g.sidebarSlug(m.ToAddress), g.slash))
		} else {
			a.tellOf(found, m, g.sidebarSlug(m.ToAddress))
		}
	}
}

func (g *starlight) placeEntry(a *amender, p Place) error {
	inMainLocale := func(address string) string {
		return path.Join("/", g.folderOf(g.site.Locales[0].Name), g.sidebarSlug(address))
	}
	isWritten := func(_, address string) bool { return len(g.site.namesInMenu("", inMainLocale(address))) > 0 }
	return a.placeInScript(p, g.sidebar, ordering{order: []string{"sidebar", "order"}, label: []string{"sidebar", "label"}}, isWritten, func() {
		entry := amend.Quote(g.sidebarSlug(p.Address))
		if p.Label != "" {
			entry = fmt.Sprintf("{ label: %s, slug: %s }", amend.Quote(p.Label), entry)
		}
		a.placeByHand(p, g.file, entry, func(_, address string) []string {
			return append(g.site.namesInMenu("", inMainLocale(address)), g.sidebarSlug(address))
		})
	})
}
