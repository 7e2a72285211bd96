package reader

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/hosts"
	"github.com/docent-mcp/docent/internal/text"
)

// A card is the server card of SEP-2127.
type card struct {
	Schema      string   `json:"$schema,omitempty"`
	Name        string   `json:"name"`
	Version     string   `json:"version"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	WebsiteURL  string   `json:"websiteUrl,omitempty"`
	Remotes     []remote `json:"remotes,omitempty"`

	host, shortName string
}

type remote struct {
	Type             string         `json:"type"`
	URL              string         `json:"url"`
	Headers          []remoteHeader `json:"headers,omitempty"`
	ProtocolVersions []string       `json:"supportedProtocolVersions"`
}

type remoteHeader struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	IsRequired  bool   `json:"isRequired"`
	IsSecret    bool   `json:"isSecret"`
}

const maxCardText = 100

var notInHostNames = regexp.MustCompile(`[^a-z0-9.-]+`)

// card answers anyone, so of private docs it has not even the name.
func (s *Server) card(r *http.Request) card {
	c := card{
		Schema: "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json", Version: s.identity.Version,
		Title: "Documentation", Description: "Search and read this site's documentation.", host: "localhost", shortName: hosts.ServerName(""),
	}
	if about := s.live.About(); s.authentication == noAuthentication {
		name := text.OneLine(about.Name)
		c.Title, c.shortName = text.Shorten(cmp.Or(name, c.Title), maxCardText), hosts.ServerName(name)
		c.Description = text.Shorten(cmp.Or(text.OneLine(about.Description), "Search and read the documentation of "+name+"."), maxCardText)
	}
	if public, err := url.Parse(s.place.PublicURL); err == nil && public.Host != "" {
		c.host, c.WebsiteURL = notInHostNames.ReplaceAllString(strings.ToLower(public.Hostname()), "-"), s.place.link("/")
	}
	labels := strings.Split(c.host, ".")
	slices.Reverse(labels)
	c.Name = strings.Join(labels, ".") + "/" + c.shortName
	if endpoint := s.place.absolute(r, s.place.Endpoint); !strings.HasPrefix(endpoint, "/") {
		c.Remotes = []remote{{Type: transportType, URL: endpoint, ProtocolVersions: mcp.SupportedProtocolVersions()}}
		if s.authentication == bearerToken {
			c.Remotes[0].Headers = []remoteHeader{{"Authorization", `"Bearer", a space and the server's token.`, true, true}}
		}
	}
	return c
}

func (s *Server) serveCard(w http.ResponseWriter, r *http.Request) {
	serveJSON(w, r, cardType, cacheForAnHour, s.card(r))
}

func (s *Server) serveAICatalog(w http.ResponseWriter, r *http.Request) {
	type entry struct {
		Identifier  string `json:"identifier"`
		DisplayName string `json:"displayName"`
		Type        string `json:"type"`
		URL         string `json:"url"`
	}
	c := s.card(r)
	serveJSON(w, r, "application/ai-catalog+json", cacheForAnHour, struct {
		SpecVersion string  `json:"specVersion"`
		Entries     []entry `json:"entries"`
	}{"1.0", []entry{{"urn:air:" + c.host + ":mcp:" + c.shortName, c.Title, cardType, s.place.absolute(r, s.place.Endpoint+cardPath)}}})
}

// An olderCard is what directories look for under /.well-known. It has the tools, which a card does not.
type olderCard struct {
	card
	ServerInfo     *mcp.Implementation `json:"serverInfo"`
	URL            string              `json:"url"`
	Transport      string              `json:"transport"`
	Authentication authentication      `json:"authentication"`
	Capabilities   struct {
		Tools     bool `json:"tools"`
		Resources bool `json:"resources"`
		Prompts   bool `json:"prompts"`
	} `json:"capabilities"`
	// Tools are left out for private docs, since they tell what those have.
	Tools []*mcp.Tool `json:"tools,omitempty"`
}

func (s *Server) olderCard(r *http.Request) (olderCard, error) {
	c := olderCard{card: s.card(r), ServerInfo: s.identity, URL: s.place.absolute(r, s.place.Endpoint), Transport: transportType, Authentication: s.authentication}
	c.Schema, c.Capabilities.Tools, c.Capabilities.Resources, c.Capabilities.Prompts = "", true, true, true
	if s.authentication != noAuthentication {
		return c, nil
	}
	if _, err := s.awaitPages(r.Context()); err != nil {
		return c, err
	}
	c.Tools = *s.tools.Load()
	return c, nil
}

func (s *Server) serveOlderCard(w http.ResponseWriter, r *http.Request) {
	if c, err := s.olderCard(r); err != nil {
		serveNotReady(w)
	} else {
		serveJSON(w, r, jsonType, cacheForAnHour, c)
	}
}

func (s *Server) serveOlderCards(w http.ResponseWriter, r *http.Request) {
	if c, err := s.olderCard(r); err != nil {
		serveNotReady(w)
	} else {
		serveJSON(w, r, jsonType, cacheForAnHour, struct {
			Servers []olderCard `json:"servers"`
		}{[]olderCard{c}})
	}
}
