package auth

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

// MetadataPath is where RFC 9728 puts the metadata: between a resource's host and its path.
const MetadataPath = "/.well-known/oauth-protected-resource"

// splitOrigin cuts a URL that is known to parse after its host, and drops a final slash.
func splitOrigin(address string) (origin, path string) {
	u, _ := url.Parse(address)
	return u.Scheme + "://" + u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
}

// IsMetadata reports whether a request is for the metadata at one of its two places at the host's root.
func (g *Gate) IsMetadata(r *http.Request) bool {
	rest, ok := strings.CutPrefix(r.URL.EscapedPath(), MetadataPath)
	if !ok || g.options.Issuer == "" {
		return false
	}
	_, path := splitOrigin(g.options.Resource)
	return rest == "" || rest == path
}

// ServeMetadata answers anyone with the protected-resource metadata, or with 404 if there is no issuer.
func (g *Gate) ServeMetadata(w http.ResponseWriter, r *http.Request) {
	switch {
	case g.options.Issuer == "":
		refuse(w, http.StatusNotFound, "This server does not use OAuth. Ask its operator for a token.")
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		refuse(w, http.StatusMethodNotAllowed, "This route answers only GET and HEAD.")
	default:
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "public, max-age=300")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		_, _ = io.WriteString(w, mcpserver.JSON(&oauthex.ProtectedResourceMetadata{ // the client has gone
			Resource: g.options.Resource, AuthorizationServers: []string{g.options.Issuer}, BearerMethodsSupported: []string{"header"},
			ScopesSupported: union(g.options.Scopes, g.options.AdvertisedScopes, g.setup.StepUpScopes),
		})+"\n")
	}
}

// DiscoveryURLs are where an issuer may have its metadata, in the order in which MCP clients look.
func DiscoveryURLs(issuer *url.URL) []string {
	origin, tenant := issuer.Scheme+"://"+issuer.Host, strings.TrimSuffix(issuer.EscapedPath(), "/")
	return slices.Compact([]string{
		origin + "/.well-known/oauth-authorization-server" + tenant,
		origin + "/.well-known/openid-configuration" + tenant,
		origin + tenant + "/.well-known/openid-configuration",
	})
}
