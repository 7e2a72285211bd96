package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

const maxRedirects = 10

// follow returns where a site's redirects send an unescaped address: a page
// and an anchor, or else the URL at which they leave the docs. Both are empty
// if no redirect applies, they loop, or they end at a page that is withheld.
func (t *addresses) follow(address string) (page *Page, anchor, outside string) {
	for hops := range maxRedirects {
		target, ok := t.redirect(t.site.BelowBase(address))
		if !ok && (hops == 0 || t.withheldRoutes[routeDigest(address)]) {
			return t.untranslated(address), "", ""
		}
		if !ok {
			return nil, "", t.site.Origin + text.EscapePath(address)
		}
		if target == withheldTarget {
			return nil, "", ""
		}
		if target = t.withoutOrigin(target); !markdown.IsInternal(target) {
			return nil, "", target
		}
		name, suffix := splitTarget(target)
		if _, fragment, ok := strings.Cut(suffix, "#"); ok {
			anchor = text.UnescapePath(fragment)
		}
		address = t.site.Base + t.site.BelowBase(fromRoot(text.UnescapePath(name)))
		if page = t.at(address); page == nil {
			page = t.at(t.site.Base + fromRoot(text.UnescapePath(name)))
		}
		if page != nil {
			return page, anchor, ""
		}
	}
	return nil, "", ""
}

// withoutOrigin makes a path of a URL within the site.
func (t *addresses) withoutOrigin(target string) string {
	if strings.HasPrefix(target, t.site.Origin+t.site.Base+"/") {
		return target[len(t.site.Origin):]
	}
	return target
}

// untranslated returns the default locale's page for an address in a locale
// that lacks it, which is what sites show there.
func (t *addresses) untranslated(address string) *Page {
	locale, rest, _ := strings.Cut(strings.TrimPrefix(t.site.BelowBase(address), "/"), "/")
	if !slices.ContainsFunc(t.site.Locales[1:], func(v site.Variant) bool { return strings.EqualFold(v.Name, locale) }) {
		return nil
	}
	home := t.site.Locales[0].Name
	if page := cmp.Or(t.at(t.site.Base+"/"+rest), t.at(t.site.Base+"/"+strings.ToLower(home)+"/"+rest)); page != nil && page.placement.Locale == home {
		return page
	}
	return nil
}

func (t *addresses) splitRedirects() (patterns [][]string) {
	for _, r := range t.redirects {
		patterns = append(patterns, strings.Split(site.Route(t.site.BelowBase(text.UnescapePath(r.From))), "/"))
	}
	return patterns
}

// redirect applies the first rule that matches an address below the base.
func (t *addresses) redirect(address string) (target string, ok bool) {
	asked, patterns := strings.Split(site.Route(address), "/"), t.patterns()
	for i, r := range t.redirects {
		if to := t.byPath(r.ToFile); to != nil {
			r.To = to.Address + r.To
		} else if r.ToFile != "" {
			continue
		}
		if target, ok := rewrite(r.To, patterns[i], asked); ok {
			return target, true
		}
	}
	return "", false
}

// rewrite fills in a target if the segments of an address fit a pattern's.
func rewrite(target string, pattern, address []string) (string, bool) {
	var replacements []string
	for i, part := range pattern {
		if stem, open := strings.CutSuffix(part, "*"); open && i == len(pattern)-1 {
			rest := strings.Join(address[min(i, len(address)):], "/")
			if strings.HasPrefix(stem, ":") {
				replacements = append(replacements, part, text.EscapePath(rest), stem, text.EscapePath(rest))
			} else if rest, open = strings.CutPrefix(rest, stem); !open {
				return "", false
			}
			return strings.NewReplacer(append(replacements, ":splat", text.EscapePath(rest), "*", text.EscapePath(rest))...).Replace(target), true
		}
		switch {
		case i == len(address):
			return "", false
		case len(part) > 1 && part[0] == ':':
			replacements = append(replacements, part, text.EscapePath(address[i]))
		case part != address[i]:
			return "", false
		}
	}
	if len(pattern) != len(address) {
		return "", false
	}
	return strings.NewReplacer(replacements...).Replace(target), true
}

// redirectsOf returns a site's rules with its pages' old addresses first.
func redirectsOf(s *site.Site, pages []*Page) (all []site.Redirect) {
	for _, page := range pages {
		for _, alias := range page.placement.Aliases {
			all = append(all, site.Redirect{From: alias, To: page.Address})
		}
	}
	return append(all, s.Redirects...)
}
