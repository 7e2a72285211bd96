package snapshot

import (
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// A Page is a document at its place in a site.
type Page struct {
	*markdown.Document
	// Path is the source file, from the project's root.
	Path string
	// Address is the URL path, escaped.
	Address string
	// URL is the address, absolute where the site's origin is known.
	URL string
	// Key is the same for a page in each version: its address less the version.
	Key       string
	Stability string
	// Changed is the day of the page's last change, as 2006-01-02, if it is known.
	Changed string

	placement site.Placement
	content   *content
	serial    int // its place in its address table
}

// SHA256 is the hash of the page as it is served.
func (p *Page) SHA256() string { return hex.EncodeToString(p.content.served[:]) }

// SourceSHA256 is the hash of the source file's stored bytes.
func (p *Page) SourceSHA256() string { return hex.EncodeToString(p.content.file.SHA256[:]) }

// SectionID names a section across the whole site.
func (p *Page) SectionID(section int) string { return p.Address + "#" + p.Sections[section].Anchor }

// IsVersioned reports whether the page belongs to just one of its site's versions.
func (p *Page) IsVersioned() bool { return p.placement.Version != "" }

// DeclaredDescription is the description that the front matter gives, if any.
func (p *Page) DeclaredDescription() string { return p.content.declaredDescription }

// AddressFolder returns the folder of the page's address, without the first slash.
func (p *Page) AddressFolder() string {
	dir, _ := path.Split(text.UnescapePath(p.Address))
	return path.Join(".", dir)
}

// Documents returns the texts whose links a page answers for: the one that is
// served and, if that is an agent file, the one that people read.
func (p *Page) Documents() []*markdown.Document {
	return slices.DeleteFunc([]*markdown.Document{p.Document, p.content.replaced}, func(d *markdown.Document) bool { return d == nil })
}

// Included returns the files that a page's text asked for, whether or not it got them.
func (p *Page) Included() (files []string) {
	for _, in := range p.content.includes {
		files = append(files, in.Path)
	}
	return files
}

// IsVerbatim reports whether Text has all that the source says, less its comments and with its links resolved.
func (p *Page) IsVerbatim() bool {
	c := p.content
	return c.style.dialect.Syntax == 0 && c.replaced == nil && !c.file.Meta.Exists() && !strings.EqualFold(path.Ext(p.Path), ".mdx")
}

// Locale is the name of the page's locale.
func (p *Page) Locale() string { return p.placement.Locale }
