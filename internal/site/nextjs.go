package site

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/text"
)

// readNextConfig reads the base and the redirects, and reports whether addresses end in a slash.
func (g scripted) readNextConfig() (slash bool) {
	file := findScript(g.tree, g.dir, "next.config")
	c := g.read(file, "redirects").Default
	g.site.setPublishedURL(g.file, g.about(file).text(c, "basePath", "url", ""))
	g = g.about(file)
	g.site.LinksOmitBase = true
	g.doubt(c.Get("redirects"), "redirects", "redirects", "some redirects may be missing")
	for _, rule := range c.Get("redirects").Items() {
		if rule.Get("has").Kind != script.List && rule.Get("missing").Kind != script.List {
			g.redirect(rule.Get("source"), rule.Get("destination"))
		}
	}
	g.readRedirectsFile(g.resolve("public"))
	return g.flag(c, "trailingSlash", false)
}

// withoutRouteGroups drops the folders that are named as "(group)".
func withoutRouteGroups(dir string) string {
	return path.Join(slices.DeleteFunc(strings.Split(dir, "/"), func(name string) bool {
		return strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")")
	})...)
}

// nextRules are those of a Next.js application, of which the docs are a part.
func (g scripted) nextRules(route string) LinkRules {
	return LinkRules{
		Static: []string{g.resolve("public")}, within: []string{route},
		routes: []string{g.resolve("app"), g.resolve("src/app"), g.resolve("pages"), g.resolve("src/pages")},
	}
}

// keepAddresses is that of the sites which Next.js builds.
func (g scripted) keepAddresses(a *amender, m Move) {
	file := cmp.Or(findScript(a.tree, g.dir, "next.config"), path.Join(g.dir, "next.config.mjs"))
	g.redirectOrTell(a, m, fmt.Sprintf("%s: to what redirects() returns, add { source: %s, destination: %s, permanent: true }",
		file, amend.Quote(text.EscapePath(m.FromAddress)), amend.Quote(g.site.target(m, "")+m.anchor)))
}
