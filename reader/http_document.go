package reader

import (
	"net/http"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

// The ways in which an answer may be cached.
const (
	cacheForAnHour = "public, max-age=3600"
	// An ETag makes asking again cheap, and the docs may change at any moment.
	cacheIfCurrent = "public, no-cache"
	cachePrivately = "private, no-cache"
)

// caching is for an answer that has something of the docs.
func (s *Server) caching() string {
	if s.authentication != noAuthentication {
		return cachePrivately
	}
	return cacheIfCurrent
}

// serveJSON answers with a small document and its ETag, or with 304.
func serveJSON(w http.ResponseWriter, r *http.Request, mediaType, caching string, document any) {
	body := mcpserver.JSON(document) + "\n"
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("ETag", `"`+text.SHA256(body)[:32]+`"`)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
}
