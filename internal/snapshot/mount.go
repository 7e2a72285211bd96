package snapshot

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A mount is one table of addresses on a web server. Git refs, and projects
// from different hosts, have the same addresses; there they need a prefix.
type mount struct {
	table    *addresses
	editions []*Edition
	prefix   string
	markdown []string         // by a page's serial: its .md route, less the prefix
	byPath   map[string]Match // by address and .md route, unescaped and less the prefix
}

func (s *Snapshot) mount() (mounts []*mount) {
	for _, e := range s.Editions {
		i := slices.IndexFunc(mounts, func(m *mount) bool { return m.table == e.addresses })
		if i < 0 {
			i, mounts = len(mounts), append(mounts, &mount{table: e.addresses})
		}
		mounts[i].editions = append(mounts[i].editions, e)
	}
	taken := map[string]bool{}
	for _, m := range mounts {
		m.route()
		if len(mounts) > 1 {
			m.claim(taken, len(s.Projects) > 1)
		}
	}
	return mounts
}

func (m *mount) route() {
	var pages []*Page
	owners := make([]*Edition, len(m.table.pages))
	for _, e := range slices.Backward(m.editions) {
		for _, page := range e.AllPages() {
			owners[page.serial] = e
		}
	}
	m.byPath = make(map[string]Match, 2*len(owners))
	for serial, page := range m.table.pages {
		if owners[serial] != nil {
			pages = append(pages, page)
			m.byPath[text.UnescapePath(page.Address)] = Match{Edition: owners[serial], Page: page}
		}
	}
	m.markdown = make([]string, len(owners))
	for i, route := range markdownRoutes(m.table.site.Base, pages) {
		m.markdown[pages[i].serial] = text.EscapePath(route)
		match := Match{Edition: owners[pages[i].serial], Page: pages[i]}
		m.byPath[route] = match
		// As on any web server, a folder shows its index.
		if folder, name := path.Split(text.UnescapePath(pages[i].Address)); name == "index" && m.byPath[folder].Page == nil {
			m.byPath[folder] = match
		}
	}
}

// claim chooses the prefix. A further ref always has one, so that its routes
// do not depend on which pages the others have.
func (m *mount) claim(taken map[string]bool, nameProject bool) {
	e := m.editions[0]
	label := "@" + portableName(e.Project.Name)
	if e != e.Project.Editions[0] {
		if !nameProject {
			label = ""
		}
		label += "@" + portableName(strings.ReplaceAll(e.Version.Name, "/", "-"))
		m.prefix = "/" + label
	}
	clashes := func() bool {
		for route := range m.byPath {
			if taken[text.FoldName(m.prefix+route)] {
				return true
			}
		}
		return false
	}
	for ; clashes(); label = "@" + label {
		m.prefix = "/" + label
	}
	for route := range m.byPath {
		taken[text.FoldName(m.prefix+route)] = true
	}
}

func (s *Snapshot) mountOf(e *Edition) *mount {
	mounts := s.mounted()
	return mounts[slices.IndexFunc(mounts, func(m *mount) bool { return m.table == e.addresses })]
}

// WebPath returns a page's address on a web server that has all editions, escaped.
func (s *Snapshot) WebPath(e *Edition, p *Page) string {
	return text.EscapePath(s.mountOf(e).prefix) + p.Address
}

// MarkdownPath returns a page's .md route, escaped. No other page has it, in
// any letter case, and any system can store a file of that name.
func (s *Snapshot) MarkdownPath(e *Edition, p *Page) string {
	m := s.mountOf(e)
	return text.EscapePath(m.prefix) + m.markdown[p.serial]
}

// At returns the page whose WebPath or MarkdownPath is exactly an unescaped path, or whose folder it is.
func (s *Snapshot) At(asked string) (Match, bool) {
	for _, m := range s.mounted() {
		if rest, ok := strings.CutPrefix(asked, m.prefix); ok && m.byPath[rest].Page != nil {
			return m.byPath[rest], true
		}
	}
	return Match{}, false
}

// Near returns where another spelling of a web path, or an old one, leads.
// If that is out of the docs, it is to a host that the site's own files name.
func (s *Snapshot) Near(asked string) (Match, bool) {
	var unprefixed []*Edition
	for _, m := range s.mounted() {
		if m.prefix == "" {
			unprefixed = append(unprefixed, m.editions...)
		} else if rest, ok := strings.CutPrefix(asked+"/", m.prefix+"/"); ok {
			return near(m.editions, "/"+trimFinalSlash(rest))
		}
	}
	return near(unprefixed, asked)
}

// Linked returns the page that the target of a link in an edition leads to, if it is one of its site's.
func (s *Snapshot) Linked(e *Edition, target string) (Match, bool) {
	m := s.mountOf(e)
	name, suffix := splitTarget(m.table.withoutOrigin(target))
	if !strings.HasPrefix(name, "/") || strings.HasPrefix(name, "//") {
		return Match{}, false
	}
	name = text.UnescapePath(name)
	match, ok := m.byPath[name]
	if !ok {
		match, _ = near(m.editions, name)
	}
	if match.Page == nil && e.Site().Origin == "" {
		match, _ = s.At(name) // in another project
	}
	match.Anchor = cmp.Or(match.Anchor, anchorIn(suffix))
	return match, match.Page != nil
}

func near(editions []*Edition, asked string) (Match, bool) {
	for _, match := range Find(editions, text.EscapePath(asked)) {
		if match.Page != nil || match.Edition.addresses.namesHostOf(match.RedirectsTo) {
			return match, true
		}
	}
	return Match{}, false
}

// namesHostOf keeps a rule such as "/old/* to /*" from sending a visitor to a host that the request spells.
func (t *addresses) namesHostOf(target string) bool {
	to, err := url.Parse(target)
	if err != nil || to.Host == "" || to.User != nil || to.Scheme != "http" && to.Scheme != "https" && to.Scheme != "" {
		return false
	}
	names := func(written string) bool {
		named, err := url.Parse(written)
		return err == nil && named.Host == to.Host
	}
	for _, r := range t.redirects {
		if names(r.To) {
			return true
		}
	}
	return names(t.site.Origin)
}
