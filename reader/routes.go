package reader

import (
	"io"
	"net/http"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

// EndpointPath is where a Server answers MCP over HTTP.
const EndpointPath = "/mcp"

// A Route is a path that a Server answers over HTTP.
type Route struct {
	Path string
	// MCP is set for an endpoint of the protocol. Any other route answers GET.
	MCP bool
	// MediaType is that of its answer.
	MediaType string
	// NamesBuild is set if the answer holds the buildHash that is served.
	NamesBuild bool

	handler func(*Server) http.Handler
}

// Routes are all that a Server answers. Doctor tries each of them.
func Routes() []Route {
	return []Route{
		{Path: EndpointPath, MCP: true, MediaType: "application/json", handler: (*Server).endpoint},
		{Path: "/healthz", MediaType: "application/json", handler: (*Server).liveness},
		{Path: "/readyz", MediaType: "application/json", NamesBuild: true, handler: (*Server).readiness},
	}
}

func (s *Server) newRoutes() http.Handler {
	routes := http.NewServeMux()
	for _, route := range Routes() {
		pattern := "GET " + route.Path
		if route.MCP {
			pattern = route.Path
		}
		routes.Handle(pattern, route.handler(s))
	}
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Not found. The MCP endpoint is "+EndpointPath+".", http.StatusNotFound)
	})
	return routes
}

func (s *Server) endpoint() http.Handler { return mcpserver.Endpoint(s.mcp, maxRequestBytes) }

func (*Server) liveness() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		writeHealth(w, http.StatusOK, health{Status: "ok"})
	})
}

func (s *Server) readiness() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if snap := s.live.Current(); snap != nil {
			writeHealth(w, http.StatusOK, health{Status: "ready", BuildHash: snap.BuildHash})
		} else {
			writeHealth(w, http.StatusServiceUnavailable, health{Status: "indexing"})
		}
	})
}

type health struct {
	Status    string `json:"status"`
	BuildHash string `json:"buildHash,omitempty"`
}

func writeHealth(w http.ResponseWriter, status int, h health) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, mcpserver.JSON(h)+"\n") // the client has gone
}
