package reader

import (
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/hosts"
)

const transportType = "streamable-http"

// An authentication is how clients sign in, as the discovery documents name it.
type authentication string

const (
	noAuthentication authentication = "none"
	bearerToken      authentication = "bearer"
	oauth            authentication = "oauth2"
)

// A discovery tells whoever opens the endpoint's URL how to connect to it.
type discovery struct {
	Name             string         `json:"name"`
	Description      string         `json:"description,omitempty"`
	Transport        string         `json:"transport"`
	URL              string         `json:"url"`
	ProtocolVersions []string       `json:"protocolVersions"`
	Authentication   authentication `json:"authentication"`
	Instructions     string         `json:"instructions"`
	// Clients are by host, and empty while the URL is not known to its last part.
	Clients map[string]clientSetup `json:"clients"`
	// Links are the other routes, by their relation.
	Links map[string]string `json:"links"`
}

type clientSetup struct {
	Name          string `json:"name"`
	File          string `json:"file"`
	Configuration string `json:"configuration"`
}

func (s *Server) asHostsSeeIt(r *http.Request) hosts.Server {
	server := hosts.Server{Name: hosts.ServerName(s.live.About().Name), URL: s.place.absolute(r, s.place.Endpoint)}
	if s.authentication == bearerToken {
		server.TokenVariable = "DOCENT_TOKEN"
	}
	return server
}

func (s *Server) serveDiscovery(w http.ResponseWriter, r *http.Request) {
	about := s.live.About()
	d := discovery{
		Name: about.Name, Description: about.Description, Transport: transportType, URL: s.place.absolute(r, s.place.Endpoint),
		ProtocolVersions: mcp.SupportedProtocolVersions(), Authentication: s.authentication, Instructions: instructions(about, s.inbox != nil),
		Clients: map[string]clientSetup{}, Links: map[string]string{},
	}
	server := s.asHostsSeeIt(r)
	for _, host := range hosts.All {
		if !strings.HasPrefix(d.URL, "/") {
			d.Clients[host.ID] = clientSetup{host.Name, host.File, host.Configuration(server)}
		}
	}
	for _, route := range s.served() {
		if route.Relation != "" {
			d.Links[route.Relation] = s.place.absolute(r, route.Path)
		}
	}
	serveJSON(w, r, jsonType, s.caching(), d)
}
