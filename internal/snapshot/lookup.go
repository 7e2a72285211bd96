package snapshot

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/text"
)

// PageScheme starts the URI of a page as an MCP resource.
const PageScheme = "docs://page/"

// looseNames finds pages whatever the letter case or Unicode form of a name.
type looseNames struct {
	byRoute map[string][]*Page // of addresses and of source paths
	bySlug  map[string][]*Page // the last part of a route
}

func looseRoute(name string) string { return route(strings.ToLower(norm.NFC.String(name))) }

func (e *Edition) indexLooseNames() looseNames {
	names := looseNames{make(map[string][]*Page, 2*len(e.Pages)), make(map[string][]*Page, len(e.Pages))}
	for _, page := range e.Pages {
		address, file := looseRoute(unescapePath(page.Address)), looseRoute(page.Path)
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

// Find returns the page that a name means, and the anchor that follows it.
// The name may be a URL, a URL path, a slug or a source path, with or without
// an extension. A name that fits several pages finds none.
func (e *Edition) Find(name string) (page *Page, anchor string) {
	name = pathOf(name)
	if page := e.addresses.byPath[name]; page != nil && e.addresses.byAddress[name] == nil {
		return page, ""
	}
	name, anchor, _ = strings.Cut(name, "#")
	name, _, _ = strings.Cut(name, "?")
	if matches := e.matching(unescapePath(name)); len(matches) == 1 {
		page = matches[0]
	}
	return page, unescapePath(anchor)
}

func (e *Edition) matching(name string) []*Page {
	t := e.addresses
	if page := t.byPath[name]; page != nil {
		return []*Page{page}
	}
	rooted := "/" + strings.TrimPrefix(name, "/")
	for _, page := range []*Page{t.at(rooted), t.at(t.site.Base + rooted), t.byPath[rooted[1:]]} {
		if page != nil {
			return []*Page{page}
		}
	}
	names, key := e.loose(), looseRoute(name)
	for _, key := range []string{key, looseRoute(t.site.Base + rooted)} {
		if pages := names.byRoute[key]; len(pages) > 0 {
			return pages
		}
	}
	if rooted == name {
		return nil // an address is whole; only a slug may be the end of one
	}
	return slices.DeleteFunc(slices.Clone(names.bySlug[path.Base(key)]), func(page *Page) bool {
		return !strings.HasSuffix(looseRoute(unescapePath(page.Address)), "/"+key)
	})
}

// Candidates returns up to n pages that a name which finds none could mean.
func (e *Edition) Candidates(name string, n int) []*Page {
	name, _ = splitTarget(pathOf(name))
	name = unescapePath(name)
	names, key := e.loose(), looseRoute(name)
	var similar []*Page
	for _, slug := range text.Nearest(path.Base(key), maps.Keys(names.bySlug), n) {
		pages := slices.Clone(names.bySlug[slug])
		shared := func(page *Page) int { return commonPrefix(looseRoute(page.Address), key) }
		slices.SortStableFunc(pages, func(a, b *Page) int { return shared(b) - shared(a) })
		similar = append(similar, pages[:min(n, len(pages))]...)
	}
	for _, hit := range e.Index.Search(search.Request{Query: strings.NewReplacer("/", " ", "-", " ").Replace(key), Limit: n}).Hits {
		similar = append(similar, e.Pages[hit.Page])
	}
	var pages []*Page
	for _, page := range slices.Concat(e.matching(name), similar) {
		if len(pages) < n && !slices.Contains(pages, page) {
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
// source path. A prefix that names a folder means only that folder: "/guide"
// leaves out "/guides". It returns nil if no page does.
func (e *Edition) Under(prefix string) []bool {
	prefix = unescapePath(strings.TrimRight(pathOf(prefix), "*"))
	rooted := "/" + strings.Trim(prefix, "/")
	forms := []func(*Page) (name, prefix string){
		func(p *Page) (string, string) { return unescapePath(p.Address), strings.TrimSuffix(rooted, "/") },
		func(p *Page) (string, string) { return unescapePath(p.Address[len(e.addresses.site.Base):]), rooted },
		func(p *Page) (string, string) { return p.Path, rooted[1:] },
	}
	under, found := make([]bool, len(e.Pages)), false
	for _, wholeNames := range []bool{true, false} {
		for _, form := range forms {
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
