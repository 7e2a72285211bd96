package reader

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/docent-mcp/docent/auth"
)

// settledFor is settled, with the public URL that an OAuth resource implies.
func (p Place) settledFor(resource string) (Place, error) {
	settled, err := p.settled()
	if public, ok := strings.CutSuffix(resource, settled.Endpoint); err == nil && ok && settled.PublicURL == "" {
		p.PublicURL = public
		return p.settled()
	}
	return settled, err
}

// newGate returns nil for public docs.
func newGate(options auth.Options, place Place, logger *slog.Logger) (*auth.Gate, error) {
	if options.IsZero() {
		return nil, nil
	}
	// Below the base, the metadata is reached even through a proxy that passes on nothing else.
	gate, err := auth.New(options, auth.Setup{Logger: logger, MetadataURL: place.link(auth.MetadataPath + place.Endpoint)})
	if err == nil && options.Resource != "" && options.Resource != place.link(place.Endpoint) {
		return nil, fmt.Errorf("the resource %s is not the MCP endpoint, so clients would refuse it; make it %s, or change the public URL or mcp.path",
			options.Resource, cmp.Or(place.PublicURL, "end in ")+place.Endpoint)
	}
	return gate, err
}

func authenticationOf(options auth.Options) authentication {
	switch {
	case options.IsZero():
		return noAuthentication
	case options.Issuer != "":
		return oauth
	}
	return bearerToken
}

// authenticated goes around all of a route's handler, so that a stranger's
// answer is the same whatever exists, has moved or takes which method.
func (s *Server) authenticated(route Route, handler http.Handler) http.Handler {
	if s.gate == nil || route.Open() {
		return handler
	}
	return s.gate.Wrap(handler)
}

func (s *Server) serveMetadata(w http.ResponseWriter, r *http.Request) {
	if s.gate == nil {
		s.serveNotFound(w, r)
	} else {
		s.gate.ServeMetadata(w, r)
	}
}
