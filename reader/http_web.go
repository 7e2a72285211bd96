package reader

import (
	"io"
	"net/http"

	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/internal/webpage"
)

const (
	styleType  = "text/css"
	scriptType = "text/javascript"
)

func serveAsset(mediaType, content string) func(*Server, http.ResponseWriter, *http.Request) {
	return func(s *Server, w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", s.caching())
		serveFile(w, r, agentfiles.FileOf("", mediaType, content))
	}
}

// webEndpoint is nil where MCP is off.
func (s *Server) webEndpoint(r *http.Request) *webpage.Endpoint {
	if !s.servesMCP() {
		return nil
	}
	return &webpage.Endpoint{Server: s.asHostsSeeIt(r), Route: s.place.Endpoint}
}

// serveWelcome answers a browser at the endpoint.
func serveWelcome(s *Server, w http.ResponseWriter, r *http.Request, site *website) {
	serveFile(w, r, site.pages.Home(site.Snapshot.Editions[0], nil, s.webEndpoint(r)))
}

// serveSearch gives people the hits of search_docs.
func serveSearch(s *Server, w http.ResponseWriter, r *http.Request, site *website) {
	const maxQuery, hits = 2000, 10
	q, snap := webpage.QueryOf(r.URL.Query()), site.Snapshot
	if text.Length(q.Words) > maxQuery {
		http.Error(w, "A query may have 2,000 characters. Send fewer words.", http.StatusBadRequest)
		return
	}
	v, err := s.viewOf(snap).selected(scope{pins: pins{Project: q.Project, Version: q.Version, Locale: q.Locale}})
	var reply *searchReply[*pageHit]
	if err == nil {
		reply, err = v.searchDocs(searchDocsArgs{queryArgs{Query: q.Words}, hits, q.Cursor})
	}
	if err != nil {
		http.Error(w, "That search is of docs which are no longer served. Search again from "+site.Link("/")+".", http.StatusNotFound)
		return
	}
	found := webpage.Found{Edition: v.editions[0], Total: reply.Total, Weak: reply.Weak, NextCursor: reply.NextCursor}
	for _, result := range reply.Results {
		found.Hits = append(found.Hits, webpage.Hit{Edition: result.hit.edition, Page: result.hit.page(), Section: result.hit.Section, Snippet: result.Snippet})
	}
	w.Header().Set("X-Robots-Tag", "noindex")
	serveFile(w, r, site.pages.Results(q, found, s.webEndpoint(r)))
}

// serveMissing keeps a browser within reach of the menu and the search.
func serveMissing(s *Server, w http.ResponseWriter, r *http.Request, site *website) {
	if w.Header().Add("Vary", "Accept"); !prefers(r, agentfiles.HTMLType, agentfiles.TextType) {
		s.serveNotFound(w, r)
		return
	}
	page := site.pages.Missing(s.webEndpoint(r))
	describe(w, page)
	w.WriteHeader(http.StatusNotFound)
	_, _ = io.Copy(w, page.Open()) // the browser may have left
}
