// Package catalog is the part of the resource docs://catalog by which
// a server's pages are compared with a copy or a source.
package catalog

import (
	"cmp"
	"net/url"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// URI names the first stretch of the default editions.
const URI = "docs://catalog"

// A Stretch is some of the list of pages.
type Stretch struct {
	Pages []Page `json:"pages"`
	// Next is the URI that continues the list.
	Next string `json:"next,omitempty"`
	// Editions are all that is served, defaults first. Only URI itself has them.
	Editions []Edition `json:"editions,omitempty"`
}

// A Page is a listed page, or just the two hashes of an unlisted one.
type Page struct {
	URL       string `json:"url,omitempty"`
	Path      string `json:"path,omitempty"`
	Title     string `json:"title,omitempty"`
	URI       string `json:"uri,omitempty"`
	URISHA256 string `json:"uriSha256,omitempty"`
	SHA256    string `json:"sha256"`
}

// Listed describes a page that the docs list.
func Listed(page *snapshot.Page) Page {
	uri := snapshot.PageScheme + cmp.Or((&url.URL{Path: text.UnescapePath(page.Address)}).EscapedPath()[1:], "index")
	return Page{URL: page.URL, Path: page.Path, Title: page.Title, URI: uri, SHA256: page.SHA256()}
}

// Unlisted describes a page without giving away its address.
func Unlisted(page *snapshot.Page) Page {
	return Page{URISHA256: Listed(page).Key(), SHA256: page.SHA256()}
}

// Key is the same for a page, listed or not.
func (p Page) Key() string { return cmp.Or(p.URISHA256, text.SHA256(p.URI)) }

// An Edition is one version of a project, in one locale.
type Edition struct {
	Project        string `json:"project"`
	Version        string `json:"version"`
	Locale         string `json:"locale"`
	SourceRevision string `json:"sourceRevision,omitempty"`
	Dirty          bool   `json:"dirty"`
	// URI is that of its catalog, and UnlistedURI that of its unlisted pages, if it has any.
	URI         string `json:"uri"`
	UnlistedURI string `json:"unlistedUri,omitempty"`
}

// EditionOf leaves the URIs empty.
func EditionOf(e *snapshot.Edition) Edition {
	return Edition{Project: e.Project.Name, Version: e.Version.Name, Locale: e.Locale.Name, SourceRevision: e.Revision.Commit, Dirty: e.Revision.Dirty}
}
