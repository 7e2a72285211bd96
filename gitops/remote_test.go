package gitops

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/cgi" //nolint:gosec // the fault was in Go before 1.6.3
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

func (r rig) baseRef() string {
	r.t.Helper()
	name, commit, err := r.BaseRef()
	fixture.Must(r.t, err)
	return name + " " + commit
}

func TestTheBaseIsTheRemotes(t *testing.T) {
	origin := fixture.Repo(t, docs)
	fixture.Git(t, origin, "switch", "-qc", "trunk")
	dir, mirror := clone(t, origin), clone(t, origin, "--mirror")
	fetched := fixture.Git(t, origin, "rev-parse", "HEAD")
	fixture.Write(t, dir, fixture.Files{"unpushed": "x"})
	unpushed := fixture.Commit(t, dir)
	latest := fixture.Commit(t, origin)
	fixture.Git(t, origin, "tag", "v1")

	r := open(t, dir, "")
	equal(t, "as last fetched", r.baseRef(), "origin/trunk "+fetched)
	fixture.Must(t, r.Fetch(t.Context()))
	equal(t, "fetched", r.baseRef(), "origin/trunk "+latest)
	equal(t, "the operator's refs", r.run("rev-parse", "trunk")+r.run("tag")+r.file(".git/FETCH_HEAD"), unpushed)
	equal(t, "named", open(t, dir, "origin/main").baseRef(), "origin/main "+fetched)
	equal(t, "not fetched yet", open(t, clone(t, origin, "--single-branch"), "main").baseRef(), "origin/main "+fetched)

	r = open(t, mirror, "")
	fixture.Must(t, r.Fetch(t.Context()))
	equal(t, "a mirror", r.baseRef()+" "+r.run("rev-parse", "trunk"), "origin/trunk "+latest+" "+fetched)

	_, err := Open(t.Context(), dir, "none")
	refused(t, err, "no_base", "none")
}

func TestRemotes(t *testing.T) {
	r := newRig(t)
	_, err := r.Remotes(t.Context())
	refused(t, err, "no_remote", "git remote add")
	r.run("remote", "add", "origin", "https://me:p@ss/word@example.invalid/me/docs.git?token=x")
	r.run("remote", "add", "upstream", "forge:team/docs")
	r.run("config", "url.ssh://git@example.invalid/.insteadOf", "forge:")
	remotes, err := open(t, r.dir, "").Remotes(t.Context())
	fixture.Must(t, err)
	equal(t, "a fork", remotes, Remotes{
		Base: Remote{"upstream", "ssh://git@example.invalid/team/docs", "forge:team/docs"},
		Push: Remote{"origin", "https://example.invalid/me/docs.git", "https://example.invalid/me/docs.git"},
	})
}

func TestARemoteWithAMirrorIsItsFirstAddress(t *testing.T) {
	const first = "https://forge.invalid/team/docs.git"
	r := newRig(t)
	r.run("remote", "add", "origin", first)
	r.run("remote", "set-url", "--add", "origin", "https://mirror.invalid/team/docs.git")
	remotes, err := r.Remotes(t.Context())
	fixture.Must(t, err)
	equal(t, "remotes", remotes, Remotes{Base: Remote{"origin", first, first}, Push: Remote{"origin", first, first}})
}

func TestAddressesLoseOnlyTheirSecrets(t *testing.T) {
	for written, want := range map[string]string{ //nolint:gosec // the passwords are made up
		"https://forge.invalid:8443/@team/docs": "", "https://forge.invalid/@team/docs": "", "https://[::1]:8443/@team/docs": "", "git@forge.invalid:a/b": "", "/srv/a@b": "",
		"https://me:1234@forge.invalid/a": "https://forge.invalid/a", "https://token@forge.invalid/a": "https://forge.invalid/a",
		"https://me:@forge.invalid/a": "https://forge.invalid/a", "ssh://git:word@forge.invalid:22/a": "ssh://git@forge.invalid:22/a",
	} {
		got, _ := withoutSecrets(written)
		equal(t, written, got, cmp.Or(want, written))
	}
}

// serve puts a bare copy of a repository behind a password. It repeats a wrong one in its answer.
func serve(t *testing.T, from, password string) (address, dir string) {
	dir = clone(t, from, "--bare")
	program, err := exec.LookPath("git")
	fixture.Must(t, err)
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(dir), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=x"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch _, given, ok := req.BasicAuth(); {
		case !ok:
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		case given != password:
			http.Error(w, "wrong: "+given, http.StatusForbidden)
		default:
			backend.ServeHTTP(w, req)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/clone", dir
}

func TestPushUsesATokenOnlyWhereGitHasNothing(t *testing.T) {
	r := newRig(t)
	address, remote := serve(t, r.dir, "right")
	r.run("remote", "add", "origin", address)
	r.run("config", "credential.helper", r.script(".git/helper", `cat >>"$0.log"`))
	r.run("config", "core.askPass", r.script(".git/ask", `echo asked >>"$0.log"; echo right`))
	r.run("config", "push.followTags", "true")
	r.run("tag", "-am", "Tag", "v1")
	push := func(token Credential) error { return r.Push(t.Context(), branch, r.tip(), token) }
	host := strings.Split(address, "/")[2]

	r.edit(put("a", "1"))
	refused(t, push(Credential{}), "push_denied", "credentials")
	refused(t, push(Credential{"example.invalid", "x", "right"}), "push_denied", "credentials")
	err := push(Credential{host, "x", "hunter2"})
	if refused(t, err, "push_denied", "wrong"); strings.Contains(fmt.Sprint(err), "hunter2") {
		t.Errorf("the token is in %v", err)
	}
	for range 2 {
		fixture.Must(t, push(Credential{host, "x", "right"}))
	}
	equal(t, "pushed", fixture.Git(t, remote, "rev-parse", branch)+fixture.Git(t, remote, "tag"), r.tip())
	equal(t, "prompts", r.file(".git/ask.log"), "")
	equal(t, "the operator's helper saw a password", strings.Contains(r.file(".git/helper.log"), "password"), false)

	r.script(".git/helper", "echo username=x; echo password=right")
	r.edit(put("a", "2"))
	fixture.Must(t, push(Credential{host, "x", "hunter2"}))
}

func TestPushIsNeverForced(t *testing.T) {
	origin := clone(t, fixture.Repo(t, docs), "--bare")
	ours, theirs := rigAt(t, clone(t, origin)), rigAt(t, clone(t, origin))
	ours.run("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
	fixture.Must(t, theirs.Push(t.Context(), branch, theirs.edit(put("a", "theirs")), Credential{}))
	refused(t, ours.Push(t.Context(), branch, ours.edit(put("a", "ours")), Credential{}), "push_rejected", "never forces")
	refused(t, ours.Push(t.Context(), "main", ours.tip(), Credential{}), "invalid_branch", "base")
	equal(t, "the remote", fixture.Git(t, origin, "rev-parse", branch), theirs.tip())

	theirs.script(filepath.Join(origin, "hooks/pre-receive"), "echo frozen >&2; exit 1")
	refused(t, theirs.Push(t.Context(), branch, theirs.edit(put("a", "more")), Credential{}), "push_failed", "frozen")
	// Gitea lets a reader send a push, and turns it down in its hook.
	theirs.script(filepath.Join(origin, "hooks/pre-receive"), "echo error: User permission denied for writing. >&2; exit 1")
	refused(t, theirs.Push(t.Context(), branch, theirs.tip(), Credential{}), "push_denied", "permission denied")
}

func TestErrorsHoldNoCredentials(t *testing.T) {
	dir := fixture.Repo(t, docs)
	address, _ := serve(t, dir, "right")
	for _, written := range []string{strings.Replace(address, "://", "://me:hunter2@", 1), strings.Replace(address, "://", "://hunter2@", 1), address + "?key=hunter2"} {
		r := rigAt(t, clone(t, dir))
		r.run("remote", "set-url", "origin", written)
		for _, err := range []error{r.Fetch(t.Context()), r.Push(t.Context(), branch, r.tip(), Credential{})} {
			if err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: got %v", written, err)
			}
		}
	}
}

func TestFetchEndsWithItsContext(t *testing.T) {
	r := open(t, clone(t, fixture.Repo(t, docs)), "")
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }))
	defer server.Close() // which waits for git's helper to hang up
	r.run("remote", "set-url", "origin", server.URL)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	is(t, r.Fetch(ctx), context.DeadlineExceeded)
}

func TestTokensTravelOnlyOverTLSToTheirHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://Forge.invalid/a/b": "https://Forge.invalid", "https://forge.invalid:443/a": "https://forge.invalid:443",
		"http://forge.invalid/a": "", "https://forge.invalid:8443/a": "", "https://forge.invalid.other.invalid/a": "", "git@forge.invalid:a/b": "",
	} {
		equal(t, address, Credential{Host: "forge.invalid", Token: "t"}.scope(address), want)
	}
}
