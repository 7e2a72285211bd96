package reader

import (
	"context"
	"io"
	"net/http"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/webguard"
)

func (*Server) serveLiveness(w http.ResponseWriter, _ *http.Request) {
	writeHealth(w, http.StatusOK, health{Status: "ok"})
}

func (s *Server) serveReadiness(w http.ResponseWriter, r *http.Request) {
	if webguard.Stopping(r.Context()) {
		writeHealth(w, http.StatusServiceUnavailable, health{Status: "stopping"})
	} else if snap := s.live.Current(); snap != nil {
		writeHealth(w, http.StatusOK, health{Status: "ready", BuildHash: snap.BuildHash})
	} else {
		writeHealth(w, http.StatusServiceUnavailable, health{Status: "indexing"})
	}
}

type health struct {
	Status    string `json:"status"`
	BuildHash string `json:"buildHash,omitempty"`
}

func writeHealth(w http.ResponseWriter, status int, h health) {
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, mcpserver.JSON(h)+"\n") // the client has gone
}

// awaitPages returns the snapshot that one request is answered from, once there is one.
func (s *Server) awaitPages(ctx context.Context) (*snapshot.Snapshot, error) {
	if snap := s.live.Current(); snap != nil {
		return snap, nil
	}
	ctx, cancel := context.WithTimeout(ctx, mcpserver.CallDeadline)
	defer cancel()
	return s.live.Wait(ctx)
}

func serveNotReady(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	http.Error(w, "The docs are not indexed yet. Try again shortly.", http.StatusServiceUnavailable)
}
