package reader

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// EndpointPath is where a Server answers MCP over HTTP, unless its Place says otherwise.
const EndpointPath = "/mcp"

// A Place says where a Server is reached over HTTP. None of it is guessed from a request's headers.
type Place struct {
	// PublicURL is where clients reach the routes, such as https://example.com/docs.
	PublicURL string
	// BasePath is what the path of each request starts with. If empty, it is
	// that of PublicURL; "/" is for a proxy that takes that off.
	BasePath string
	// Endpoint is the path of the MCP endpoint below the base.
	Endpoint string
	// NoMCP turns off the endpoint and the documents about it.
	NoMCP bool
}

// settled checks a place and fills in its defaults. No path then ends in a slash.
func (p Place) settled() (Place, error) {
	if p.PublicURL = strings.TrimRight(strings.TrimSpace(p.PublicURL), "/"); p.PublicURL != "" {
		public, err := url.Parse(p.PublicURL)
		if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Host == "" || public.User != nil || strings.ContainsAny(p.PublicURL, "?# \"<>") {
			return p, errors.New("the public URL is not usable; give one such as https://example.com/docs, without credentials or a query")
		}
		p.BasePath = cmp.Or(p.BasePath, public.Path)
	}
	p.Endpoint = cmp.Or(p.Endpoint, EndpointPath)
	for _, name := range []*string{&p.BasePath, &p.Endpoint} {
		*name = strings.TrimRight("/"+strings.Trim(*name, "/ "), "/")
		if *name != "" && (path.Clean(*name) != *name || (&url.URL{Path: *name}).EscapedPath() != *name) {
			return p, fmt.Errorf("%q is not usable in a route; give a plain path such as /docs", *name)
		}
	}
	if p.Endpoint == "" || slices.ContainsFunc(Routes(p.Endpoint), func(r Route) bool { return r.Path == p.Endpoint && r.Kind != Endpoint }) {
		return p, fmt.Errorf("the MCP endpoint cannot be at %q, which is another route; choose a path such as /mcp", cmp.Or(p.Endpoint, "/"))
	}
	return p, nil
}

// link returns a route's address: absolute if the public URL is known, else from the host's root.
func (p Place) link(route string) string { return cmp.Or(p.PublicURL, p.BasePath) + route }

// publicPath is link without the origin, for the routes' common start.
func (p Place) publicPath() string {
	public, _ := url.Parse(p.link("")) // settled has checked it
	return public.EscapedPath()
}

// absolute is link, but on a loopback socket it knows the host without a public URL.
func (p Place) absolute(r *http.Request, route string) string {
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && p.PublicURL == "" && local.IP.IsLoopback() {
		return "http://" + local.String() + p.link(route)
	}
	return p.link(route)
}
