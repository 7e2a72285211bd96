package mcpserver

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Endpoint serves stateless Streamable HTTP with plain JSON replies, to
// clients of every protocol version.
func Endpoint(server *mcp.Server, maxRequestBytes int) http.Handler {
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: int64(maxRequestBytes),
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !originAllowed(r) {
			refuseHTTP(w, http.StatusForbidden, "Pages from this Origin may not call this server. Call it from outside a browser.")
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(maxRequestBytes)))
		_, exceeded := errors.AsType[*http.MaxBytesError](err)
		switch {
		case exceeded:
			refuseHTTP(w, http.StatusRequestEntityTooLarge, tooLarge(maxRequestBytes))
		case err != nil:
			refuseHTTP(w, http.StatusBadRequest, "The request's body did not arrive whole. Send it again.")
		case bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")):
			refuseHTTP(w, http.StatusBadRequest, noBatches)
		default:
			r.Body = io.NopCloser(bytes.NewReader(body))
			sdk.ServeHTTP(w, r)
		}
	})
}

// WantsStream reports whether a request asks for an event stream.
func WantsStream(r *http.Request) bool {
	return strings.Contains(strings.ToLower(strings.Join(r.Header.Values("Accept"), ",")), "text/event-stream")
}

func refuseHTTP(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(refusal(nil, jsonrpc.CodeInvalidRequest, message)) // the client has gone
}

// originAllowed admits callers that are not browsers, and pages of this
// machine or this server. Equal host names prove nothing, since DNS rebinding
// makes them equal; an IP address cannot be rebound.
func originAllowed(r *http.Request) bool {
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return true
	}
	origin, err := url.Parse(origins[0])
	if err != nil || len(origins) > 1 || origin.Scheme != "http" && origin.Scheme != "https" {
		return false
	}
	if IsLoopback(origin.Hostname()) && IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return true
	}
	_, err = netip.ParseAddr(origin.Hostname())
	return err == nil && origin.Host == r.Host
}

// IsLoopback reports whether a host name or address means this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
