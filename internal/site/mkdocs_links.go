package site

import (
	"cmp"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
)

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
	rules.KeepsRooted = rules.LooksUp == nil && !m.mayServeRooted()
	return rules
}

// mayServeRooted reports whether anything may make a link such as "/a/b.md" work.
func (m *mkdocs) mayServeRooted() bool {
	validation := m.config.Get("validation")
	return firstSetting(validation.Get("links", "absolute_links"), validation.Get("absolute_links")).String() == "relative_to_docs" ||
		firstSetting(m.config.Get("hooks"), m.plugins["abs-to-rel"], m.plugins["llmstxt"]).Exists()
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
