package reader

import (
	"net/url"
	"strings"

	"github.com/docent-mcp/docent/internal/catalog"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

const catalogPages = 500

type catalogReply struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Total       int    `json:"total"`
	catalog.Stretch
	NextCursor  *string      `json:"nextCursor"`
	OtherScopes []otherScope `json:"otherScopes"`
	// Examples are in the first stretch.
	Examples []exampleSummary `json:"examples,omitempty"`
	stamped
}

func (v view) catalog(uri string) (string, Provenance, error) {
	_, rawQuery, _ := strings.Cut(uri, "?")
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return "", Provenance{}, mcpserver.Invalid("Use a URI that "+catalog.URI+" gives.", "The URI's query is malformed.")
	}
	if v, err = v.selected(scope{pins: pins{Project: query.Get("project"), Version: query.Get("version"), Locale: query.Get("locale")}}); err != nil {
		return "", Provenance{}, err
	}
	c := catalogReply{Name: v.snapshot.Name, Description: v.snapshot.Description, Stretch: catalog.Stretch{Pages: []catalog.Page{}}, OtherScopes: []otherScope{}}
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

func (v view) catalogListed(c *catalogReply, cursor string) error {
	list, err := v.listDocs(listDocsArgs{Limit: catalogPages, Cursor: cursor})
	if err != nil {
		return err
	}
	c.Total, c.NextCursor, c.OtherScopes, c.stamped = list.Total, list.NextCursor, list.OtherScopes, list.stamped
	if cursor == "" {
		for _, e := range list.editions {
			for _, example := range e.Examples() {
				c.Examples = append(c.Examples, summarise(example))
			}
		}
	}
	for _, listed := range list.Pages {
		c.Pages = append(c.Pages, catalog.Listed(listed.page))
	}
	return nil
}

func (v view) catalogUnlisted(c *catalogReply, cursor string) error {
	p, err := v.pager(cursor, "unlisted")
	if err != nil {
		return err
	}
	e := v.editions[0]
	c.cite(v, e)
	c.Total, c.NextCursor = len(e.Unlisted), p.next(catalogPages, len(e.Unlisted))
	for _, page := range stretch(p, e.Unlisted, catalogPages) {
		c.Pages = append(c.Pages, catalog.Unlisted(page))
	}
	return nil
}

func catalogEditions(snap *snapshot.Snapshot) (editions []catalog.Edition) {
	for _, e := range snap.Editions {
		query := url.Values{"project": {e.Project.Name}, "version": {e.Version.Name}, "locale": {e.Locale.Name}}
		edition := catalog.EditionOf(e)
		edition.URI = catalogWith(query)
		if len(e.Unlisted) > 0 {
			query.Set("unlisted", "true")
			edition.UnlistedURI = catalogWith(query)
		}
		editions = append(editions, edition)
	}
	return editions
}

func catalogWith(query url.Values) string {
	return catalog.URI + "?" + forTemplate(query.Encode())
}
