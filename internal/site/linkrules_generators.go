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

func (p plain) linkRules() LinkRules {
	return LinkRules{Repository: true, ShowsFolders: true, Static: []string{p.site.Root, "."}, Anchors: []string{"readme", "user-content-"}}
}

func (b *mdbook) linkRules() LinkRules {
	return LinkRules{Static: []string{b.dir}, made: []string{"print.html", "toc.html"}}
}

func (m *mkdocs) linkRules() LinkRules {
	rules := LinkRules{
		Static: []string{m.dir}, Anchors: []string{"__", "fn:", "fnref", "only-light", "only-dark"}, Files: m.linkedFiles,
		ChecksFiles: true, RedirectsOmitBase: true, made: []string{"assets/images/favicon.png", "search.html"},
	}
	if dir := m.config.Get("theme", "custom_dir"); dir.Exists() {
		rules.Static = append(rules.Static, folderSetting(m.home, dir, ""))
	}
	if blog := m.plugins["blog"]; blog.Exists() {
		rules.made = append(rules.made, cmp.Or(blog.Get("blog_dir").String(), "blog"))
	}
	for _, name := range []string{"gen-files", "monorepo", "multirepo", "api-autonav", "autoapi", "mkdocs-autoapi", "mike"} {
		rules.open = rules.open || m.plugins[name].Exists()
	}
	rules.open = rules.open || m.config.Get("hooks").Exists()
	rules.MakesFiles = rules.open
	for _, name := range []string{"autolinks", "ezlinks", "roamlinks"} {
		if m.plugins[name].Exists() {
			rules.LooksUp = func(string, string) bool { return true }
		}
	}
	return rules
}

// linkedFiles prefers a translation, and falls back on the main language's file.
func (m *mkdocs) linkedFiles(from, name string) []string {
	page, beside := m.locate(from), path.Join(path.Dir(from), name)
	target := path.Join(path.Dir(page.name), name)
	switch l := m.languages; {
	case path.IsAbs(name):
		return nil
	case len(l.built) == 0:
		return []string{beside, path.Join(m.dir, target)}
	case l.byFolder:
		return []string{beside, path.Join(m.dir, l.main, target)}
	default:
		in := func(locale string) string { return stemOf(beside) + "." + locale + path.Ext(beside) }
		return []string{in(page.locale), beside, in(l.main)}
	}
}

func (m *mintlify) linkRules() LinkRules {
	return LinkRules{
		FromRoot: true, ShowsFolders: true, ServesMarkdown: true, Static: []string{m.dir, path.Join(m.dir, "public")}, Anchors: []string{"page-title", "content-area"},
		OlderID: func(heading markdown.Section, id string) bool {
			return mintlifyDropped.ReplaceAllString(id, "") == heading.Anchor
		},
		made: append([]string{"mcp", "skill.md", "login", "logout"}, m.menu.generated...),
	}
}

// importedFiles lets an image be named as an import is.
func importedFiles(g generator) func(from, name string) []string {
	return func(from, name string) []string {
		if path.IsAbs(name) {
			return nil
		}
		return append([]string{path.Join(path.Dir(from), name)}, g.includePaths(markdown.Include{From: from, Target: name})...)
	}
}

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

func (g *vitepress) linkRules() LinkRules {
	rules := LinkRules{Static: []string{path.Join(g.root(), "public"), g.root()}, Anchors: []string{"VPContent"}}
	templates, _ := g.tree.Files(g.root(), routeParameter.MatchString) // it was read for its pages
	if len(templates) > 0 {
		rules.routes = []string{g.root()}
	}
	return rules
}

func (g *starlight) linkRules() LinkRules {
	return LinkRules{
		Static: []string{g.public, g.dir}, Anchors: []string{"_top", "tab-", "footnote-label", "user-content-"}, Files: importedFiles(g),
		routes: []string{path.Join(g.sourceDir, "pages")}, open: g.hasPlugins,
	}
}

// nextRules are those of a Next.js application, of which the docs are a part.
func (g scripted) nextRules(route string) LinkRules {
	return LinkRules{
		Static: []string{g.resolve("public")}, within: []string{route},
		routes: []string{g.resolve("app"), g.resolve("src/app"), g.resolve("pages"), g.resolve("src/pages")},
	}
}

func (g *pageMDX) linkRules() LinkRules { return g.nextRules(g.route) }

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

func (h *hugo) linkRules() LinkRules {
	rules := LinkRules{FromRoot: true, ShowsFolders: true, Anchors: []string{"fn:", "fnref", "hl-"}}
	for _, dir := range append(h.config.Get("staticDir").Strings(), "static", "assets") {
		rules.Static = append(rules.Static, path.Join(h.home, dir))
	}
	for _, mount := range h.config.Get("module", "mounts").Items() {
		if target := mount.Get("target").String(); target == "static" || target == "assets" {
			rules.Static = append(rules.Static, folderSetting(h.home, mount.Get("source"), ""))
		} else if rest, ok := strings.CutPrefix(target, "static/"); ok {
			rules.made = append(rules.made, rest)
		}
	}
	for _, theme := range h.config.Get("theme").Strings() {
		rules.Static = append(rules.Static, path.Join(h.home, "themes", theme, "static"))
	}
	made := []string{"tags", "categories", "page"}
	for _, plural := range h.config.Get("taxonomies").Entries() {
		made = append(made, plural.String())
	}
	for _, mount := range h.mounts {
		rules.Static = append(rules.Static, mount.source)
		adapters, _ := h.tree.Files(mount.source, func(name string) bool { return path.Ext(name) == ".gotmpl" }) // a mount may be absent
		for _, adapter := range adapters {
			made = append(made, path.Join(mount.target, source.Rel(path.Dir(adapter), mount.source)))
		}
	}
	for _, start := range made {
		rules.made = append(rules.made, start)
		for language := range h.languages {
			rules.made = append(rules.made, path.Join(language, start))
		}
	}
	rules.OlderID = func(heading markdown.Section, id string) bool { return hugoSlug(heading.Heading) == id } // before smart dashes
	rules.Files = func(from, name string) []string {
		if path.IsAbs(name) {
			return nil
		}
		return []string{path.Join(path.Dir(from), name), path.Join(h.home, "assets", name)}
	}
	hooked := h.hasLinkHook()
	rules.LooksUp = func(from, name string) bool {
		return hooked || mentions(h.tree, from, `ref "`+name) || mentions(h.tree, from, "ref "+name) || mentions(h.tree, from, `path="`+name)
	}
	// A theme or a module may bring pages and files of its own.
	rules.open = h.config.Get("module", "imports").Exists()
	return rules
}

// hasLinkHook reports whether a template, and not the browser, resolves links.
func (h *hugo) hasLinkHook() bool {
	hook := h.config.Get("markup", "goldmark", "renderHooks", "link")
	if use := hook.Get("useEmbedded").String(); hook.Get("enableDefault").True() || use == "always" || use == "fallback" || len(h.languages) > 1 && use != "never" {
		return true
	}
	dirs := []string{h.home}
	for _, theme := range h.config.Get("theme").Strings() {
		dirs = append(dirs, path.Join(h.home, "themes", theme))
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return h.tree.Has(path.Join(dir, "layouts/_markup/render-link.html")) || h.tree.Has(path.Join(dir, "layouts/_default/_markup/render-link.html"))
	})
}
