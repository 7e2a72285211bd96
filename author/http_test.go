package author_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/issuer"
	"github.com/docent-mcp/docent/internal/fixture/standin"
)

const (
	resource = "https://docs.example.com/edit/mcp"
	pointer  = `resource_metadata="https://docs.example.com/edit/.well-known/oauth-protected-resource/mcp"`
	operator = "Operator <operator@example.invalid>"
)

// An auditLog keeps the audit lines, each as its fields.
type auditLog struct {
	mu    sync.Mutex
	lines []string
}

func (l *auditLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, fields, found := bytes.Cut(line, []byte("msg=audit ")); found {
		l.lines = append(l.lines, string(bytes.TrimSpace(fields)))
	}
	return len(line), nil
}

func (l *auditLog) take() (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.lines = l.lines, nil
	return lines
}

// A remote is an authoring server over HTTP, reached without a socket.
type remote struct {
	handler http.Handler
	t       *testing.T
	dir     string
	audit   *auditLog
}

func serveHTTP(t *testing.T, options author.Options) remote {
	t.Helper()
	r := remote{t: t, dir: options.Dir, audit: &auditLog{}}
	options.Logger = slog.New(slog.NewTextHandler(r.audit, nil))
	server, err := author.Open(t.Context(), options)
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	r.handler, err = server.Handler()
	fixture.Must(t, err)
	return r
}

func oauth(login *issuer.Issuer, subjects ...string) auth.Options {
	return auth.Options{Issuer: issuer.URL, Resource: resource, Transport: login, Subjects: subjects}
}

func (r remote) ask(method, path, token, body string, headers ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(r.t.Context(), method, "https://docs.example.com"+path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	r.handler.ServeHTTP(answer, request)
	return answer
}

type bearing struct {
	remote
	token string
}

func (b bearing) RoundTrip(r *http.Request) (*http.Response, error) {
	r, answer := r.Clone(r.Context()), httptest.NewRecorder()
	r.Header.Set("Authorization", "Bearer "+b.token)
	b.handler.ServeHTTP(answer, r)
	return answer.Result(), nil
}

func (r remote) as(token string) session {
	r.t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: "https://docs.example.com/mcp", HTTPClient: &http.Client{Transport: bearing{r, token}}}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(r.t.Context(), transport, nil)
	fixture.Must(r.t, err)
	r.t.Cleanup(func() { _ = client.Close() })
	return session{client, r.t, r.dir}
}

func callOf(tool string, arguments args) string {
	body, _ := json.Marshal(args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": args{"name": "authoring_" + tool, "arguments": arguments}})
	return string(body)
}

func statusAndChallenge(answer *httptest.ResponseRecorder) string {
	return fmt.Sprint(answer.Code, " ", answer.Header().Get("WWW-Authenticate"))
}

func (s session) people() string {
	return fixture.Git(s.t, s.dir, "log", "-1", "--format=%an <%ae>, %cn <%ce>", branch)
}

func TestHTTPNeedsAuth(t *testing.T) {
	dir := repo(t, kiln)
	server, err := author.Open(t.Context(), author.Options{Dir: dir})
	fixture.Must(t, err)
	defer server.Close()
	if handler, err := server.Handler(); handler != nil || err == nil {
		t.Error("there is a handler without authentication")
	}
	for _, options := range []auth.Options{{Subjects: []string{"user-1"}}, {Resource: resource}, {Issuer: issuer.URL, Resource: resource + "/", Transport: issuer.New(t)}} {
		if _, err := author.Open(t.Context(), author.Options{Dir: dir, Auth: options}); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
}

func TestOnlyAuthorsGetIn(t *testing.T) {
	login := issuer.New(t)
	r := serveHTTP(t, author.Options{Dir: repo(t, kiln), Auth: oauth(login, "user-1"), AllowPublish: true})
	const all = "docs:author docs:publish"
	create := callOf("create_branch", args{"branch": branch})
	for token, want := range map[string]string{
		"": `401 Bearer scope="docs:author", ` + pointer,
		login.Token("https://docs.example.com/mcp", issuer.Claims{"scope": all}): `401 Bearer error="invalid_token", scope="docs:author", ` + pointer,
		login.Token(resource, issuer.Claims{"scope": "docs:read docs:publish"}):  `403 Bearer error="insufficient_scope", scope="docs:author", ` + pointer,
		login.Token(resource, issuer.Claims{"scope": all, "sub": "user-2"}):      "403 ",
	} {
		for _, body := range []string{create, callOf("status", nil), `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "{"} {
			equal(t, body, statusAndChallenge(r.ask("POST", "/edit/mcp", token, body)), want)
		}
		equal(t, "GET", statusAndChallenge(r.ask("GET", "/edit/mcp", token, "")), want)
		equal(t, "a missing path", statusAndChallenge(r.ask("GET", "/missing", token, "")), want)
	}
	equal(t, "branches", fixture.Git(t, r.dir, "branch", "--list", "docs/*"), "")
	equal(t, "audit", slices.Sorted(slices.Values(r.audit.take())), []string{
		"via=http who=user-1 tool=authoring_create_branch branch=docs/work code=insufficient_scope",
		"via=http who=user-2 tool=authoring_create_branch branch=docs/work code=forbidden_subject",
	})
	equal(t, "health", r.ask("GET", "/healthz", "", "").Code, http.StatusOK)
	for _, path := range []string{auth.MetadataPath, auth.MetadataPath + "/edit/mcp", "/edit" + auth.MetadataPath + "/mcp"} {
		equal(t, path, r.ask("GET", path, "", "").Body.String(), `{"resource":"`+resource+`","authorization_servers":["`+issuer.URL+
			`"],"scopes_supported":["docs:author","docs:publish"],"bearer_methods_supported":["header"]}`+"\n")
	}
	token := login.Token(resource, issuer.Claims{"scope": "docs:author"})
	equal(t, "a web page", r.ask("POST", "/edit/mcp", token, create, "Origin", "https://other.example.com").Code, http.StatusForbidden)
	answer := r.ask("POST", "/edit/mcp", token, create)
	equal(t, "status and caching", fmt.Sprint(answer.Code, strings.HasPrefix(answer.Header().Get("Cache-Control"), "private")), "200 true")
	tools, err := r.as(token).ListTools(t.Context(), nil)
	fixture.Must(t, err)
	equal(t, "cache hint", tools.CacheScope, "private")
}

func TestThePrincipalIsTheAuthorOfEveryCommit(t *testing.T) {
	login := issuer.New(t)
	r := serveHTTP(t, author.Options{Dir: repo(t, pottery), Auth: oauth(login)})
	s := r.as(login.Token(resource, issuer.Claims{"scope": "docs:author", "name": "Zoë\ncommitter <x>", "email": "writer@example.com>\n"}))
	var called []string
	logged := func(tool string, arguments args) {
		t.Helper()
		commit := s.call(tool, arguments).Commit
		equal(t, "audit", r.audit.take(), []string{"via=http who=user-1 tool=authoring_" + tool + " branch=docs/work commit=" + commit})
		called = append(called, "authoring_"+tool)
	}
	commits := func(tool string, arguments args) {
		t.Helper()
		before := fixture.Git(t, s.dir, "rev-parse", branch)
		logged(tool, arguments)
		equal(t, tool, s.people(), "Zoë committer x <writer@example.com>, "+operator)
		equal(t, "parent", fixture.Git(t, s.dir, "rev-parse", branch+"^"), before)
	}
	logged("create_branch", args{"branch": branch})
	commits("edit_docs", s.replacing("docs/glaze.md", "# Glaze", "# Glazes"))
	commits("write_doc", args{"branch": branch, "path": "docs/fire.md", "content": "# Fire\n"})
	commits("place_doc", args{"branch": branch, "path": "docs/fire.md", "after": "docs/glaze.md"})
	commits("rename_heading", s.on("docs/clay.md", args{"section": "drying", "heading": "Resting"}))
	commits("move_doc", s.on("docs/clay.md", args{"to": "docs/earth.md"}))
	commits("delete_doc", s.on("docs/fire.md", args{}))
	commits("undo", args{"branch": branch, "commit": fixture.Git(t, s.dir, "rev-parse", branch)})
	fixture.Write(t, s.dir, fixture.Files{"docs/new.md": "# New\n"})
	fixture.Commit(t, s.dir)
	commits("sync_branch", args{"branch": branch})
	fixture.Git(t, s.dir, "fsck", "--strict")

	tools, err := s.ListTools(t.Context(), nil)
	fixture.Must(t, err)
	for _, tool := range tools.Tools {
		equal(t, tool.Name+" is called here", slices.Contains(called, tool.Name), !tool.Annotations.ReadOnlyHint)
	}
	r.as(login.Token(resource, issuer.Claims{"scope": "docs:author"})).call("edit_docs", s.replacing("docs/glaze.md", "Glazes", "Slips"))
	equal(t, "without a name", s.people(), "user-1 <>, "+operator)
	fixture.Git(t, s.dir, "fsck", "--strict")
}

func TestTheStaticTokenActsAsTheOperator(t *testing.T) {
	const token = "one-token-for-all-authors"
	r := serveHTTP(t, author.Options{Dir: repo(t, kiln), Auth: auth.Options{Token: token}, Guards: author.Guards{AllowHosts: []string{"docs.example.com"}}})
	equal(t, "another token", r.ask("POST", "/mcp", "one-token-for-all-readers", callOf("status", nil)).Code, http.StatusUnauthorized)
	s := r.as(token).branched()
	commit := s.call("edit_docs", s.replacing("docs/index.md", "bakes", "fires")).Commit
	equal(t, "people", s.people(), operator+", "+operator)
	equal(t, "audit", r.audit.take(), []string{"via=http who=static-token tool=authoring_edit_docs branch=docs/work commit=" + commit})
}

func TestALargeWriteSurvivesTheLookAtItsBody(t *testing.T) {
	login, content := issuer.New(t), "# Large\n\n"+strings.Repeat("Clay dries slowly.\n", 16000)
	r := serveHTTP(t, author.Options{Dir: repo(t, kiln), Auth: oauth(login), AllowPublish: true})
	s := r.as(login.Token(resource, issuer.Claims{"scope": "docs:author"})).branched()
	s.call("write_doc", args{"branch": branch, "path": "docs/large.md", "content": content})
	equal(t, "hash", s.hash("docs/large.md"), hashOf(content))
}

func TestPublishingNeedsItsScope(t *testing.T) {
	t.Setenv("GITHUB_TOKEN", standin.Token)
	login, forge := issuer.New(t), standin.GitHub(t, "acme/kiln")
	dir, origin := repo(t, kiln), filepath.Join(t.TempDir(), "acme", "kiln.git")
	fixture.Git(t, dir, "clone", "-q", "--bare", ".", origin)
	fixture.Git(t, dir, "remote", "add", "origin", origin)
	r := serveHTTP(t, author.Options{Dir: dir, Auth: oauth(login), AllowPublish: true, Forge: "github", ForgeURL: forge.URL + "/api/v3"})
	token := login.Token(resource, issuer.Claims{"scope": "docs:author"})
	p := publisher{r.as(token).branched(), forge, origin}
	commit := p.edit("tarball", "archive")
	r.audit.take()

	const line = "via=http who=user-1 tool=authoring_publish_draft_pr branch=docs/work "
	publish := callOf("publish_draft_pr", publishing())
	for _, answer := range []*httptest.ResponseRecorder{
		r.ask("POST", "/edit/mcp", token, publish),
		r.ask("POST", "/edit/mcp", token, strings.Replace(publish, "_publish", `\u005fpublish`, 1), "Mcp-Name", "authoring_status"),
	} {
		equal(t, "challenge", statusAndChallenge(answer), `403 Bearer error="insufficient_scope", scope="docs:author docs:publish", `+pointer)
	}
	// Go's decoder takes the second name, and the SDK's the first.
	twoNames := r.ask("POST", "/edit/mcp", token, strings.Replace(publish, `_pr"`, `_pr","NAME":"authoring_status"`, 1))
	equal(t, "refused at the tool", strings.Contains(twoNames.Body.String(), `"code":"insufficient_scope"`), true)
	equal(t, "audit", r.audit.take(), slices.Repeat([]string{line + "code=insufficient_scope"}, 3))
	equal(t, "pushed", p.pushed(), "")

	url := r.as(login.Token(resource, issuer.Claims{"scope": "docs:author docs:publish"})).call("publish_draft_pr", publishing()).URL
	equal(t, "pushed", p.pushed(), commit)
	equal(t, "audit", r.audit.take(), []string{line + "commit=" + commit + " url=" + url})
}

func TestStdioIsAuditedToo(t *testing.T) {
	audit := &auditLog{}
	s := connect(t, author.Options{Dir: repo(t, kiln), Logger: slog.New(slog.NewTextHandler(audit, nil))}).branched()
	s.call("status", nil)
	commit := s.call("edit_docs", s.replacing("docs/index.md", "bakes", "fires")).Commit
	s.try("write_doc", args{"branch": branch, "path": "src/main.go", "content": "x"})
	s.try("write_doc", args{"branch": "docs/x\nwho=another", "colour": "red"})
	if _, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: "authoring_publish_draft_pr", Arguments: publishing()}); err == nil {
		t.Error("publishing is offered")
	}
	const who = "via=stdio who=operator tool=authoring_"
	equal(t, "audit", audit.take(), []string{
		who + "edit_docs branch=docs/work commit=" + commit, who + "write_doc branch=docs/work code=forbidden_path",
		who + "write_doc branch=(invalid) code=invalid_argument", who + "publish_draft_pr branch=docs/work code=not_found",
	})
}
