package snapshot

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// PageScheme starts the URI of a page as an MCP resource.
const PageScheme = "docs://page/"

// looseNames finds pages whatever the letter case or Unicode form of a name.
type looseNames struct {
	byRoute map[string][]*Page // of addresses and of source paths
	bySlug  map[string][]*Page // the last part of a route
}

func looseRoute(name string) string { return site.Route(strings.ToLower(norm.NFC.String(name))) }

func (t *addresses) indexLooseNames() looseNames {
	names := looseNames{make(map[string][]*Page, 2*len(t.pages)), make(map[string][]*Page, len(t.pages))}
	for _, page := range t.pages {
		address, file := looseRoute(text.UnescapePath(page.Address)), looseRoute(page.Path)
		names.byRoute[address] = append(names.byRoute[address], page)
		if file != address {
			names.byRoute[file] = append(names.byRoute[file], page)
		}
		names.bySlug[path.Base(address)] = append(names.bySlug[path.Base(address)], page)
	}
	return names
}

// pathOf reduces any way of naming a place to a path, still escaped.
func pathOf(name string) string {
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if rest, ok := strings.CutPrefix(name, PageScheme); ok {
		return rest
	}
	if _, rest, ok := strings.Cut(name, "://"); ok && !strings.ContainsAny(name[:len(name)-len(rest)-3], "/#?") {
		return "/" + strings.TrimPrefix(rest[strings.IndexAny(rest+"/", "/#?"):], "/")
	}
	return strings.TrimPrefix(name, "./")
}

// A Match is what a name was found to mean.
type Match struct {
	Edition *Edition
	// Page is nil if the name redirects out of the docs.
	Page   *Page
	Anchor string
	// Redirected is set if the name is an old address.
	Redirected  bool
	RedirectsTo string
}

// Find returns what a name means in the editions where it is most exact, in
// their order. The name may be a URL, a URL path, a slug, a source path or an
// old address, with or without an extension and an anchor. A name that fits
// several pages of an edition means nothing there.
func Find(editions []*Edition, name string) (matches []Match) {
	whole := pathOf(name)
	written, suffix := splitTarget(whole)
	short, anchor := text.UnescapePath(written), anchorIn(suffix)
	for _, find := range []func(e *Edition) Match{
		func(e *Edition) Match { return Match{Page: e.addresses.byPath(whole)} },
		func(e *Edition) Match {
			if origin := e.Site().Origin; origin == "" || !strings.HasPrefix(strings.TrimSpace(name), origin+"/") {
				return Match{}
			}
			return Match{Page: e.addresses.at(short), Anchor: anchor}
		},
		func(e *Edition) Match {
			return Match{Page: e.addresses.byAddress(text.EscapePath(short)), Anchor: anchor}
		},
		func(e *Edition) Match { return Match{Page: e.addresses.exact(short), Anchor: anchor} },
		func(e *Edition) Match {
			if e.addresses.exact(short) != nil || !strings.HasPrefix(short, "/") && e.similar(short) != nil {
				return Match{} // a page, though a catch-all rule would take it
			}
			page, moved, outside := e.addresses.follow(fromRoot(short))
			return Match{Page: page, Anchor: cmp.Or(moved, anchor), Redirected: true, RedirectsTo: outside}
		},
		func(e *Edition) Match {
			if pages := e.similar(short); len(pages) == 1 {
				return Match{Page: pages[0], Anchor: anchor}
			}
			return Match{}
		},
	} {
		for _, e := range editions {
			if match := find(e); e.has(match.Page) || match.RedirectsTo != "" {
				match.Edition = e
				matches = append(matches, match)
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return matches
}

func (t *addresses) exact(name string) *Page {
	rooted := fromRoot(name)
	return cmp.Or(t.byPath(name), t.at(rooted), t.at(t.site.Base+rooted), t.byPath(rooted[1:]))
}

// similar returns the pages that a name fits in another letter case, or as a slug.
func (e *Edition) similar(name string) []*Page {
	t, key := e.addresses, looseRoute(name)
	names := t.loose()
	own := func(pages []*Page, fits func(*Page) bool) (kept []*Page) {
		for _, page := range pages {
			if e.has(page) && fits(page) {
				kept = append(kept, t.current(page))
			}
		}
		return kept
	}
	for _, key := range []string{key, looseRoute(t.site.Base + fromRoot(name))} {
		if pages := own(names.byRoute[key], e.has); pages != nil {
			return pages
		}
	}
	if strings.HasPrefix(name, "/") {
		return nil // an address is whole; only a slug may be the end of one
	}
	return own(names.bySlug[path.Base(key)], func(page *Page) bool { return strings.HasSuffix(looseRoute(text.UnescapePath(page.Address)), "/"+key) })
}

// Candidates returns up to n pages that a name which finds none could mean.
func (e *Edition) Candidates(name string, n int) []*Page {
	name, _ = splitTarget(pathOf(name))
	name = text.UnescapePath(name)
	names, key := e.addresses.loose(), looseRoute(name)
	var similar []*Page
	for _, slug := range text.Nearest(path.Base(key), maps.Keys(names.bySlug), n) {
		pages := slices.DeleteFunc(slices.Clone(names.bySlug[slug]), func(page *Page) bool { return !e.has(page) })
		shared := func(page *Page) int { return commonPrefix(looseRoute(page.Address), key) }
		slices.SortStableFunc(pages, func(a, b *Page) int { return shared(b) - shared(a) })
		similar = append(similar, pages[:min(n, len(pages))]...)
	}
	if e.Index != nil { // a State has none
		for _, hit := range e.Index.Search(search.Request{Query: strings.NewReplacer("/", " ", "-", " ").Replace(key), Limit: n}).Hits {
			similar = append(similar, e.Pages[hit.Page])
		}
	}
	var pages []*Page
	for _, page := range slices.Concat(e.similar(name), similar) {
		if page = e.addresses.current(page); len(pages) < n && e.Number(page) >= 0 && !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// Under says for each page whether it lies under a prefix of its address or
// source path, or returns nil if none does. With wholeNames, "/guide" leaves
// out "/guides".
func (e *Edition) Under(prefix string, wholeNames bool) []bool {
	prefix = text.UnescapePath(strings.TrimRight(pathOf(prefix), "*"))
	rooted := "/" + strings.Trim(prefix, "/")
	under, found := make([]bool, len(e.Pages)), false
	for _, form := range []func(*Page) (name, prefix string){
		func(p *Page) (string, string) { return text.UnescapePath(p.Address), trimFinalSlash(rooted) },
		func(p *Page) (string, string) { return p.placement.Address, rooted },
		func(p *Page) (string, string) { return p.Path, rooted[1:] },
	} {
		for i, page := range e.Pages {
			name, start := form(page)
			under[i] = len(name) >= len(start) && strings.EqualFold(name[:len(start)], start) &&
				(!wholeNames || len(name) == len(start) || name[len(start)] == '/')
			found = found || under[i]
		}
		if found {
			return under
		}
	}
	return nil
}

// Folders returns up to n folders that a prefix under which no page lies could mean.
func (e *Edition) Folders(prefix string, n int) []string {
	folders := map[string]bool{}
	for _, page := range e.Pages {
		for dir := path.Dir(strings.TrimSuffix(page.Address, "/")); len(dir) > 1 && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	if near := text.Nearest("/"+strings.Trim(pathOf(prefix), "/"), maps.Keys(folders), n); len(near) > 0 {
		return near
	}
	shallow := slices.Sorted(maps.Keys(folders))
	slices.SortStableFunc(shallow, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return shallow[:min(n, len(shallow))]
}
