package author

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/webguard"
)

// The scopes of this server. Neither implies the other.
const (
	// ScopeAuthor is needed for every request.
	ScopeAuthor = "docs:author"
	// ScopePublish is needed too, to publish.
	ScopePublish = "docs:publish"
)

// maxStrangerBytes bounds what is read, for the audit log alone, from a caller who is no author.
const maxStrangerBytes = 256 << 10

// A place is the resource's URL in parts. Only the endpoint is never empty.
type place struct{ origin, base, endpoint string }

func splitResource(resource string) (place, error) {
	if resource == "" {
		return place{endpoint: "/mcp"}, nil
	}
	address, err := url.Parse(resource)
	if err != nil || len(address.Path) < 2 || path.Clean(address.Path) != address.EscapedPath() || path.Base(address.Path) == "healthz" {
		return place{}, errors.New("the resource is not the URL of an endpoint; give one with a plain path and no final slash, such as https://author.example.com/mcp")
	}
	base, name := path.Split(address.Path)
	return place{address.Scheme + "://" + address.Host, strings.TrimSuffix(base, "/"), "/" + name}, nil
}

func (s *Server) openGate() (err error) {
	options := s.options.Auth
	if options.IsZero() {
		return nil
	}
	if s.place, err = splitResource(options.Resource); err != nil {
		return err
	}
	if options.Token == "" {
		options.Scopes = slices.Concat([]string{ScopeAuthor}, options.Scopes)
	}
	setup := auth.Setup{Logger: s.options.Logger, MetadataURL: s.place.origin + s.place.base + auth.MetadataPath + s.place.endpoint}
	if s.options.AllowPublish {
		setup.StepUpScopes = []string{ScopePublish}
	}
	s.gate, err = auth.New(options, setup)
	return err
}

// EndpointPath is where the server answers MCP over HTTP: the path of its resource, else /mcp.
func (s *Server) EndpointPath() string { return s.place.base + s.place.endpoint }

// Handler serves the endpoint, its OAuth metadata and /healthz. It fails unless Options have Auth.
func (s *Server) Handler() (http.Handler, error) {
	if s.gate == nil {
		return nil, errors.New("the authoring server is never served over HTTP without authentication; set Options.Auth")
	}
	guards := s.options.Guards
	guards.PublicURL, guards.Private = s.place.origin, true
	guard, err := webguard.New(guards, s.options.Logger)
	if err != nil {
		return nil, err
	}
	health := guard.Wrap(webguard.Policy{Route: "/healthz", Access: webguard.Probe}, http.HandlerFunc(serveHealth))
	metadata := guard.Wrap(webguard.Policy{Route: auth.MetadataPath, Access: webguard.AnyOrigin}, http.HandlerFunc(s.gate.ServeMetadata))
	endpoint := guard.Wrap(webguard.Policy{Route: s.place.endpoint, Access: webguard.Endpoint},
		s.gate.Identify(s.authorized(mcpserver.Endpoint(s.mcp, maxRequestBytes))))
	routes := map[string]http.Handler{}
	for _, base := range []string{"", s.place.base} { // a proxy may take the base off
		routes[base+"/healthz"] = health
		routes[base+auth.MetadataPath], routes[base+auth.MetadataPath+s.place.endpoint] = metadata, metadata
		routes[base+s.place.endpoint], routes[base+s.place.endpoint+"/"] = endpoint, endpoint
	}
	routes[auth.MetadataPath+s.EndpointPath()] = metadata
	missing := guard.Wrap(webguard.Policy{Route: "/", Access: webguard.Content}, s.gate.Wrap(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fmt.Sprintf("Not found. The MCP endpoint is %s.", s.place.origin+s.EndpointPath()), http.StatusNotFound)
	})))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if route, found := routes[r.URL.Path]; found {
			route.ServeHTTP(w, r)
		} else {
			missing.ServeHTTP(w, r)
		}
	}), nil
}

func serveHealth(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, `{"status":"ok"}`+"\n") // the client has gone
}

// authorized refuses with HTTP's 403, since only that makes a client ask for more scope.
// It is not the guard: the SDK may read a body differently, so [Server.accountable] checks again.
func (s *Server) authorized(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.gate.Deny(r.Context(), s.scopesOf(publishTool.Name)...) == nil {
			next.ServeHTTP(w, r) // it may call anything
			return
		}
		limit := int64(maxRequestBytes)
		if s.gate.Deny(r.Context()) != nil {
			limit = maxStrangerBytes
		}
		tool, arguments := peekCall(r, limit)
		if denial := s.gate.Deny(r.Context(), s.scopesOf(tool)...); denial != nil {
			s.audit(r.Context(), tool, arguments, outcome{code: denial.Code})
			s.gate.Refuse(w, denial)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// peekCall returns the tool that a request's body calls, if any, and leaves the body to be read again.
func peekCall(r *http.Request, limit int64) (tool string, arguments json.RawMessage) {
	var seen bytes.Buffer
	var call struct {
		Method string
		Params struct {
			Name      string
			Arguments json.RawMessage
		}
	}
	err := json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, limit), &seen)).Decode(&call)
	r.Body = io.NopCloser(io.MultiReader(&seen, r.Body))
	if err != nil || call.Method != "tools/call" {
		return "", nil
	}
	return call.Params.Name, call.Params.Arguments
}
