package snapshot

import (
	"io/fs"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// surroundings is the site as one page sees it.
type surroundings struct {
	table *addresses
	page  *Page
}

func (s surroundings) DefaultTitle() string { return s.table.site.DefaultTitle(s.page.Path) }

func (s surroundings) Variable(string) (string, bool) { return "", false }

func (s surroundings) Include(markdown.Include) (string, []byte, error) {
	return "", nil, fs.ErrNotExist
}

// Resolve turns a link to a page into that page's URL, and any other link
// into the content root into the address that the file would have.
func (s surroundings) Resolve(target, _ string) string {
	name, suffix := splitTarget(target)
	if name == "" {
		return s.page.URL + suffix
	}
	site := s.table.site
	name = unescapePath(name)
	rooted := name[0] == '/'
	file := path.Join(path.Dir(s.page.Path), name)
	if rooted {
		if page := s.table.at(name); page != nil {
			return page.URL + suffix
		}
		if page := s.table.byPath[name[1:]]; page != nil {
			return page.URL + suffix
		}
		file = path.Join(site.Root, name)
	}
	if page := s.table.byPath[file]; page != nil {
		return page.URL + suffix
	}
	if strings.HasPrefix(file+"/", "../") || !source.Within(file, site.Root) {
		return target
	}
	address := site.Base + strings.TrimSuffix("/"+source.Rel(file, site.Root), "/.")
	if page := s.table.at(address); page != nil {
		return page.URL + suffix
	}
	if rooted {
		return site.Origin + target
	}
	return site.Origin + escapePath(address) + suffix
}

// splitTarget parts a link's path from its query and fragment.
func splitTarget(target string) (name, suffix string) {
	if n := strings.IndexAny(target, "?#"); n >= 0 {
		return target[:n], target[n:]
	}
	return target, ""
}

// agreesWith reports whether a document's links would be resolved as they were.
func (s surroundings) agreesWith(doc *markdown.Document) bool {
	for _, link := range doc.Links {
		if markdown.ServedTarget(s.Resolve(link.Written, link.From)) != link.Target.In(doc.Text) {
			return false
		}
	}
	return true
}

// countInbound returns, for each page, how many others link to it.
func (e *Edition) countInbound() []int {
	counts := make([]int, len(e.Pages))
	lastFrom := make([]*Page, len(e.Pages))
	for _, from := range e.Pages {
		for _, link := range from.Links {
			address, _ := splitTarget(strings.TrimPrefix(link.Target.In(from.Text), e.addresses.site.Origin))
			if to := e.addresses.byAddress[address]; to != nil && to != from && lastFrom[to.number] != from {
				lastFrom[to.number] = from
				counts[to.number]++
			}
		}
	}
	return counts
}
