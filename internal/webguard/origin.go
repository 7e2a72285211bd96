package webguard

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

const (
	allowedHeaders = "Accept, Authorization, Content-Type, If-None-Match, Last-Event-ID, MCP-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id"
	// Checkers look for the names; "*" adds the rest, such as a page's provenance.
	exposedHeaders = "ETag, Retry-After, WWW-Authenticate, *"
)

// An originList says which web pages may read answers.
type originList struct {
	named map[string]bool
	all   bool
	// varies is set if an answer to a request without an Origin would not do for some page.
	varies bool
}

func newOriginList(options Options) (originList, error) {
	l := originList{named: map[string]bool{}, varies: len(options.AllowOrigins) > 0}
	if public, err := url.Parse(options.PublicURL); err == nil && public.Host != "" {
		origin, _ := browserOrigin(public)
		l.named[origin] = true
	}
	for _, given := range options.AllowOrigins {
		if given = strings.TrimSpace(given); given == "*" {
			if options.Private {
				return l, errors.New(`a server that needs a token cannot allow the origin "*"; name each origin, such as https://app.example.com`)
			}
			l.all = true
			continue
		}
		origin, ok := "", false
		if u, err := url.Parse(strings.TrimSuffix(given, "/")); err == nil && u.User == nil && u.Path+u.RawQuery+u.Fragment == "" {
			origin, ok = browserOrigin(u)
		}
		if !ok {
			return l, fmt.Errorf("%q is not an origin; give a scheme and a host, such as https://app.example.com, without a path or wildcard", given)
		}
		l.named[origin] = true
	}
	return l, nil
}

// browserOrigin spells a URL's origin as a browser does.
func browserOrigin(u *url.URL) (string, bool) {
	host, ok := asciiName(u.Hostname())
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := u.Port(); port != "" {
		host += ":" + port
	}
	return Origin(&url.URL{Scheme: u.Scheme, Host: host}), ok && u.Scheme != ""
}

// passes adds the CORS headers. It answers a preflight or a refusal itself, and then reports false.
func (l originList) passes(access Access, w http.ResponseWriter, r *http.Request) bool {
	origins, header := r.Header["Origin"], w.Header()
	reader := "*"
	if access != AnyOrigin {
		if reader = l.reader(origins, r.Host); l.varies || reader != "" {
			header.Add("Vary", "Origin")
		}
	}
	if reader != "" {
		header.Set("Access-Control-Allow-Origin", reader)
		header.Set("Access-Control-Expose-Headers", exposedHeaders)
	}
	if len(origins) == 0 {
		return true
	}
	preflight := r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
	if reader == "" && (preflight || access == Endpoint && !isNeighbour(origins, r.Host)) {
		Refuse(w, r, http.StatusForbidden, "origin", "Pages from this Origin may not call this server. Its operator can allow them with --allow-origin.")
		return false
	}
	if !preflight {
		return true
	}
	methods := "GET, HEAD"
	if access == Endpoint {
		methods += ", POST"
	}
	header.Set("Access-Control-Allow-Methods", methods)
	header.Set("Access-Control-Allow-Headers", allowedHeaders)
	header.Set("Access-Control-Max-Age", "3600")
	w.WriteHeader(http.StatusNoContent)
	return false
}

// reader returns the origin if it may read the answer. Even "*" does not open
// a server that is addressed as this machine, which only its own browser can reach.
func (l originList) reader(origins []string, host string) string {
	if len(origins) == 1 && (l.named[strings.ToLower(origins[0])] || l.all && !IsLoopback(hostName(host))) {
		return origins[0]
	}
	return ""
}

// isNeighbour reports an Origin of this machine or this server, which some
// clients that are not browsers send. Equal host names prove nothing, since DNS
// rebinding makes them equal; an IP address cannot be rebound.
func isNeighbour(origins []string, host string) bool {
	origin, err := url.Parse(origins[0])
	if err != nil || len(origins) > 1 || origin.Scheme != "http" && origin.Scheme != "https" {
		return false
	}
	return IsLoopback(origin.Hostname()) && IsLoopback(hostName(host)) || isAddress(origin.Hostname()) && origin.Host == host
}
