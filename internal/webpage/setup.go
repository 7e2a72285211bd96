package webpage

import (
	"strings"

	"github.com/docent-mcp/docent/internal/hosts"
)

// An Endpoint is where agents connect. Its URL starts at the host's root if no more of it is known.
type Endpoint struct {
	hosts.Server
	Route string
}

// unknownOrigin stands for the address that the browser is at, and the script puts that in its place.
const unknownOrigin = "https://HOST"

type welcome struct {
	Summary, Pages string
	Setup          *setup
	Start          *link
}

type setup struct {
	hosts.Server
	// Placeholder is unknownOrigin, if the URL has it.
	Placeholder string
	Files       []clientFile
	Connectors  []hosts.Connector
}

type clientFile struct{ Name, File, Configuration string }

func setupOf(endpoint *Endpoint) *setup {
	if endpoint == nil {
		return nil
	}
	s := &setup{Server: endpoint.Server, Connectors: hosts.Connectors}
	if strings.HasPrefix(s.URL, "/") {
		s.Placeholder, s.URL = unknownOrigin, unknownOrigin+s.URL
	}
	for _, host := range hosts.All {
		s.Files = append(s.Files, clientFile{host.Name, host.File, host.Configuration(s.Server)})
	}
	return s
}
