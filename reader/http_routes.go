package reader

import (
	"net/http"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/webguard"
	"github.com/docent-mcp/docent/internal/webpage"
)

// A RouteKind says what a route is for, and so who may call it.
type RouteKind uint8

// The kinds of route.
const (
	// Endpoint speaks MCP, and answers a plain GET with how to connect. Any other kind answers only GET and HEAD.
	Endpoint RouteKind = iota
	// Card describes the endpoint to anyone, and has nothing of private docs.
	Card
	// Metadata tells anyone where to get a token. It is 404 without OAuth.
	Metadata
	// Health is for a load balancer.
	Health
	// File is one of the agent files, which are exported too.
	File
	// Browser is what the web page needs.
	Browser
	// Pages is every path that no other route has.
	Pages
)

// A Route is a path that a Server answers over HTTP, below its base path.
type Route struct {
	Path string
	Kind RouteKind
	// MediaType is that of its answer.
	MediaType string
	// Relation, if set, announces it in the Link header of other answers.
	Relation string
	// NamesBuild is set if the answer holds the buildHash that is served.
	NamesBuild bool

	serve func(*Server, http.ResponseWriter, *http.Request)
}

// Open reports whether the route answers without a token when the docs are private.
func (r Route) Open() bool { return r.Kind == Card || r.Kind == Metadata || r.Kind == Health }

func (r Route) policy() webguard.Policy {
	policy := webguard.Policy{Route: r.Path, Access: webguard.Content}
	switch {
	case r.Kind == Endpoint:
		policy.Access = webguard.Endpoint
	case r.Kind == Health:
		policy.Access = webguard.Probe
	case r.Open():
		policy.Access = webguard.AnyOrigin
	}
	return policy
}

// AboutMCP reports whether the route is gone when MCP is turned off.
func (r Route) AboutMCP() bool { return r.Kind == Endpoint || r.Kind == Card }

const (
	jsonType = "application/json"
	cardType = "application/mcp-server-card+json"
	cardPath = "/server-card" // below the endpoint
)

// Routes are all that a Server with this endpoint answers. Discovery, export and doctor follow them too.
func Routes(endpoint string) []Route {
	files := withWebsite(serveFiles)
	routes := []Route{
		{Path: endpoint, Kind: Endpoint, MediaType: jsonType, serve: (*Server).serveEndpoint},
		{Path: endpoint + cardPath, Kind: Card, MediaType: cardType, Relation: "mcp-server-card", serve: (*Server).serveCard},
		{Path: "/.well-known/ai-catalog.json", Kind: Card, MediaType: "application/ai-catalog+json", Relation: "ai-catalog", serve: (*Server).serveAICatalog},
		{Path: "/.well-known/mcp.json", Kind: Card, MediaType: jsonType, serve: (*Server).serveOlderCard},
		{Path: "/.well-known/mcp/server-card.json", Kind: Card, MediaType: jsonType, serve: (*Server).serveOlderCard},
		{Path: "/.well-known/mcp/server-cards.json", Kind: Card, MediaType: jsonType, serve: (*Server).serveOlderCards},
		{Path: auth.MetadataPath + endpoint, Kind: Metadata, MediaType: jsonType, serve: (*Server).serveMetadata},
		{Path: auth.MetadataPath, Kind: Metadata, MediaType: jsonType, serve: (*Server).serveMetadata},
		{Path: "/healthz", Kind: Health, MediaType: jsonType, serve: (*Server).serveLiveness},
		{Path: "/readyz", Kind: Health, MediaType: jsonType, NamesBuild: true, serve: (*Server).serveReadiness},
		{Path: agentfiles.IndexPath, Kind: File, MediaType: agentfiles.TextType, Relation: "llms-txt", serve: files},
		{Path: agentfiles.FullPath, Kind: File, MediaType: agentfiles.TextType, Relation: "llms-full-txt", serve: files},
		{Path: agentfiles.OutlinePath, Kind: File, MediaType: agentfiles.MarkdownType, serve: files},
		{Path: agentfiles.WellKnownOutlinePath, Kind: File, MediaType: agentfiles.MarkdownType, serve: files},
		{Path: agentfiles.SitemapPath, Kind: File, MediaType: agentfiles.XMLType, Relation: "sitemap", serve: files},
		{Path: agentfiles.RobotsPath, Kind: File, MediaType: agentfiles.TextType, serve: files},
		{Path: agentfiles.SkillsPath, Kind: File, MediaType: jsonType, Relation: "agent-skills", serve: files},
		{Path: agentfiles.ManifestPath, Kind: File, MediaType: jsonType, Relation: "docs-manifest", NamesBuild: true, serve: files},
		{Path: webpage.SearchPath, Kind: Browser, MediaType: agentfiles.HTMLType, serve: withWebsite(serveSearch)},
		{Path: webpage.StylePath, Kind: Browser, MediaType: styleType, serve: serveAsset(styleType, webpage.Style)},
		{Path: webpage.ScriptPath, Kind: Browser, MediaType: scriptType, serve: serveAsset(scriptType, webpage.Script)},
		{Path: "/", Kind: Pages, MediaType: agentfiles.HTMLType, serve: files},
	}
	for _, alias := range []string{"/api/mcp", "/.well-known/mcp"} {
		if alias != endpoint {
			routes = append(routes, Route{Path: alias, Kind: Endpoint, MediaType: jsonType, serve: (*Server).serveEndpoint})
		}
	}
	return routes
}

// A router finds a request's route. Paths are matched whole, so none needs a pattern.
type router struct {
	*Server
	routes   []Route
	handlers []http.Handler // by route
	byPath   map[string]int
	outside  http.Handler // of the base path
}

func (s *Server) newRouter() *router {
	r := &router{Server: s, routes: Routes(s.place.Endpoint), byPath: map[string]int{}}
	for i, route := range r.routes {
		r.byPath[route.Path], r.handlers = i, append(r.handlers, s.guard.Wrap(route.policy(), s.handlerOf(route)))
	}
	r.outside = s.guard.Wrap(webguard.Policy{Route: "outside", Access: webguard.Content}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Not found. The docs are below "+s.place.BasePath+"/.", http.StatusNotFound)
	}))
	return r
}

// handlerOf puts around a route what its kind needs.
func (s *Server) handlerOf(route Route) http.Handler {
	return s.authenticated(route, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case route.AboutMCP() && !s.servesMCP():
			s.serveNotFound(w, r)
		case route.Kind != Endpoint && r.Method != http.MethodGet && r.Method != http.MethodHead:
			if route.Kind == Pages {
				s.serveNotFound(w, r)
				return
			}
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "This route answers only GET and HEAD.", http.StatusMethodNotAllowed)
		default:
			if route.Kind != Health && r.Method != http.MethodPost {
				if !webguard.Admit(w, r) { // the endpoint admits a POST once it has its body
					return
				}
				s.announce(w)
			}
			route.serve(s, w, r)
		}
	}))
}

// ServeHTTP gives a route's handler the request with its path below the base.
func (r *router) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if r.gate != nil && r.gate.IsMetadata(req) { // clients look for it at the host's root
		r.handlers[r.byPath[auth.MetadataPath]].ServeHTTP(w, req)
		return
	}
	below, inside := strings.CutPrefix(req.URL.Path, r.place.BasePath)
	if !inside || below != "" && below[0] != '/' {
		r.outside.ServeHTTP(w, req)
		return
	}
	i, found := r.byPath[below]
	if !found { // people end an endpoint's URL with a slash
		if i, found = r.byPath[strings.TrimSuffix(below, "/")]; !found || r.routes[i].Kind != Endpoint {
			i = r.byPath["/"]
		}
	}
	if r.place.BasePath != "" {
		req = req.Clone(req.Context())
		req.URL.Path, req.URL.RawPath = "/"+strings.TrimPrefix(below, "/"), ""
	}
	r.handlers[i].ServeHTTP(w, req)
}

func (s *Server) servesMCP() bool { return !s.place.NoMCP && !s.live.About().NoMCP }

// served are the routes that answer now.
func (s *Server) served() []Route {
	return slices.DeleteFunc(slices.Clone(s.router.routes), func(r Route) bool { return r.AboutMCP() && !s.servesMCP() })
}

func (s *Server) announce(w http.ResponseWriter) {
	var links []string
	for _, route := range s.served() {
		if route.Relation != "" {
			links = append(links, "<"+s.place.link(route.Path)+`>; rel="`+route.Relation+`"`)
		}
	}
	if len(links) > 0 {
		w.Header().Add("Link", strings.Join(links, ", "))
	}
}

func (s *Server) serveNotFound(w http.ResponseWriter, _ *http.Request) {
	message := "Not found. The pages are listed in " + s.place.link(agentfiles.IndexPath) + "."
	if s.servesMCP() {
		message += " The MCP endpoint is " + s.place.link(s.place.Endpoint) + "."
	}
	http.Error(w, message, http.StatusNotFound)
}

func (s *Server) serveEndpoint(w http.ResponseWriter, r *http.Request) {
	// A client that asks for a stream must get 405, or some reconnect without end.
	if r.Method != http.MethodGet && r.Method != http.MethodHead || mcpserver.WantsStream(r) {
		s.endpoint.ServeHTTP(w, r)
		return
	}
	// A client that names both is a program.
	if w.Header().Add("Vary", "Accept"); prefers(r, agentfiles.HTMLType, jsonType) && !prefers(r, jsonType, agentfiles.HTMLType) {
		withWebsite(serveWelcome)(s, w, r)
	} else {
		s.serveDiscovery(w, r)
	}
}
