package forge

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/standin"
)

// A world stands for the network, so that no test leaves the process. It maps a probe's URL to its reply.
type world struct {
	probes map[string]standin.Fault
	// authorised is the first call that had a token.
	authorised string
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, known := w.probes[r.URL.String()]
	if token := r.Header.Get("Authorization") + r.Header.Get("Private-Token"); token != "" {
		address, _, _ := strings.Cut(r.URL.String(), "?")
		w.authorised, answer = token+" to "+address, standin.Answer(401, "{}")
	} else if !known {
		answer = standin.Answer(404, "<html>")
	}
	recorder := httptest.NewRecorder()
	answer(recorder, r, nil)
	return recorder.Result(), nil
}

//nolint:gosec // the passwords are made up
func TestDetectionAndTokens(t *testing.T) {
	probes := map[string]standin.Fault{
		"https://tea.example:8443/git/api/v1/version": standin.Answer(200, `{"version":"1.25.5"}`),
		"https://tea.example/api/v1/version":          standin.Answer(403, `{"message":"Only signed in user is allowed to call APIs."}`),
		"http://tea.example/api/v1/version":           standin.Answer(200, `{"version":"1.25.5"}`),
		"http://localhost:3000/api/v1/version":        standin.Answer(200, `{"version":"11.0.1+gitea-1.22.0"}`),
		"https://[::1]/api/v1/version":                standin.Answer(200, `{"version":"1.25.5"}`),
		"https://lab.example/gitlab/api/v4/version":   standin.Answer(401, `{"message":"401 Unauthorized"}`),
		"https://hub.example/api/v3/meta":             standin.Answer(401, "{}", "X-GitHub-Enterprise-Version", "3.17.0"),
		"https://proxy.example/meta":                  standin.Answer(200, "{}", "X-GitHub-Request-Id", "1"),
	}
	const onGitHub = "Bearer hub to https://api.github.com/repos/o/r/pulls"
	for _, c := range []struct{ remote, forge, address, env, want string }{
		{remote: "https://github.com/o/r.git", want: onGitHub},
		{remote: "https://me:hunter2@GitHub.com/o/r/", want: onGitHub},
		{remote: "git@github.com:o/r.git", want: onGitHub},
		{remote: "ssh://git@ssh.github.com:443/o/r.git", want: onGitHub},
		{remote: "/mirror/o/r.git", address: "https://api.github.com/", want: onGitHub},
		{remote: "git@gitlab.com:a/b/c/r.git", want: "lab to https://gitlab.com/api/v4/projects/a%2Fb%2Fc%2Fr/merge_requests"},
		{remote: "https://gitlab.com/a/b/r", want: "lab to https://gitlab.com/api/v4/projects/a%2Fb%2Fr/merge_requests"},
		{remote: "https://acme.ghe.com/o/r", env: "GH_HOST=acme.ghe.com", want: "Bearer hub to https://api.acme.ghe.com/repos/o/r/pulls"},
		{remote: "ssh://git@hub.example:2222/o/r", env: "GH_HOST=hub.example", want: "Bearer hub to https://hub.example/api/v3/repos/o/r/pulls"},
		{remote: "git@hub.example:o/r", forge: "github", want: "Bearer hub to https://hub.example/api/v3/repos/o/r/pulls"},
		{remote: "git@alias:o/r", address: "https://hub.example/api/v3", want: "Bearer hub to https://hub.example/api/v3/repos/o/r/pulls"},
		{remote: "git@alias:o/r", address: "https://proxy.example", want: "Bearer hub to https://proxy.example/repos/o/r/pulls"},
		{remote: "https://lab.example/gitlab/a/b/r.git", env: "GITLAB_HOST=lab.example", want: "lab to https://lab.example/gitlab/api/v4/projects/a%2Fb%2Fr/merge_requests"},
		{remote: "git@lab.example:gitlab/r.git", address: "https://lab.example/gitlab", want: "lab to https://lab.example/gitlab/api/v4/projects/gitlab%2Fr/merge_requests"},
		{remote: "https://tea.example:8443/git/o/r.git", env: "GITEA_HOST=tea.example:8443", want: "token tea to https://tea.example:8443/git/api/v1/repos/o/r/pulls"},
		{remote: "http://localhost:3000/o/r.git", want: "token tea to http://localhost:3000/api/v1/repos/o/r/pulls"},
		{remote: "git@[::1]:o/r.git", want: "token tea to https://[::1]/api/v1/repos/o/r/pulls"},
		{remote: "http://tea.example/o/r", address: "http://tea.example", want: "token tea to http://tea.example/api/v1/repos/o/r/pulls"},

		// To answer like a forge earns no token.
		{remote: "https://hub.example/o/r", want: "no_token GH_HOST=hub.example"},
		{remote: "https://lab.example/gitlab/o/r", want: "no_token GITLAB_HOST=lab.example"},
		{remote: "git@tea.example:o/r", want: "no_token GITEA_HOST=tea.example"},
		{remote: "https://codeberg.org/o/r", env: "GITEA_HOST=tea.example", want: "no_token GITEA_HOST=codeberg.org"},
		{remote: "https://github.com/o/r", env: "GH_HOST=hub.example", want: "no_token GH_HOST=github.com"},
		{remote: "http://tea.example/o/r", forge: "gitea", want: "no_token without TLS"},
		{remote: "https://me:hunter2@github.com.example/o/r", want: "forge_unknown does not answer like"},
		{remote: `C:/repos/o/r`, want: "forge_unknown a folder"},
		{remote: "https://github.com/r", want: "forge_unknown an owner"},
	} {
		t.Run(c.remote, func(t *testing.T) {
			withoutTokens(t)
			for setting := range strings.FieldsSeq("GH_TOKEN=hub GITLAB_TOKEN=lab GITEA_TOKEN=tea " + c.env) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			f, network := hurried(t, c.forge, c.address), &world{probes: probes}
			f.transport = network
			_, err := (&rig{t: t, forge: f, baseRemote: c.remote, pushRemote: c.remote}).try()
			if code, words, _ := strings.Cut(c.want, " "); strings.Contains(code, "_") {
				isRefusal(t, err, code, words)
				c.want = ""
			}
			equal(t, "call with a token", network.authorised, c.want)
			equal(t, "password shown", strings.Contains(err.Error(), "hunter2"), false)
		})
	}
}

func TestRemoteURL(t *testing.T) {
	equal(t, "short name", RemoteURL("gh:o/r", "git@github.com:o/r"), "git@github.com:o/r")
	equal(t, "proxy", RemoteURL("https://github.com/o/r", "https://cache.example/o/r"), "https://github.com/o/r")
	equal(t, "mirror", RemoteURL("https://tea.example/o/r", "/mirror/r"), "https://tea.example/o/r")
}

func TestTheTokenPushesOnlyToTheForge(t *testing.T) {
	r := newRig(t, "gitlab")
	r.pushRemote = "https://mirror.example/" + r.target
	r.publish()
	equal(t, "the credential's host", "http://"+r.pushes[0].Host, r.URL)
	r.forge = hurried(t, "", "")
	r.refused("forge_unknown", "pushed to mirror.example")
}

func TestStandInsAreDetected(t *testing.T) {
	r := newRig(t, "github")
	r.forge = hurried(t, "", "")
	r.publish()

	t.Setenv("GITLAB_TOKEN", standin.Token)
	r.Forge = standin.GitLab(t, "/code", "a/b/docs")
	r.baseRemote, r.pushRemote = r.URL+"/code/a/b/docs.git", r.URL+"/code/a/b/docs.git"
	r.publish()
	r.only()
}

func TestTokenFromGH(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gh is a shell script")
	}
	r, dir := newRig(t, "github"), t.TempDir()
	t.Setenv("GITHUB_TOKEN", "")
	r.refused("no_token", "gh auth login")

	script := "#!/bin/sh\n[ \"$*\" = 'auth token --hostname=" + strings.TrimPrefix(r.URL, "http://") + "' ] && echo ${GH_ENTERPRISE_TOKEN:-" + standin.Token + "}\n"
	fixture.Must(t, os.WriteFile(filepath.Join(dir, "gh"), []byte(script), 0o700)) //nolint:gosec // it is a program
	t.Setenv("PATH", dir)
	t.Setenv("GH_ENTERPRISE_TOKEN", "for-another-host")
	r.publish()
}

func TestBadOptions(t *testing.T) {
	for _, options := range [][2]string{{"bitbucket", ""}, {"", "git.example"}, {"", "https://me:hunter2@git.example"}, {"", "https://git.example/?token=hunter2"}} {
		if _, err := New(options[0], options[1]); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", options, err)
		}
	}
}
