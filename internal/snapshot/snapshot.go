// Package snapshot builds, links and hashes everything that is served.
package snapshot

import (
	"encoding/hex"
	"sync"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A Snapshot is a site's content at one moment. It is never changed.
type Snapshot struct {
	// BuildHash covers what is served, and no date, commit or location.
	BuildHash string
	Site      *site.Site
	Edition   *Edition
	Problems  []text.Problem
}

// An Edition is the pages of one version of a site.
type Edition struct {
	Version  string
	Revision source.Revision
	// Pages are in navigation order, and numbered so in Index.
	Pages      []*Page
	Navigation []*Node
	Index      *search.Index
	HasCode    bool

	addresses *addresses
	// loose finds pages by inexact names. Few requests need it.
	loose func() looseNames
}

// A Page is a document at its place in an edition.
type Page struct {
	*markdown.Document
	// Path is the source file, from the project's root.
	Path string
	// Address is the URL path, escaped.
	Address string
	// URL is the address, absolute where the site's origin is known.
	URL string
	// Group names the navigation groups that hold the page, outermost first.
	Group     string
	Stability string

	content *content
	number  int
}

// A Node is an entry of the navigation: a page, a group, or both.
type Node struct {
	Title string
	Page  *Page
	// Folder is the address that a group's pages start with, if they share one.
	Folder   string
	Children []*Node
}

// Number is the page's place in its edition's Pages.
func (p *Page) Number() int { return p.number }

// SHA256 is the hash of the page as it is served.
func (p *Page) SHA256() string { return hex.EncodeToString(p.content.served[:]) }

// SourceSHA256 is the hash of the source file's stored bytes.
func (p *Page) SourceSHA256() string { return hex.EncodeToString(p.content.file.SHA256[:]) }

// SectionID names a section across the whole site.
func (p *Page) SectionID(section int) string { return p.Address + "#" + p.Sections[section].Anchor }

// SourceURL returns the web address of a page's source at the edition's
// commit, or "" if there is none or the file has changed since.
func (e *Edition) SourceURL(p *Page) string {
	if e.Revision.Changed[p.Path] {
		return ""
	}
	return source.WebURL(e.Revision.Remote, e.Revision.Commit, p.Path)
}

func newEdition(version string, table *addresses) *Edition {
	e := &Edition{Version: version, addresses: table}
	e.loose = sync.OnceValue(e.indexLooseNames)
	return e
}
