package snapshot

import (
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// Entry judges an entry of the navigation. It needs a tree.
func (j *Judge) Entry(entry site.MenuEntry) Outcome {
	t := j.table
	switch {
	case entry.Address != "":
		name, _ := splitTarget(entry.Address)
		return j.address(t.site.Base + text.UnescapePath(name)).Outcome
	case entry.File == "":
		return Missing
	}
	files := []string{entry.File}
	if j.rules.Files != nil {
		files = j.rules.Files(entry.File, path.Base(entry.File))
	}
	if slices.ContainsFunc(files, func(file string) bool { return j.tree.Has(file) || j.isBuilt(file) }) {
		return Reached
	}
	return j.missing(t.site.Base+"/"+source.Rel(entry.File, t.site.Root), j.rules.MakesFiles).Outcome
}

// NearestEntry returns the page that an entry without one may mean, or nil.
func (j *Judge) NearestEntry(entry site.MenuEntry) *Page {
	key := entry.File
	if key == "" {
		key = j.table.site.Base + entry.Address
	}
	if len(j.table.pages) == 0 {
		return nil
	}
	home := j.table.pages[max(0, slices.IndexFunc(j.table.pages, func(p *Page) bool { return p.placement.Locale == j.table.site.Locales[0].Name }))]
	page, _ := j.nearestPage(home, looseRoute(key))
	return page
}

// Redirects returns the site's rules, with its pages' old addresses.
func (j *Judge) Redirects() []site.Redirect { return j.table.redirects }

// Redirect follows a rule to its end, and reports whether it has none. A rule
// whose target depends on the address asked for is not judged.
func (j *Judge) Redirect(rule site.Redirect) (d Destination, loops bool) {
	t := j.table
	if rule.ToFile != "" || strings.Contains(rule.To, "*") || strings.Contains(rule.To, "/:") {
		return Destination{}, false
	}
	seen := map[string]bool{t.site.BelowBase(rule.From): true}
	for target := rule.To; ; {
		name, _ := splitTarget(t.withoutOrigin(target))
		if !markdown.IsInternal(name) {
			return Destination{}, false
		}
		name = fromRoot(text.UnescapePath(name))
		below := t.site.BelowBase(name)
		if page := t.at(t.site.Base + name); page != nil {
			return Destination{Page: page}, false
		}
		next, redirects := t.redirect(below)
		switch {
		case t.at(name) != nil:
			return Destination{Page: t.at(name)}, false
		case !redirects && below == name && t.site.Base != "" && !j.rules.RedirectsOmitBase:
			return Destination{}, false // it may be above the base
		case !redirects:
			return j.address(t.site.Base + below), false
		case next == target && !seen[below] && len(seen) == 1 && site.Route(below) == site.Route(t.site.BelowBase(rule.From)):
			return Destination{}, false // it only settles a final slash or an extension
		case seen[below] || len(seen) > maxRedirects:
			return Destination{}, true
		}
		seen[below], target = true, next
	}
}
