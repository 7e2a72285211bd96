package reader

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var searchDocsTool = mcpserver.Tool{
	Name: "search_docs", Title: "Search pages",
	Description: "Find the pages about a topic, identifier or error message. One hit per page, best first, with its best section and a snippet. " +
		"Then call get_sections or read_page. To just answer a question, use get_context.",
}

var searchSectionsTool = mcpserver.Tool{
	Name: "search_sections", Title: "Search sections",
	Description: "Like search_docs, but ranks single sections, with their sizes. Use it to pick exact parts of long pages, then pass the ids to get_sections.",
}

type queryArgs struct {
	Query string `json:"query" required:"true" max:"2000" help:"Words, identifiers or a question."`
	area
}

type searchDocsArgs struct {
	queryArgs
	Limit  int    `json:"limit" default:"10" min:"1" max:"50"`
	Cursor string `json:"cursor"`
}

type searchSectionsArgs struct {
	queryArgs
	Limit  int    `json:"limit" default:"5" min:"1" max:"50"`
	Cursor string `json:"cursor"`
}

type searchReply[Hit any] struct {
	Results    []Hit   `json:"results"`
	Total      int     `json:"total"`
	NextCursor *string `json:"nextCursor"`
	Weak       bool    `json:"weak,omitempty"`
	Hint       string  `json:"hint,omitempty"`
	// Operations are those of OpenAPI documents that match and have no page.
	Operations []operationCall `json:"operations,omitempty"`
	stamped
}

const weakHint = "These matches are weak: the best has little of the query, so the docs may not cover it. Check before you rely on them, or try the docs' own words."

// noMatchHint points to another locale if the query is in its language.
func (v view) noMatchHint(query string) string {
	for _, e := range v.editions[1:] {
		if e.Version == v.editions[0].Version && e.Locale != v.editions[0].Locale && e.Index.Search(search.Request{Query: query}).Total > 0 {
			return fmt.Sprintf("Nothing matches in locale %q, but something does in %q. Pass that as locale.", v.editions[0].Locale.Name, e.Locale.Name)
		}
	}
	return "Nothing matches. Try other or fewer words, or browse with get_navigation."
}

// hitFacts are what a hit says of its page, where they are known.
type hitFacts struct {
	Project     string `json:"project,omitempty"`
	Stability   string `json:"stability,omitempty"`
	LastChanged string `json:"lastChanged,omitempty"`
}

func (v view) factsOf(h hit) hitFacts {
	return hitFacts{projectOf(v.snapshot, h.edition), h.page().Stability, h.page().Changed}
}

// A hit is a section of an edition that matches.
type hit struct {
	search.Hit
	edition *snapshot.Edition
}

func (h hit) page() *snapshot.Page { return h.edition.Pages[h.Page] }

// searchAll merges the hits of each project by score.
func searchAll(parts []part, req search.Request) (hits []hit, total int, weak bool) {
	skip, strong := 0, false
	if len(parts) > 1 {
		skip, req.Offset, req.Limit = req.Offset, 0, req.Offset+req.Limit
	}
	for _, p := range parts {
		req.Allowed = p.allowed
		found := p.Index.Search(req)
		for _, h := range found.Hits {
			hits = append(hits, hit{h, p.Edition})
		}
		total, strong = total+found.Total, strong || found.Total > 0 && !found.Weak
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[min(skip, len(hits)):min(req.Limit, len(hits))], total, total > 0 && !strong
}

type pageHit struct {
	pageRef
	Section      string   `json:"section"`
	Snippet      string   `json:"snippet"`
	MatchedTerms []string `json:"matchedTerms"`
	Score        float64  `json:"score"`
	hitFacts
	// API is the operation that the page shows.
	API *operationCall `json:"api,omitempty"`

	hit hit
}

type sectionHit struct {
	ID         string   `json:"id"`
	URL        string   `json:"url,omitempty"` // only where it says more than the id
	Path       string   `json:"path"`
	Title      string   `json:"title"`
	Heading    string   `json:"heading"`
	Ancestry   []string `json:"ancestry"`
	Characters int      `json:"characters"`
	Snippet    string   `json:"snippet"`
	hitFacts
}

func (v view) searchDocs(args searchDocsArgs) (*searchReply[*pageHit], error) {
	reply, err := runSearch(v, args.queryArgs, args.Cursor, search.Request{Limit: args.Limit}, func(hit hit) *pageHit {
		page := hit.page()
		return &pageHit{
			pageRef: refTo(page), Section: page.SectionID(hit.Section), MatchedTerms: hit.MatchedTerms(),
			Score: math.Round(float64(hit.Score)*100) / 100, hitFacts: v.factsOf(hit), API: v.operationOn(hit), hit: hit,
		}
	})
	if err == nil {
		v.addOperations(reply, args)
	}
	return reply, err
}

func (v view) searchSections(args searchSectionsArgs) (*searchReply[*sectionHit], error) {
	return runSearch(v, args.queryArgs, args.Cursor, search.Request{Limit: args.Limit, BySection: true}, func(hit hit) *sectionHit {
		page := hit.page()
		part := excerptOf(hit.edition, page, hit.Section)
		result := &sectionHit{
			ID: part.id, Path: page.Path, Title: page.Title, Heading: page.Sections[hit.Section].Heading,
			Ancestry: page.Ancestry(hit.Section), Characters: text.Length(part.markdown()), hitFacts: v.factsOf(hit),
		}
		if page.URL != page.Address {
			result.URL = page.URL
		}
		return result
	})
}

func runSearch[Hit snipped](v view, args queryArgs, cursor string, req search.Request, describe func(hit) Hit) (*searchReply[Hit], error) {
	kind := "pages"
	if req.BySection {
		kind = "sections"
	}
	p, err := v.pager(cursor, kind, args.Query, args.Prefix)
	if err != nil {
		return nil, err
	}
	parts, err := v.span(args.Prefix)
	if err != nil {
		return nil, err
	}
	req.Query, req.Offset = args.Query, p.offset
	hits, total, weak := searchAll(parts, req)
	reply := &searchReply[Hit]{Results: make([]Hit, len(hits)), Total: total, NextCursor: p.next(len(hits), total)}
	for i, hit := range hits {
		reply.Results[i] = describe(hit)
		reply.cite(v, hit.edition)
	}
	addSnippets(reply.Results, hits)
	if reply.Weak = weak; weak {
		reply.Hint = weakHint
	} else if total == 0 {
		reply.Hint = v.noMatchHint(args.Query)
		reply.cite(v, parts[0].Edition)
	}
	return reply, nil
}
