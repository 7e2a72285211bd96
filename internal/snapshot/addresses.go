package snapshot

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// addresses says where each page of a site is, in all its versions and
// locales. It is complete before any page is parsed, because their links are
// resolved against it.
type addresses struct {
	*siteLayout
	pages []*Page // in file order
	// Only a State keeps the contents of all the site's files, in order, and the places of the composite ones.
	contents   []*content
	composites []int
}

// A siteLayout is what an edit to a page's text leaves as it is, so that tables can
// share it. Its pages are those of the first table; see current.
type siteLayout struct {
	site           *site.Site
	files          []int // by a page's serial: its place among the site's files
	paths          map[string]*Page
	escaped        map[string]*Page // by address, as in Page
	routes         map[string]*Page // see route
	excluded       map[string]bool
	withheldRoutes map[string]bool // of the excluded files; see routeDigest
	partials       map[string]bool
	unserved       map[string]string         // files that are no pages, by the route that they would have
	unplaced       map[string]site.Placement // of the same files, by path
	redirects      []site.Redirect
	attachments    []*Attachment     // by kind, group and name
	references     map[string]string // the Markdown that OpenAPI documents give pages, by path
	// loose finds pages by inexact names, and index by like ones. Few requests need them.
	loose func() looseNames
	index func() pageIndex
	// patterns are the segments that each of redirects matches.
	patterns func() [][]string
	rules    *site.LinkRules // only a State keeps them
}

// newAddresses returns an empty table with room for n pages.
func newAddresses(s *site.Site, n int) *addresses {
	t := &addresses{siteLayout: &siteLayout{
		site: s, excluded: map[string]bool{}, withheldRoutes: map[string]bool{}, unserved: map[string]string{}, partials: map[string]bool{},
		unplaced: map[string]site.Placement{}, paths: make(map[string]*Page, n), escaped: make(map[string]*Page, n), routes: make(map[string]*Page, n),
	}}
	t.loose, t.index = sync.OnceValue(t.indexLooseNames), sync.OnceValue(t.indexPages)
	t.patterns = sync.OnceValue(t.splitRedirects)
	return t
}

// current returns this table's own page for one of its layout's, or nil for nil.
func (t *addresses) current(page *Page) *Page {
	if page == nil {
		return nil
	}
	return t.pages[page.serial]
}

func (t *addresses) byPath(name string) *Page       { return t.current(t.paths[name]) }
func (t *addresses) byAddress(escaped string) *Page { return t.current(t.escaped[escaped]) }
func (t *addresses) byRoute(key string) *Page       { return t.current(t.routes[key]) }

func placePages(s *site.Site, contents []*content) (t *addresses, problems []text.Problem) {
	t = newAddresses(s, len(contents))
	files := make([]*markdown.File, len(contents))
	for i, c := range contents {
		files[i] = &c.file
	}
	placements := s.Place(files)
	for i, placement := range placements {
		if placement.State == site.Excluded {
			t.excluded[files[i].Path] = true
			if placement.Address != "" {
				t.withheldRoutes[routeDigest(path.Join(s.Base, placement.Address))] = true
			}
		}
	}
	for i, placement := range placements {
		name, target := files[i].Path, contents[i].input.Target()
		if placement.ReplacedBy != "" {
			problems = append(problems, text.Problem{Path: name, Kind: text.KindAddresses,
				Message: placement.ReplacedBy + " has the same address, so this page is not served; rename one of them"})
		}
		if placement.State >= site.Partial || contents[i].unreadable || target != name && t.withholds(target) {
			t.partials[name], t.unplaced[name] = placement.State == site.Partial, placement
			if placement.Address != "" {
				t.unserved[site.Route(path.Join(s.Base, placement.Address))] = name
			}
			continue
		}
		address := s.Base + fromRoot(placement.Address)
		for other := t.byAddress(text.EscapePath(address)); other != nil; other = t.byAddress(text.EscapePath(address)) {
			if strings.HasSuffix(address, "/") {
				address += path.Base(name)
			} else {
				address += path.Ext(name)
			}
			problems = append(problems, text.Problem{Path: name, Kind: text.KindAddresses, Message: fmt.Sprintf(
				"%s has the same address, so this page is served at %s; rename one of them", other.Path, address)})
		}
		t.add(&Page{Path: name, Address: text.EscapePath(address), placement: placement, content: contents[i]}, address)
		t.files = append(t.files, i)
	}
	assignKeys(t.pages)
	t.redirects = redirectsOf(s, t.pages)
	return t, problems
}

func (t *addresses) add(page *Page, address string) {
	page.serial, page.URL, page.Key = len(t.pages), t.site.Origin+page.Address, page.Address
	t.pages, t.paths[page.Path], t.escaped[page.Address] = append(t.pages, page), page, page
	// Of a folder's index and readme, the index stands for it.
	if key := site.Route(address); t.routes[key] == nil || strings.HasSuffix(address, "/index") {
		t.routes[key] = page
	}
}

// withholds reports whether even an include must not reach a file.
func (t *addresses) withholds(name string) bool {
	return name != "" && (t.excluded[name] || t.site.Excludes(name))
}

// at returns the page at an unescaped URL path, in any of the forms that a
// web server would take for it.
func (t *addresses) at(address string) *Page {
	if page := t.byAddress(text.EscapePath(address)); page != nil {
		return page
	}
	if page := t.byAddress(text.EscapePath(site.TrimPageExtension(strings.TrimSuffix(address, "/")))); page != nil && !strings.HasSuffix(address, "/") {
		return page
	}
	return t.byRoute(site.Route(address))
}

func trimFinalSlash(address string) string { return strings.TrimSuffix(address, "/") }

// fromRoot starts a path with a slash, whether or not it has one.
func fromRoot(name string) string { return "/" + strings.TrimPrefix(name, "/") }
