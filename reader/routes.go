package reader

import (
	"io"
	"net/http"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

// EndpointPath is where a Server answers MCP over HTTP.
const EndpointPath = "/mcp"

func (s *Server) newRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle(EndpointPath, mcpserver.Endpoint(s.mcp, maxRequestBytes))
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		writeHealth(w, http.StatusOK, health{Status: "ok"})
	})
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if snap := s.live.Current(); snap != nil {
			writeHealth(w, http.StatusOK, health{Status: "ready", BuildHash: snap.BuildHash})
		} else {
			writeHealth(w, http.StatusServiceUnavailable, health{Status: "indexing"})
		}
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Not found. The MCP endpoint is "+EndpointPath+".", http.StatusNotFound)
	})
	return routes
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
