package source

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/cgi" //nolint:gosec // it serves only the test, on loopback
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"github.com/docent-mcp/docent/internal/fixture"
)

// privateCache gives the test a cache folder of its own, and no tokens.
func privateCache(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN", "GH_HOST", "GITHUB_SERVER_URL", "GITLAB_HOST", "CI_SERVER_URL", "GITEA_HOST"} {
		t.Setenv(name, "")
	}
}

// backend serves the repository in dir at /site.
func backend(t *testing.T, dir string) http.Handler {
	git, err := exec.LookPath("git")
	fixture.Must(t, err)
	return &cgi.Handler{Path: git, Args: []string{"http-backend"}, Stderr: io.Discard, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(dir), "GIT_HTTP_EXPORT_ALL=1"}}
}

// remotes serve a repository, and return its URL and a way to take it down.
var remotes = map[string]func(t *testing.T, dir string) (url string, down func()){
	"http": func(t *testing.T, dir string) (string, func()) {
		server := httptest.NewServer(backend(t, dir))
		t.Cleanup(server.Close)
		return server.URL + "/site", server.Close
	},
	"git": func(t *testing.T, dir string) (string, func()) {
		listener := listen(t, func(conn net.Conn) {
			daemon := exec.CommandContext(t.Context(), "git", "daemon", "--inetd", "--export-all", "--log-destination=none", "--base-path="+filepath.Dir(dir))
			daemon.Stdout = conn
			if input, err := daemon.StdinPipe(); err == nil {
				go func() { _, _ = io.Copy(input, conn); input.Close() }()
				_ = daemon.Run() // the client reports a failure
			}
		})
		return "git://" + listener.Addr().String() + "/site", func() { listener.Close() }
	},
	"file": func(t *testing.T, dir string) (string, func()) {
		return "file://" + filepath.ToSlash(dir), func() { fixture.Must(t, os.Rename(dir, dir+".gone")) }
	},
}

func listen(t *testing.T, serve func(net.Conn)) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { serve(conn); _ = conn.Close() }()
		}
	}()
	return listener
}

func TestMirrorFollowsItsRemoteAndOutlivesIt(t *testing.T) {
	privateCache(t)
	for kind, serve := range remotes {
		t.Run(kind, func(t *testing.T) {
			dir := fixture.Repo(t, fixture.Files{"a.md": "one"})
			fixture.Git(t, dir, "tag", "-a", "-m", "Release", "v1")
			fixture.Git(t, dir, "tag", "v0")
			fixture.Git(t, dir, "branch", "topic")
			commitFiles(t, dir, fixture.Files{"a.md": "two"})
			url, down := serve(t, dir)
			source, tree := start(t, url, Options{Follow: true})
			if got, _ := content(t, tree, "a.md"); got != "two" || tree.Name != "site" || tree.Revision(nil).Remote != url {
				t.Errorf("got %q in %s at %+v", got, tree.Name, tree.Revision(nil))
			}

			fixture.Git(t, dir, "tag", "-d", "v0")
			fixture.Git(t, dir, "branch", "-m", "topic", "topic/deeper")
			fixture.Git(t, dir, "tag", "-f", "v1")
			fixture.Write(t, dir, fixture.Files{"a.md": "forced"})
			fixture.Git(t, dir, "commit", "-qa", "--amend", "-m", "Rewritten")
			if !changes(t, source, 20*time.Second) {
				t.Fatal("the force push was not noticed")
			}
			source.Close()

			down()
			var log bytes.Buffer
			source, tree = start(t, url, Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
			if !strings.Contains(log.String(), "the copy in the cache is served") {
				t.Errorf("no warning: %s", &log)
			}
			for want, tree := range map[string]*Tree{"forced": tree, "two": openRef(t, source, "v1"), "one": openRef(t, source, "origin/topic/deeper")} {
				if got, _ := content(t, tree, "a.md"); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
			if tags, _ := source.Tags([]string{"*"}); !slices.Equal(tags, []string{"v1"}) {
				t.Errorf("got the tags %q", tags)
			}
			_, err := New(url+"-other", Options{})
			wantError(t, err, "no copy in the cache yet")
		})
	}
}

func TestCacheIsPrivateAndSafeToShare(t *testing.T) {
	privateCache(t)
	dir := fixture.Repo(t, fixture.Files{"a.md": "one"})
	var cut atomic.Bool
	handler := backend(t, dir)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || cut.Swap(true) {
			handler.ServeHTTP(w, r)
			return
		}
		whole := httptest.NewRecorder()
		handler.ServeHTTP(whole, r)
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()-120])
	}))
	defer server.Close()
	url := server.URL + "/site"
	_, err := New(url, Options{})
	wantError(t, err, "no copy in the cache yet")

	var starts sync.WaitGroup
	for range 4 {
		starts.Go(func() {
			source, err := New(url, Options{})
			if err == nil {
				var tree *Tree
				if tree, err = source.Open(); err == nil {
					defer tree.Close()
					_, _, err = tree.Read("a.md")
				}
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	c, err := newClone(url)
	fixture.Must(t, err)
	fixture.Git(t, c.dir, "fsck", "--full")
	if info, _ := os.Stat(c.dir); runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the cache has the mode %v", info.Mode())
	}
}

func TestFileURLNeedsNoGitProgram(t *testing.T) {
	privateCache(t)
	dir := fixture.Repo(t, fixture.Files{"a.md": "one"})
	t.Setenv("PATH", "")
	_, tree := start(t, "file://"+filepath.ToSlash(dir), Options{})
	if got, _ := content(t, tree, "a.md"); got != "one" {
		t.Errorf("got %q", got)
	}
}

func serverAt(t *testing.T, url string) (*server, *clone) {
	endpoint, err := parseURL(url)
	fixture.Must(t, err)
	c, err := newClone(url)
	fixture.Must(t, err)
	s, _ := newRemote(endpoint).(*server)
	return s, c
}

func TestSilentServerTimesOut(t *testing.T) {
	privateCache(t)
	listener := listen(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	for _, scheme := range []string{"http", "git"} {
		s, c := serverAt(t, scheme+"://"+listener.Addr().String()+"/site")
		s.patience = 100 * time.Millisecond
		_, err := s.fetch(t.Context(), c)
		wantError(t, err, "no answer for 100ms")
	}
}

func TestTokenOpensAPrivateRemoteAndIsNeverShown(t *testing.T) {
	privateCache(t)
	handler := backend(t, fixture.Repo(t, fixture.Files{"a.md": "one"}))
	forge := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, token, _ := r.BasicAuth(); token {
		case "right":
			handler.ServeHTTP(w, r)
		case "echoed":
			line := "ERR " + token + " " + r.Header.Get("Authorization")
			fmt.Fprintf(w, "%04x%s", len(line)+4, line) //nolint:gosec // git's protocol, not a web page
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer forge.Close()
	t.Setenv("GITEA_HOST", forge.URL)
	for token, words := range map[string]string{"right": "", "": "set GITHUB_TOKEN", "wrong": "refuses the token", "echoed": "[token] Basic [token]"} {
		t.Setenv("GITEA_TOKEN", token)
		s, c := serverAt(t, forge.URL+"/site")
		s.client = githttp.NewClient(forge.Client())
		if latest, err := s.fetch(t.Context(), c); words != "" {
			wantError(t, err, words)
		} else if latest["HEAD"].IsZero() {
			t.Errorf("got %v, %v", latest, err)
		}
	}
}

func TestEachTokenHasOneHost(t *testing.T) {
	privateCache(t)
	for name, value := range map[string]string{"GH_TOKEN": "hub", "GITLAB_TOKEN": "lab", "GITLAB_HOST": "https://Lab.example:8443/", "GITEA_TOKEN": "tea"} {
		t.Setenv(name, value)
	}
	for url, want := range map[string]string{
		"https://GitHub.com/o/r": "hub", "https://github.com:443/o/r": "hub", "https://lab.example:8443/o/r": "lab",
		"http://github.com/o/r": "", "git@github.com:o/r": "", "https://github.com.example/o/r": "", "https://github.com:8443/o/r": "",
		"https://gitlab.com/o/r": "", "https://lab.example/o/r": "", "https://gitea.example/o/r": "",
	} {
		endpoint, err := parseURL(url)
		fixture.Must(t, err)
		if got := tokenFor(endpoint); got != want {
			t.Errorf("%s gets the token %q, want %q", url, got, want)
		}
	}
}

func TestURLs(t *testing.T) {
	for location, want := range map[string]bool{
		"https://h/r": true, "HTTP://h/r": true, "ssh://git@h/r": true, "git://h/r": true, "file:///r": true, "git@h:o/r.git": true, "h.example:o/r": true,
		"docs": false, `C:\docs`: false, "C:/docs": false, "./a@b:c": false, "repo.git": false, "": false,
	} {
		if IsGitURL(location) != want {
			t.Errorf("IsGitURL(%q) should be %v", location, want)
		}
	}
	for _, url := range []string{
		"https://me:s3cret@h/r", "https://s3cret@h/r", "ssh://me:s3cret@h/r", "me:s3cret@h:r", "https://h/r?token=s3cret", "https://me:s3cret%@h/r", "https://me:s3cret/x@h/r",
	} {
		if _, err := parseURL(url); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
