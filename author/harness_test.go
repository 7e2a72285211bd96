package author_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/internal/fixture"
)

func TestMain(m *testing.M) {
	if err := errors.Join(os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull), os.Setenv("GIT_CONFIG_NOSYSTEM", "1")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// branch is the one that a session makes, and that its helpers use.
const branch = "docs/work"

var kiln = fixture.Archive(`
-- README.md --
# Kiln's repository
-- src/main.go --
package main
-- docs/index.md --
# Kiln

Kiln bakes static sites. Start with [installing](guide/install.md#linux).
-- docs/guide/install.md --
---
title: Installing
---
Kiln is one binary.

## Linux

Unpack the tarball.

### Debian

Use the apt repository.

## Windows

Run the installer.
-- docs/guide/secret.md --
---
draft: true
---
# Zeppelin launch
`)

// A session is a client of an authoring server, over its stdio transport.
type session struct {
	*mcp.ClientSession
	t   *testing.T
	dir string
}

// repo commits files in a repository that has an operator's identity.
func repo(t *testing.T, files fixture.Files) string {
	t.Helper()
	dir := fixture.Repo(t, files)
	fixture.Git(t, dir, "config", "user.name", "Operator")
	fixture.Git(t, dir, "config", "user.email", "operator@example.invalid")
	return dir
}

// start serves a new repository, and makes the branch.
func start(t *testing.T, files fixture.Files) session {
	t.Helper()
	return connect(t, author.Options{Dir: repo(t, files)}).branched()
}

func (s session) branched() session {
	s.t.Helper()
	fixture.Git(s.t, s.dir, "branch", branch, "main")
	return s
}

func connect(t *testing.T, options author.Options) session {
	t.Helper()
	server, err := author.Open(t.Context(), options)
	fixture.Must(t, err)
	requests, toServer := io.Pipe()
	replies, toClient := io.Pipe()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_ = server.ServeStdio(t.Context(), requests, toClient)
		_ = toClient.Close()
	}()
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: toServer}, nil)
	fixture.Must(t, err)
	t.Cleanup(func() {
		_ = client.Close()
		<-stopped
		server.Close()
	})
	return session{client, t, options.Dir}
}

// args are a call's arguments, as loosely typed as a client's.
type args map[string]any

// A reply has the common fields of any tool's reply or failure. Decode others from structured.
type reply struct {
	Branch, Commit, Path, SHA256, Content, Markdown, URL string
	Code, Message, NextStep, CurrentSHA256, Diff         string
	Candidates, ByHand, Outline                          []string
	Unchanged, OK                                        bool
	NextOffset                                           *int
	Total                                                int
	Findings                                             []doctor.Finding
	Files                                                []struct {
		Path, SHA256 string
		Deleted      bool
	}
	Results []struct {
		Path, Section, Snippet string
		Line                   int
	}

	text       string
	structured []byte
	failed     bool
}

// try calls authoring_TOOL.
func (s session) try(tool string, arguments args) reply {
	s.t.Helper()
	result, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: "authoring_" + tool, Arguments: arguments})
	fixture.Must(s.t, err)
	content, _ := result.Content[0].(*mcp.TextContent)
	r := reply{text: content.Text, failed: result.IsError}
	r.structured, err = json.Marshal(result.StructuredContent)
	fixture.Must(s.t, err)
	fixture.Must(s.t, json.Unmarshal(r.structured, &r))
	return r
}

func (s session) call(tool string, arguments args) reply {
	s.t.Helper()
	r := s.try(tool, arguments)
	if r.failed {
		s.t.Fatalf("%s failed: %s", tool, r.text)
	}
	return r
}

// refused expects a failure that has a code and some words, and that moves no branch.
func (s session) refused(tool string, arguments args, code, words string) reply {
	s.t.Helper()
	before := fixture.Git(s.t, s.dir, "for-each-ref", "refs/heads")
	r := s.try(tool, arguments)
	if !r.failed || r.Code != code || r.NextStep == "" || !strings.Contains(r.text, words) {
		s.t.Errorf("%s %.200v: want %s with %q, got %s", tool, arguments, code, words, r.text)
	}
	equal(s.t, "branches after a refusal", fixture.Git(s.t, s.dir, "for-each-ref", "refs/heads"), before)
	return r
}

// stored returns a file's bytes on the branch, as git gives them.
func (s session) stored(path string) string {
	s.t.Helper()
	data, err := exec.CommandContext(s.t.Context(), "git", "-C", s.dir, "cat-file", "blob", branch+":"+path).Output()
	fixture.Must(s.t, err)
	return string(data)
}

// hash is that of a file on the branch.
func (s session) hash(path string) string {
	s.t.Helper()
	return hashOf(s.stored(path))
}

func hashOf(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// replacing returns the arguments of an edit_docs call that replaces one text on the branch.
func (s session) replacing(path, oldText, newText string) args {
	s.t.Helper()
	return args{"branch": branch, "edits": []args{{"path": path, "expectedSha256": s.hash(path), "oldText": oldText, "newText": newText}}}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}
