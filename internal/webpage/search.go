package webpage

import (
	"net/url"
	"strings"

	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// A Query is what a browser asks of SearchPath.
type Query struct {
	Words, Cursor            string
	Project, Version, Locale string
	// Live asks for just the list, to show below the search box.
	Live bool
}

// QueryOf reads a URL's parameters.
func QueryOf(values url.Values) Query {
	return Query{values.Get("q"), values.Get("cursor"), values.Get("project"), values.Get("version"), values.Get("locale"), values.Has("live")}
}

func (q Query) scope() url.Values {
	scope := url.Values{}
	for name, value := range map[string]string{"project": q.Project, "version": q.Version, "locale": q.Locale} {
		if value != "" {
			scope.Set(name, value)
		}
	}
	return scope
}

// scopeOf keeps a search within an edition, where there are others.
func (s *Site) scopeOf(e *snapshot.Edition) url.Values {
	snap := s.files.Snapshot
	if len(snap.Editions) == 1 {
		return nil
	}
	return Query{Project: e.Project.Name, Version: e.Version.Name, Locale: e.Locale.Name}.scope()
}

type searchForm struct {
	Action, Words string
	Scope         url.Values
}

// Found is what a search gave.
type Found struct {
	// Edition is the first that was searched.
	Edition    *snapshot.Edition
	Hits       []Hit
	Total      int
	Weak       bool
	NextCursor *string
}

// A Hit is a page's best section, with a snippet whose matches are between double asterisks.
type Hit struct {
	Edition *snapshot.Edition
	Page    *snapshot.Page
	Section int
	Snippet string
}

type results struct {
	Words, Count, More string
	Weak               bool
	Hits               []result
}

type result struct {
	Title, Heading, Project, URL string
	Snippet                      []phrase
}

type phrase struct {
	Text    string
	Matches bool
}

// Results shows what a query found.
func (s *Site) Results(q Query, found Found, endpoint *Endpoint) *agentfiles.File {
	r := &results{Words: strings.TrimSpace(q.Words), Count: text.Count(found.Total, "page"), Weak: found.Weak}
	for _, hit := range found.Hits {
		r.Hits = append(r.Hits, s.resultOf(hit))
	}
	if more := q.scope(); found.NextCursor != nil {
		more.Set("q", q.Words)
		more.Set("cursor", *found.NextCursor)
		r.More = s.base + SearchPath + "?" + more.Encode()
	}
	if q.Live {
		return render("results", r)
	}
	f := s.frameOf(found.Edition, nil, endpoint)
	f.Title, f.Results, f.Search.Words, f.Search.Scope = "Search · "+f.Site, r, q.Words, q.scope()
	return render("page", f)
}

func (s *Site) resultOf(hit Hit) result {
	r := result{Title: hit.Page.Title, URL: s.files.PageURL(hit.Edition, hit.Page)}
	if section := hit.Page.Sections[hit.Section]; section.Level > 0 && section.Heading != hit.Page.Title {
		r.Heading, r.URL = section.Heading, agentfiles.WithAnchor(r.URL, section.Anchor)
	}
	if len(s.files.Snapshot.Projects) > 1 {
		r.Project = hit.Edition.Project.Name
	}
	for i, part := range strings.Split(hit.Snippet, "**") {
		r.Snippet = append(r.Snippet, phrase{part, i%2 == 1})
	}
	return r
}
