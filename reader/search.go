package reader

import (
	"math"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/search"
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
	Hint       string  `json:"hint,omitempty"`
	stamped
}

const noMatchHint = "Nothing matches. Try other or fewer words, or browse with get_navigation."

type pageHit struct {
	pageRef
	Section      string   `json:"section"`
	Snippet      string   `json:"snippet"`
	MatchedTerms []string `json:"matchedTerms"`
	Score        float64  `json:"score"`
	Stability    string   `json:"stability,omitempty"`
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
	Stability  string   `json:"stability,omitempty"`
}

func (v view) searchDocs(args searchDocsArgs) (*searchReply[pageHit], error) {
	return runSearch(v, args.queryArgs, args.Cursor, search.Request{Limit: args.Limit}, func(hit search.Hit) pageHit {
		page := v.Pages[hit.Page]
		result := pageHit{
			pageRef: refTo(page), Section: page.SectionID(hit.Section), MatchedTerms: hit.MatchedTerms(),
			Score: math.Round(float64(hit.Score)*100) / 100, Stability: page.Stability,
		}
		result.Snippet = snippet(hit, result.MatchedTerms, result.URL, result.Path, result.Title, result.Section, result.Stability)
		return result
	})
}

func (v view) searchSections(args searchSectionsArgs) (*searchReply[sectionHit], error) {
	return runSearch(v, args.queryArgs, args.Cursor, search.Request{Limit: args.Limit, BySection: true}, func(hit search.Hit) sectionHit {
		page := v.Pages[hit.Page]
		part := excerptOf(page, hit.Section)
		result := sectionHit{
			ID: part.id, Path: page.Path, Title: page.Title, Heading: page.Sections[hit.Section].Heading,
			Ancestry: page.Ancestry(hit.Section), Characters: text.Length(part.markdown()), Stability: page.Stability,
		}
		if page.URL != page.Address {
			result.URL = page.URL
		}
		result.Snippet = snippet(hit, result.Ancestry, result.ID, result.URL, result.Path, result.Title, result.Heading, result.Stability)
		return result
	})
}

func runSearch[Hit any](v view, args queryArgs, cursor string, req search.Request, describe func(search.Hit) Hit) (*searchReply[Hit], error) {
	kind := "pages"
	if req.BySection {
		kind = "sections"
	}
	p, err := v.pager(cursor, kind, args.Query, args.Prefix)
	if err != nil {
		return nil, err
	}
	if req.Allowed, err = v.under(args.Prefix); err != nil {
		return nil, err
	}
	req.Query, req.Offset = args.Query, p.offset
	found := v.Index.Search(req)
	reply := &searchReply[Hit]{Results: make([]Hit, len(found.Hits)), Total: found.Total, NextCursor: p.next(len(found.Hits), found.Total)}
	for i, hit := range found.Hits {
		reply.Results[i] = describe(hit)
	}
	if found.Total == 0 {
		reply.Hint = noMatchHint
	}
	return reply, nil
}

// snippet gets the room that a hit's other values leave, so that ten hits and
// their provenance fit in 5 KB.
func snippet(hit search.Hit, list []string, values ...string) string {
	const hitBytes, keyBytes, shortest, longest = 465, 100, 40, 200
	room := hitBytes - keyBytes
	for _, value := range values {
		room -= len(value)
	}
	for _, item := range list {
		room -= len(item) + len(`"",`)
	}
	return hit.Snippet(min(max(room, shortest), longest))
}
