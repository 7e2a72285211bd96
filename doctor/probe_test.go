package doctor

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/reader"
)

const (
	older  = "versioned_docs/version-one/"
	french = "i18n/fr/docusaurus-plugin-content-docs/current/index.md"
)

// kiln has two versions, two locales and an unlisted page.
func kiln() fixture.Files {
	return fixture.Files{
		"docent.yaml":          "name: Kiln & Co\n",
		"docusaurus.config.js": "export default {i18n: {defaultLocale: 'en', locales: ['en', 'fr']}, presets: [['classic', {docs: {lastVersion: 'current'}}]]}\n",
		"versions.json":        `["one"]`,
		"docs/index.md":        "# Kiln\n\nIt fires clay.\n",
		"docs/glaze é.md":      "# Glaze\n\n" + strings.Repeat("Dip the pot twice.\n\n", 2500),
		"docs/backstage.md":    "---\nunlisted: true\n---\n# Backstage\n\nFor staff.\n",
		older + "index.md":     "# Kiln\n\nIt fired clay.\n",
		french:                 "# Four\n\nIl cuit.\n",
	}
}

func openReader(t *testing.T, options reader.Options) http.Handler {
	t.Helper()
	server, err := reader.Open(options)
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	_, err = server.Wait(t.Context())
	fixture.Must(t, err)
	return server
}

func listen(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func buildSnapshot(t *testing.T, dir string) *snapshot.Snapshot {
	t.Helper()
	tree, err := source.NewFolder(dir, false).Open()
	fixture.Must(t, err)
	defer tree.Close()
	plan, err := snapshot.NewPlan(tree, "", nil)
	fixture.Must(t, err)
	return new(snapshot.Builder).Build(plan)
}

// wantLines checks that there is one finding for each of want, which it holds.
func wantLines(t *testing.T, got string, want ...string) {
	t.Helper()
	lines := strings.Split(got, "\n")
	same := len(lines)-1 == len(want)
	for i := 0; same && i < len(want); i++ {
		same = strings.Contains(lines[i], want[i])
	}
	if !same {
		t.Errorf("got:\n%swant:\n%s", got, strings.Join(want, "\n"))
	}
}

// rewriting replaces text in the answers to the requests that have when in their path or body.
func rewriting(next http.Handler, when, old, replacement string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		content := answer.Body.String()
		if strings.Contains(r.URL.Path+string(body), when) {
			content = strings.Replace(content, old, replacement, 1)
			content = strings.Replace(content, old, replacement, strings.Count(when, "_")) // a tool answers twice
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = io.WriteString(w, content)
	})
}

func TestRoutesFailOnATamperedHandler(t *testing.T) {
	snap := buildSnapshot(t, fixture.Dir(t, kiln()))
	findings := func(handler http.Handler) string {
		p := &pass{subject: &subject{ctx: t.Context(), snap: snap}, check: routesCheck}
		(&probe{pass: p, want: snap, client: inProcess(handler)}).run(t.Context())
		return findingsOf(&Report{Findings: p.complete("")}, "")
	}
	wantLines(t, findings(reader.Over(snap)))
	for _, c := range []struct {
		when, old, replacement string
		want                   []string
	}{
		{"tools/list", `"readOnlyHint":true`, `"readOnlyHint":false`, []string{`error: the server has the tool "get_changes", which may edit`}},
		{"tools/list", `"name":"get_context"`, `"name":"write_doc"`, []string{`"write_doc", which may edit`, `"write_doc", which the docs give nothing`, `lacks the tool "get_context"`}},
		{"tools/list", `"tools":[`, `"nextCursor":"2","tools":[null,`, []string{"the list of tools has more than one page"}},
		{"version=one", snapshot.Find(snap.Editions, older+"index.md")[0].Page.SHA256(), "0", []string{older + "index.md: error: changed"}},
		{"version=one", `\"nextCursor\":null`, `\"next\":\"docs://catalog\"`, []string{"the catalog goes on without listing its pages"}},
		{"version=one", `\"buildHash\":\"`, `\"buildHash\":\"0`, []string{"the buildHash changed meanwhile"}},
		{"tools/list", `"tools":[`, `"tools":[` + strings.Repeat(" ", 17<<20), []string{"too large"}},
		{"read_page", "For staff", "For all", []string{"docs/backstage.md: error: altered"}},
		{"search_docs", `"structuredContent":{"results"`, `"structuredContent":{"hits"`, []string{"search_docs finds nothing"}},
		{"list_docs", `"structuredContent":{"pages"`, `"structuredContent":{"none"`, []string{"list_docs lists no page"}},
		{"/readyz", snap.BuildHash, "0", []string{"error: the route /readyz does not name the buildHash"}},
		{"server/discover", "2026-07-28", "2025-06-18", []string{"protocol 2026-07-28 has to fall back on 2025-11-25"}},
		{`"initialize"`, "2025-11-25", "1999-01-01", []string{"connecting with protocol 2025-11-25"}},
	} {
		t.Run(c.when, func(t *testing.T) {
			wantLines(t, findings(rewriting(reader.Over(snap), c.when, c.old, c.replacement)), c.want...)
		})
	}
	for _, route := range reader.Routes(reader.EndpointPath) {
		if route.Kind == reader.Pages || route.Kind == reader.Metadata {
			continue
		}
		without := http.NewServeMux()
		without.Handle("/", reader.Over(snap))
		without.Handle(route.Path, http.NotFoundHandler())
		wantLines(t, findings(without), route.Path+" answers 404")
	}
}

func TestDeploymentNamesThePagesThatDiffer(t *testing.T) {
	files := kiln()
	for i := range 600 { // more than one stretch of the catalog
		files[fmt.Sprintf(older+"p%03d.md", i)] = fmt.Sprintf("# Page %d\n", i)
	}
	endpoint := listen(t, openReader(t, reader.Options{Source: fixture.Dir(t, files)}))
	findings := func() string {
		return findingsOf(run(t, Options{Source: fixture.Dir(t, files), Endpoint: endpoint}), "deployment")
	}
	wantLines(t, findings())

	files["docent.yaml"] += "instructions: Be brief.\n"
	wantLines(t, findings(), "warning: the server has the pages of the source, but another buildHash")

	files["docs/backstage.md"] += "More.\n"
	files[french] += "Plus.\n"
	files["docs/new.md"] = "# New\n"
	delete(files, older+"p599.md")
	wantLines(t, findings(), "docs/backstage.md: error: changed", "docs/new.md: error: missing", french+": error: changed", older+"p599.md: error: extra")

	delete(files, "docs/backstage.md")
	files["versions.json"], files["versioned_docs/version-zero/index.md"] = `["zero"]`, "# Kiln\n"
	wantLines(t, findings(), "has 1 unlisted page that the source does not", `lacks version "zero"`, "docs/new.md", french)

	files = kiln()
	endpoint = listen(t, openReader(t, reader.Options{Source: fixture.Dir(t, files)}))
	delete(files, french)
	wantLines(t, findings(), `error: extra: the server has version "current" of Kiln & Co in locale "fr"`)
}

func TestDeploymentMayServeMoreAndUnderOtherNames(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"docs/index.md": "# Kiln\n\nOld.\n"})
	fixture.Git(t, dir, "tag", "v1")
	fixture.Write(t, dir, fixture.Files{"docs/index.md": "# Kiln\n\nNew.\n"})
	fixture.Commit(t, dir)
	findings := func(endpoint string) string {
		return findingsOf(run(t, Options{Source: dir, Endpoint: endpoint}), "deployment")
	}
	wantLines(t, findings(listen(t, openReader(t, reader.Options{Source: dir, Refs: []string{"v1", "main"}}))))
	copied := fixture.Dir(t, fixture.Files{"index.md": "# Kiln\n\nNew.\n"})
	wantLines(t, findings(listen(t, http.StripPrefix("/kiln", openReader(t, reader.Options{Source: copied})))+"/kiln/mcp"), "warning: the server gives its address as")

	earlier := listen(t, openReader(t, reader.Options{Source: dir, Refs: []string{"main"}}))
	fixture.Write(t, dir, fixture.Files{"docs/index.md": "# Kiln\n\nNewer.\n"})
	dirty := listen(t, openReader(t, reader.Options{Source: dir}))
	wantLines(t, findings(dirty), "warning: the server was built from files that were not committed")
	fixture.Git(t, dir, "checkout", ".")
	fixture.Commit(t, dir)
	wantLines(t, findings(earlier), "warning: the server names commit")
}

func TestTagsAreVersionsOfTheSource(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{
		"docent.yaml": "tags: [v*]\ngolden_queries:\n  - {query: wood, expect: /index, version: v1}\n", "docs/index.md": "# Kiln\n\nWood.\n",
	})
	fixture.Git(t, dir, "tag", "v1")
	fixture.Write(t, dir, fixture.Files{"docs/index.md": "# Kiln\n\nGas.\n"})
	fixture.Commit(t, dir)
	options := Options{Source: dir, Endpoint: listen(t, openReader(t, reader.Options{Source: dir}))}
	report := run(t, options)
	wantLines(t, findingsOf(report, "golden-queries")+findingsOf(report, "deployment"))
	fixture.Git(t, dir, "tag", "-f", "v1")
	report = run(t, options)
	wantLines(t, findingsOf(report, "golden-queries")+findingsOf(report, "deployment"),
		`docent.yaml:3: error: the query "wood" does not find`, "warning: the server names commit", "docs/index.md: error: changed")
}

func TestDeploymentOfProjects(t *testing.T) {
	files := fixture.Files{
		"docent.yaml": "require_version: true\nprojects:\n  - {name: a, path: a}\n  - {name: b, path: b}\n",
		"a/index.md":  "# A\n", "b/index.md": "# B\n",
	}
	endpoint := listen(t, openReader(t, reader.Options{Source: fixture.Dir(t, files)}))
	files["b/index.md"] += "More.\n"
	report := run(t, Options{Source: fixture.Dir(t, files), Endpoint: endpoint})
	wantLines(t, findingsOf(report, "deployment")+findingsOf(report, "routes"), "b/index.md: error: changed")
}

func answering(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestDeploymentExplainsWhyItFails(t *testing.T) {
	token := rand.Text()
	dir := fixture.Dir(t, fixture.Files{"index.md": "# Kiln\n"})
	closed := httptest.NewServer(nil)
	closed.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	elsewhere := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another origin was followed") }))
	for want, endpoint := range map[string]string{
		"404 Not Found | no MCP endpoint":       listen(t, openReader(t, reader.Options{Source: dir})) + "/docs?key=" + token,
		"401 Unauthorized | it asks for no":     listen(t, answering(401, "", "WWW-Authenticate", "Basic")),
		"401 Unauthorized | it does not accept": listen(t, answering(401, token, "WWW-Authenticate", "Bearer")),
		`lacks a scope; get one with "docs"`:    listen(t, answering(403, "", "WWW-Authenticate", `Bearer error="insufficient_scope", scope="docs"`)),
		"403 Forbidden | a firewall":            listen(t, answering(403, "")),
		"502 Bad Gateway | the server has":      listen(t, answering(502, "")),
		`"text/html", which is not MCP`:         listen(t, answering(200, "<p>Hello", "Content-Type", "text/html")),
		"JSON that is not MCP":                  listen(t, answering(200, `{"hello":1}`, "Content-Type", "application/json")),
		"redirects to " + elsewhere:             listen(t, answering(307, "", "Location", elsewhere+"/"+token)),
		"accepts no connection":                 closed.URL,
		"TLS certificate":                       untrusted.URL,
		"does not speak TLS":                    strings.Replace(listen(t, answering(200, "")), "http", "https", 1),
	} {
		report := run(t, Options{Source: dir, Endpoint: endpoint, Token: token})
		got := findingsOf(report, "deployment")
		if wantLines(t, got, want); report.OK || strings.Contains(got, token) {
			t.Errorf("it passes, or shows the token: %s", got)
		}
	}
}

func TestDeploymentFollowsTheChallenge(t *testing.T) {
	token := rand.Text()
	dir := fixture.Dir(t, fixture.Files{"index.md": "# Kiln\n"})
	docs := openReader(t, reader.Options{Source: dir, Auth: auth.Options{Token: token}})
	const resource = `{"resource":"SERVER/mcp","authorization_servers":["ISSUER/t"]}`
	const issuer = `{"issuer":"ISSUER/t","code_challenge_methods_supported":["S256"],"client_id_metadata_document_supported":true}`
	for _, c := range []struct {
		token, old, replacement string
		want                    []string
	}{
		{token, "", "", nil},
		{"", "", "", []string{"it needs a token; set DOCENT_TOKEN"}},
		{"", "/mcp", "/mcp/", []string{"it needs a token", "error: the protected-resource metadata names the resource"}},
		{token, `{"resource"`, "<p>", []string{"is not the JSON that clients expect"}},
		{token, `["ISSUER/t"]`, "[]", []string{"names no issuer"}},
		{token, `["ISSUER/t"]`, `["ISSUER/u"]`, []string{"has no metadata"}},
		{token, `"issuer":"ISSUER/t`, `"issuer":"ISSUER/t/`, []string{"calls itself"}},
		{token, "S256", "plain", []string{"does not offer PKCE"}},
		{token, "true", "false", []string{"warning: the issuer"}},
		{token, `"client_id_metadata_document_supported":true`, `"registration_endpoint":"ISSUER/new"`, nil},
	} {
		routes, issuerRoutes := http.NewServeMux(), http.NewServeMux()
		tokenless := func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/mcp" && r.Header.Get("Authorization") != "" {
					t.Errorf("the token went to %s", r.URL)
				}
				next.ServeHTTP(w, r)
			})
		}
		server, issuerServer := listen(t, tokenless(routes)), listen(t, tokenless(issuerRoutes))
		metadata := func(content string) http.Handler {
			return answering(200, strings.NewReplacer("SERVER", server, "ISSUER", issuerServer).Replace(strings.Replace(content, c.old, c.replacement, 1)))
		}
		issuerRoutes.Handle("/t/.well-known/openid-configuration", metadata(issuer))
		routes.Handle("/metadata", metadata(resource))
		routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/mcp" && r.Header.Get("Authorization") != "Bearer "+token {
				answering(401, "", "WWW-Authenticate", fmt.Sprintf(`Bearer resource_metadata="%s/metadata"`, server))(w, r)
			} else {
				docs.ServeHTTP(w, r)
			}
		})
		wantLines(t, findingsOf(run(t, Options{Source: dir, Endpoint: server, Token: c.token}), "deployment"), c.want...)
	}
}
