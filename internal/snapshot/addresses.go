package snapshot

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// addresses says where each page of an edition is. It is complete before any
// page is parsed, because their links are resolved against it.
type addresses struct {
	site      *site.Site
	pages     []*Page // in file order
	byPath    map[string]*Page
	byAddress map[string]*Page // escaped, as in Page
	byRoute   map[string]*Page // see route
}

func placePages(s *site.Site, contents []*content) (*addresses, []text.Problem) {
	n := len(contents)
	t := &addresses{site: s, byPath: make(map[string]*Page, n), byAddress: make(map[string]*Page, n), byRoute: make(map[string]*Page, n)}
	var problems []text.Problem
	for _, c := range contents {
		if c.withheld {
			continue
		}
		address := s.Address(c.file.Path)
		for other := t.byAddress[escapePath(address)]; other != nil; other = t.byAddress[escapePath(address)] {
			address += path.Ext(c.file.Path)
			problems = append(problems, text.Problem{Path: c.file.Path, Message: fmt.Sprintf(
				"%s has the same address, so this page is served at %s; rename one of them", other.Path, address)})
		}
		page := &Page{Path: c.file.Path, Address: escapePath(address), content: c}
		page.URL = s.Origin + page.Address
		t.pages, t.byPath[page.Path], t.byAddress[page.Address] = append(t.pages, page), page, page
		// Of a folder's index and readme, the index stands for it.
		if key := route(address); t.byRoute[key] == nil || strings.HasSuffix(address, "/index") {
			t.byRoute[key] = page
		}
	}
	return t, problems
}

func (t *addresses) equal(other *addresses) bool {
	return slices.EqualFunc(t.pages, other.pages, func(a, b *Page) bool { return a.Path == b.Path && a.URL == b.URL })
}

// at returns the page at an unescaped URL path, in any of the forms that a
// web server would take for it.
func (t *addresses) at(address string) *Page {
	if page := t.byAddress[escapePath(address)]; page != nil {
		return page
	}
	if page := t.byAddress[escapePath(trimPageExtension(strings.TrimSuffix(address, "/")))]; page != nil && !strings.HasSuffix(address, "/") {
		return page
	}
	return t.byRoute[route(address)]
}

// route reduces the spellings of one address, such as "/a/", "/a.html" and
// "/a/index.md", to one.
func route(address string) string {
	address = trimPageExtension(strings.Trim(address, "/"))
	if dir, name := path.Split(address); site.IsIndex(name) {
		return strings.TrimSuffix(dir, "/")
	}
	return address
}

func trimPageExtension(address string) string {
	if extension := path.Ext(address); site.IsMarkdown(address) || strings.EqualFold(extension, ".html") || strings.EqualFold(extension, ".htm") {
		return strings.TrimSuffix(address, extension)
	}
	return address
}

const needsEscape = " %#?()<>\"'\\\t\n\r"

// escapePath escapes what would end a URL path or a Markdown link. Other
// scripts stay readable, as they do in a browser's address bar.
func escapePath(address string) string {
	if !strings.ContainsAny(address, needsEscape) {
		return address
	}
	var escaped strings.Builder
	for _, c := range []byte(address) {
		if strings.IndexByte(needsEscape, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// unescapePath leaves a path with a stray percent sign as it is.
func unescapePath(address string) string {
	if unescaped, err := url.PathUnescape(address); err == nil {
		return unescaped
	}
	return address
}
