package mcpserver

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/webguard"
)

// Endpoint serves stateless Streamable HTTP with plain JSON replies, to
// clients of every protocol version. It belongs within a [webguard.Guard], which checks Host and Origin.
func Endpoint(server *mcp.Server, maxRequestBytes int) http.Handler {
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: int64(maxRequestBytes),
		DisableLocalhostProtection: true, // it would refuse a reverse proxy on the same machine
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := readBody(w, r, int64(maxRequestBytes))
		_, exceeded := errors.AsType[*http.MaxBytesError](err)
		switch {
		case exceeded:
			w.Header().Set("Connection", "close") // or the rest of the body would be waited for
			webguard.Refuse(w, r, http.StatusRequestEntityTooLarge, "too_large", tooLarge(maxRequestBytes))
		case err != nil:
			webguard.Refuse(w, r, http.StatusBadRequest, "incomplete", "The request's body did not arrive whole. Send it again.")
		case bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")):
			webguard.Refuse(w, r, http.StatusBadRequest, "batch", noBatches)
		case webguard.Admit(w, r):
			r.Body = io.NopCloser(bytes.NewReader(body))
			reply := &replyWriter{ResponseWriter: w}
			sdk.ServeHTTP(reply, r.WithContext(withReplyWriter(r.Context(), reply)))
		}
	})
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
}

// WantsStream reports whether a request asks for an event stream.
func WantsStream(r *http.Request) bool {
	return strings.Contains(strings.ToLower(strings.Join(r.Header.Values("Accept"), ",")), "text/event-stream")
}
