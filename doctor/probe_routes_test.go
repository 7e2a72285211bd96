package doctor

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

var oneDoc = fixture.Files{"docs/glaze é.md": "# Glaze\n\nDip the pot twice.\n"}

// A proxy stands in front of a server, and may get things wrong.
type proxy func(w http.ResponseWriter, r *http.Request, server http.Handler)

// reheading changes a header of every answer.
type reheading struct {
	http.ResponseWriter
	name, value string
}

func (w reheading) WriteHeader(status int) {
	w.Header().Set(w.name, w.value)
	w.ResponseWriter.WriteHeader(status)
}

func behind(t *testing.T, options reader.Options, through proxy) string {
	t.Helper()
	server := openReader(t, options)
	return listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { through(w, r, server) }))
}

func TestDeploymentFindsWhatAProxyBreaks(t *testing.T) {
	dir := fixture.Dir(t, oneDoc)
	for name, c := range map[string]struct {
		proxy
		want []string
	}{
		"nothing": {func(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }, nil},
		"Origin is dropped": {func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			r.Header.Del("Origin")
			server.ServeHTTP(w, r)
		}, []string{"answers web pages of any Origin"}},
		"Accept is dropped from a GET": {func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodGet {
				r.Header.Del("Accept")
			}
			server.ServeHTTP(w, r)
		}, []string{"an event stream from /mcp answers 200 OK, not 405", `answers with "text/html", not "text/markdown"`}},
		"Link is dropped": {func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			server.ServeHTTP(reheading{w, "Link", ""}, r)
		}, []string{"no Link header"}},
		"a missing page is the home page": {func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if strings.HasPrefix(r.URL.Path, "/no-") {
				r.URL.Path = "/"
			}
			server.ServeHTTP(w, r)
		}, []string{"a page that does not exist answers 200"}},
		"an old copy of a page": {func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			rewriting(server, "é.md", "twice", "thric").ServeHTTP(w, r)
		}, []string{"docs/glaze é.md: warning: the page /glaze é.md is not the text"}},
		"batches run": {func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			answer := httptest.NewRecorder()
			if r.ContentLength == int64(len(`[{"jsonrpc":"2.0","id":1,"method":"tools/list"}]`)) {
				w = answer
			}
			server.ServeHTTP(w, r)
		}, []string{"runs JSON-RPC batches"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantLines(t, findingsOf(run(t, Options{Source: dir, Endpoint: behind(t, reader.Options{Source: dir}, c.proxy)}), "deployment"), c.want...)
		})
	}
}

func TestDeploymentFindsTheRoutesFromAnyEndpoint(t *testing.T) {
	dir := fixture.Dir(t, oneDoc)
	for place, endpoints := range map[reader.Place][]string{
		{}:                 {"/api/mcp", "/.well-known/mcp", "/mcp/"},
		{BasePath: "/api"}: {"/api/mcp", "/api/api/mcp"},
		{BasePath: "/kiln", Endpoint: "/v1/agents"}: {"/kiln/v1/agents", "/kiln/api/mcp"},
	} {
		server := listen(t, openReader(t, reader.Options{Source: dir, Place: place}))
		for _, endpoint := range endpoints {
			wantLines(t, findingsOf(run(t, Options{Source: dir, Endpoint: server + endpoint}), "deployment"))
		}
	}
}

func TestDeploymentOfPrivateDocsLeaksNothing(t *testing.T) {
	dir, token := fixture.Dir(t, oneDoc), rand.Text()
	public := openReader(t, reader.Options{Source: dir})
	findings := func(through proxy) string {
		endpoint := behind(t, reader.Options{Source: dir, Auth: auth.Options{Token: token}}, through)
		return findingsOf(run(t, Options{Source: dir, Endpoint: endpoint, Token: token}), "deployment")
	}
	wantLines(t, findings(func(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }))
	wantLines(t, findings(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(reheading{w, "Cache-Control", "max-age=60"}, r)
	}), "error: a private answer of /mcp may be cached in public")
	wantLines(t, findings(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.URL.Path == "/llms.txt" || strings.HasSuffix(r.URL.Path, "é.md") {
			server = public
		}
		server.ServeHTTP(w, r)
	}), "error: /glaze é.md answers without a token", "error: /llms.txt answers without a token")
}

func TestDeploymentWithMCPTurnedOff(t *testing.T) {
	dir := fixture.Dir(t, oneDoc)
	earlier := listen(t, openReader(t, reader.Options{Source: dir}))
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "mcp: {enabled: false}\ngolden_queries: [{query: pot, expect: docs/glaze é.md}]\n"})
	report := run(t, Options{Source: dir, Endpoint: listen(t, openReader(t, reader.Options{Source: dir}))})
	wantLines(t, findingsOf(report, "deployment")+findingsOf(report, "routes")+findingsOf(report, "golden-queries"))
	if got := findingsOf(run(t, Options{Source: dir, Endpoint: earlier}), "deployment"); !strings.Contains(got, "error: the route /mcp answers 200 OK, not 404") {
		t.Errorf("got %s", got)
	}
}
