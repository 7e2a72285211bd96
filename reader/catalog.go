package reader

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// CatalogURI names the resource whose text is a [Catalog].
const CatalogURI = "docs://catalog"

const catalogPages = 500

// A Catalog is one stretch of the list of pages, with their hashes.
type Catalog struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitempty"`
	Total       int           `json:"total"`
	Pages       []CatalogPage `json:"pages"`
	NextCursor  *string       `json:"nextCursor"`
	// Next is the URI that continues the list.
	Next        string       `json:"next,omitempty"`
	OtherScopes []otherScope `json:"otherScopes"`
	// Editions are all that is served, defaults first. Only CatalogURI itself has them.
	Editions []CatalogEdition `json:"editions,omitempty"`
	// Examples are in the first stretch.
	Examples []ExampleSummary `json:"examples,omitempty"`
	stamped
}

// A CatalogPage is a listed page, or just the two hashes of an unlisted one.
type CatalogPage struct {
	URL       string `json:"url,omitempty"`
	Path      string `json:"path,omitempty"`
	Title     string `json:"title,omitempty"`
	URI       string `json:"uri,omitempty"`
	URISHA256 string `json:"uriSha256,omitempty"`
	SHA256    string `json:"sha256"`
}

// A CatalogEdition is one version of a project, in one locale.
type CatalogEdition struct {
	Project        string `json:"project"`
	Version        string `json:"version"`
	Locale         string `json:"locale"`
	SourceRevision string `json:"sourceRevision,omitempty"`
	Dirty          bool   `json:"dirty"`
	// URI is that of its catalog, and UnlistedURI that of its unlisted pages, if it has any.
	URI         string `json:"uri"`
	UnlistedURI string `json:"unlistedUri,omitempty"`
}

// PageURI returns the resource of the page at a URL path.
func PageURI(address string) string {
	return snapshot.PageScheme + cmp.Or((&url.URL{Path: text.UnescapePath(address)}).EscapedPath()[1:], "index")
}

// HashURI gives what stands for an unlisted page's URI in a catalog.
func HashURI(uri string) string { return text.SHA256(uri) }

func (v view) catalog(uri string) (string, Provenance, error) {
	_, rawQuery, _ := strings.Cut(uri, "?")
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return "", Provenance{}, mcpserver.Invalid("Use a URI that "+CatalogURI+" gives.", "The URI's query is malformed.")
	}
	if v, err = v.selected(scope{pins: pins{Project: query.Get("project"), Version: query.Get("version"), Locale: query.Get("locale")}}); err != nil {
		return "", Provenance{}, err
	}
	c := Catalog{Name: v.snapshot.Name, Description: v.snapshot.Description, Pages: []CatalogPage{}, OtherScopes: []otherScope{}}
	fill := v.catalogListed
	if query.Get("unlisted") == "true" {
		fill = v.catalogUnlisted
	}
	if err := fill(&c, query.Get("cursor")); err != nil {
		return "", Provenance{}, err
	}
	if len(query) == 0 {
		c.Editions = catalogEditions(v.snapshot)
	}
	if c.NextCursor != nil {
		query.Set("cursor", *c.NextCursor)
		c.Next = catalogWith(query)
	}
	return mcpserver.JSON(c), c.Provenance, nil
}

func (v view) catalogListed(c *Catalog, cursor string) error {
	list, err := v.listDocs(listDocsArgs{Limit: catalogPages, Cursor: cursor})
	if err != nil {
		return err
	}
	c.Total, c.NextCursor, c.OtherScopes, c.stamped = list.Total, list.NextCursor, list.OtherScopes, list.stamped
	for _, e := range list.editions {
		for _, example := range e.Examples() {
			if cursor == "" {
				c.Examples = append(c.Examples, summarise(example))
			}
		}
	}
	for _, listed := range list.Pages {
		c.Pages = append(c.Pages, CatalogPage{URL: listed.URL, Path: listed.Path, Title: listed.Title, URI: PageURI(listed.page.Address), SHA256: listed.page.SHA256()})
	}
	return nil
}

func (v view) catalogUnlisted(c *Catalog, cursor string) error {
	p, err := v.pager(cursor, "unlisted")
	if err != nil {
		return err
	}
	e := v.editions[0]
	c.cite(v, e)
	c.Total, c.NextCursor = len(e.Unlisted), p.next(catalogPages, len(e.Unlisted))
	for _, page := range stretch(p, e.Unlisted, catalogPages) {
		c.Pages = append(c.Pages, CatalogPage{URISHA256: HashURI(PageURI(page.Address)), SHA256: page.SHA256()})
	}
	return nil
}

func catalogEditions(snap *snapshot.Snapshot) (editions []CatalogEdition) {
	for _, e := range snap.Editions {
		query := url.Values{"project": {e.Project.Name}, "version": {e.Version.Name}, "locale": {e.Locale.Name}}
		edition := CatalogEdition{
			Project: e.Project.Name, Version: e.Version.Name, Locale: e.Locale.Name,
			SourceRevision: e.Revision.Commit, Dirty: e.Revision.Dirty, URI: catalogWith(query),
		}
		if len(e.Unlisted) > 0 {
			query.Set("unlisted", "true")
			edition.UnlistedURI = catalogWith(query)
		}
		editions = append(editions, edition)
	}
	return editions
}

// catalogWith escapes spaces as URI templates do.
func catalogWith(query url.Values) string {
	return CatalogURI + "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
}
