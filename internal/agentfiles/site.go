// Package agentfiles derives from a snapshot what is read without MCP: llms.txt,
// sitemaps, a manifest, and each page as Markdown. It also writes them to a folder.
package agentfiles

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// The files that every site has.
const (
	IndexPath            = "/llms.txt"
	FullPath             = "/llms-full.txt"
	OutlinePath          = snapshot.OutlinePath
	WellKnownOutlinePath = "/.well-known" + OutlinePath
	SitemapPath          = "/sitemap.xml"
	RobotsPath           = "/robots.txt"
	ManifestPath         = "/docs-manifest.json"
)

// Options say where a Site is served.
type Options struct {
	// Link turns an escaped route into its address.
	Link func(route string) string
	// Files are the routes of the agent files that are offered.
	Files []string
	// Taken reports whether a path is that of a route other than a page's.
	Taken func(path string) bool
}

// A Site is the files of one snapshot. Each is made when it is first asked for.
type Site struct {
	Snapshot *snapshot.Snapshot
	options  Options
	// families give a file, and then the parts that it links to, by its path.
	families map[string]func() []*File
	shelves  []*shelf
}

// New prepares the files of a snapshot.
func New(snap *snapshot.Snapshot, options Options) *Site {
	s := &Site{Snapshot: snap, options: options, shelves: shelvesOf(snap)}
	s.families = map[string]func() []*File{}
	one := func(path string, build func() *File) {
		s.families[path] = sync.OnceValue(func() []*File { return []*File{build()} })
	}
	for _, shelf := range s.shelves {
		s.families[shelf.folder+IndexPath] = sync.OnceValue(func() []*File { return s.index(shelf) })
		one(shelf.folder+FullPath, func() *File { return s.full(shelf) })
	}
	s.families[SitemapPath] = sync.OnceValue(func() []*File { return s.sitemaps(maxSitemapURLs, maxSitemapBytes) })
	outline := sync.OnceValue(s.outline)
	for _, path := range []string{OutlinePath, WellKnownOutlinePath} {
		one(path, func() *File { return FileOf(path, MarkdownType, outline()) })
	}
	s.families[SkillsPath] = sync.OnceValue(s.skills)
	one(RobotsPath, s.robots)
	one(ManifestPath, s.manifest)
	return s
}

// File returns the agent file at an unescaped path, or nil. Pages are not among them.
func (s *Site) File(name string) *File {
	head := name
	switch dir, base := path.Split(name); {
	case dir == "/" && strings.HasPrefix(base, sitemapPart):
		head = SitemapPath
	case strings.HasPrefix(dir, skillsFolder):
		head = SkillsPath
	case dir == shelfFolder && strings.HasPrefix(base, indexPart):
		head = IndexPath
	case strings.HasPrefix(dir, shelfFolder) && strings.HasPrefix(base, indexPart):
		head = path.Join(dir, IndexPath)
	}
	if family := s.families[head]; family != nil {
		if i := slices.IndexFunc(family(), func(f *File) bool { return f.Path == name }); i >= 0 {
			return family()[i]
		}
	}
	return nil
}

// Markdown returns a page as it is at its .md route.
func (s *Site) Markdown(e *snapshot.Edition, page *snapshot.Page) *File {
	d := newDraft(text.UnescapePath(s.Snapshot.MarkdownPath(e, page)), MarkdownType)
	d.text("> For the index of these docs, see [llms.txt](" + s.Link(IndexPath) + ").\n")
	d.page(page)
	d.file.unlisted = e.Number(page) < 0
	return d.done()
}

// exported returns every file that the manifest lists, in the order of their paths.
func (s *Site) exported() (files []*File) {
	for _, route := range s.options.Files {
		if route != ManifestPath {
			files = append(files, s.families[route]()...)
		}
	}
	for _, shelf := range s.shelves[1:] {
		files = slices.Concat(files, s.families[shelf.folder+IndexPath](), s.families[shelf.folder+FullPath]())
	}
	seen := map[*snapshot.Page]bool{}
	for _, e := range s.Snapshot.Editions {
		for _, page := range slices.Concat(e.Pages, e.Unlisted) {
			if !seen[page] {
				seen[page], files = true, append(files, s.Markdown(e, page))
			}
		}
	}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// Link gives the address of a route that is escaped as a page's is, in ASCII.
func (s *Site) Link(route string) string {
	escaped := (&url.URL{Path: text.UnescapePath(route)}).EscapedPath()
	return s.options.Link(escaped)
}

// MarkdownURL is the address of a page's .md route.
func (s *Site) MarkdownURL(e *snapshot.Edition, page *snapshot.Page) string {
	return s.Link(s.Snapshot.MarkdownPath(e, page))
}

// PageURL is where people read a page: at its address or, if something else answers there, at its .md route.
func (s *Site) PageURL(e *snapshot.Edition, page *snapshot.Page) string {
	route := s.Snapshot.WebPath(e, page)
	for _, route := range []string{strings.TrimSuffix(route, "index"), route} {
		asked := text.UnescapePath(route)
		trimmed := strings.TrimSuffix(asked, "/")
		if owner, _ := s.Snapshot.At(asked); owner.Page == page && !s.options.Taken(asked) && (asked == "/" || trimmed != "/" && path.Clean(trimmed) == trimmed) {
			return s.Link(route)
		}
	}
	return s.MarkdownURL(e, page)
}

// WithAnchor adds a fragment, if there is one, to an address.
func WithAnchor(address, anchor string) string {
	return address + (&url.URL{Fragment: anchor}).String()
}
