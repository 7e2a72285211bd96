//go:build clients

package main

import (
	"crypto/rand"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/standin"
)

// behindProxy starts a server whose public address is known before it listens.
func behindProxy(t *testing.T, path string, args func(resource string) []string) (resource string, log func() string) {
	t.Helper()
	proxy := httptest.NewUnstartedServer(nil)
	t.Cleanup(proxy.Close)
	resource = "http://" + proxy.Listener.Addr().String() + path
	endpoint, log := startLogged(t, "docent", append(args(resource), "--http", "0")...)
	target, err := url.Parse(strings.TrimSuffix(endpoint, path))
	fixture.Must(t, err)
	proxy.Config.Handler = httputil.NewSingleHostReverseProxy(target)
	proxy.Start()
	return resource, log
}

// It needs Node, and "npm ci" in testdata/clients.
func TestOfficialClientSignsInToBothServers(t *testing.T) {
	t.Setenv("CLIENT_SECRET", rand.Text())
	t.Setenv("GITHUB_TOKEN", standin.Token)
	issuer, _ := startLogged(t, "node", "testdata/clients/issuer.js")
	dir, origin, forge := fixture.Repo(t, kilnToGuard), filepath.Join(t.TempDir(), "acme", "kiln.git"), standin.GitHub(t, "acme/kiln")
	fixture.Git(t, dir, "config", "user.name", "Operator")
	fixture.Git(t, dir, "config", "user.email", "operator@example.invalid")
	fixture.Git(t, dir, "clone", "-q", "--bare", ".", origin)
	fixture.Git(t, dir, "remote", "add", "origin", origin)

	reader, readerLog := behindProxy(t, "/docs/mcp", func(resource string) []string {
		return []string{"serve", dir, "--issuer", issuer, "--resource", resource, "--scope", "docs:read"}
	})
	author, authorLog := behindProxy(t, "/mcp", func(resource string) []string {
		settings := fixture.Dir(t, fixture.Files{"operator.yaml": "author:\n  auth:\n    issuer: " + issuer + "\n    resource: " + resource + "\n    subjects: [agent]\n"})
		return []string{"author", dir, "--config", filepath.Join(settings, "operator.yaml"), "--allow-publish", "--forge", "github", "--forge-url", forge.URL + "/api/v3"}
	})
	for _, era := range []string{"legacy", "modern"} {
		if output, err := exec.CommandContext(t.Context(), "node", "testdata/clients/sign-in.js", era, issuer, reader, author).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", era, err, output)
		}
		commit, people, _ := strings.Cut(fixture.Git(t, origin, "log", "-1", "--format=%H %an <%ae>, %cn", "docs/"+era), " ")
		if people != "Docs agent <agent@example.invalid>, Operator" {
			t.Errorf("%s: the commit is by %s", era, people)
		}
		for _, outcome := range []string{"code=insufficient_scope", "commit=" + commit} {
			if line := "audit via=http who=agent tool=authoring_publish_draft_pr branch=docs/" + era + " " + outcome; strings.Count(authorLog(), line) != 1 {
				t.Errorf("want one line with %q", line)
			}
		}
	}
	if strings.Contains(readerLog()+authorLog(), "eyJ") {
		t.Error("a token is in a log")
	}
}
