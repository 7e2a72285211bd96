package snapshot

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// A Place is a file, its unescaped address, or both.
type Place struct{ File, Address string }

// A Bearing is where a link leads, and by which way. A link that an edit
// leaves with only the other way may be taken by a Judge, yet fail in the site.
type Bearing struct {
	Destination
	// Place is that of the page or file. For what Docent cannot look at, it
	// is the path or address that a relative link spells.
	Place
	// ByFile is set if the link is the file's path, from its own file or a root,
	// and ByAddress if a browser gets there.
	ByFile, ByAddress bool
}

// Sources returns all the Markdown files of the site: pages, partials and drafts.
func (j *Judge) Sources() []string {
	return append(slices.Sorted(maps.Keys(j.table.paths)), slices.Sorted(maps.Keys(j.table.unplaced))...)
}

// Page returns the page of a file, or nil.
func (j *Judge) Page(file string) *Page { return j.table.byPath(file) }

// Standpoint returns a file's page or, for one that is not served, a page
// without text from which its links can be followed.
func (j *Judge) Standpoint(file string) *Page {
	if page := j.table.byPath(file); page != nil {
		return page
	}
	page := &Page{Path: file, placement: j.table.unplaced[file]}
	if address := page.placement.Address; address != "" {
		page.Address = text.EscapePath(j.table.site.Base + fromRoot(address))
	}
	return page
}

// Withholds reports whether a file is kept from readers, even through an include.
func (j *Judge) Withholds(file string) bool { return j.table.withholds(file) }

// Place returns where a page is.
func (p *Page) Place() Place { return Place{p.Path, text.UnescapePath(p.Address)} }

// Bearing follows a link as Follow does, or a URL within the site.
func (j *Judge) Bearing(page *Page, from, target string) (b Bearing) {
	t := j.table
	name, suffix := splitTarget(strings.TrimSpace(target))
	name = text.UnescapePath(name)
	address := ""
	switch rest, own := strings.CutPrefix(name, t.site.Origin); {
	case markdown.IsInternal(target):
		b.Destination = j.Follow(page, from, target)
	case own && t.site.Origin != "" && strings.HasPrefix(rest+"/", t.site.Base+"/"):
		address = cmp.Or(rest, "/")
		b.Destination, name = j.address(address), address
		b.Anchor = cmp.Or(b.Anchor, anchorIn(suffix))
	default:
		return b
	}
	relative := name != "" && name[0] != '/'
	literal := path.Join(path.Dir(cmp.Or(from, page.Path)), name)
	browsed := name != "" && (!relative || !j.rules.Repository && (!markdown.IsFileName(name) || j.rules.ServesMarkdown))
	if browsed && address == "" {
		address, _ = j.addressFor(surroundings{j.tree, t, page}, name)
	}
	switch file := b.Destination.File; {
	case b.Page != nil:
		b.Place, b.ByAddress = b.Page.Place(), browsed && t.at(address) == b.Page
	case markdown.IsFileName(file):
		b.Place, b.ByAddress = j.Standpoint(file).Place(), browsed && t.unserved[site.Route(address)] == file
	case file != "":
		if b.Place.File, b.ByAddress = file, browsed && slices.Contains(j.staticFiles(address), file); b.ByAddress {
			b.Address = address
		}
	case !relative || !strings.ContainsAny(name, "./") || isPlaceholder(name):
	case browsed && page.Address != "" && !site.IsMedia(name):
		// Unlike address, this may lie above the root: the site may be published in a folder.
		b.Address, b.ByAddress = "/"+path.Join(page.AddressFolder(), name), true
	default:
		b.Place.File = literal
	}
	if file := site.Route(b.Place.File); b.Place.File != "" && name != "" {
		b.ByFile = relative && site.Route(literal) == file || !relative && strings.HasSuffix("/"+file, "/"+site.Route(name))
	}
	return b
}
