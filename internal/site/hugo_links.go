package site

import (
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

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
