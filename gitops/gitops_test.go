package gitops

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/source"
)

const branch = "docent/fix"

func TestMain(m *testing.M) {
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL", "GIT_CONFIG_COUNT"} {
		_ = os.Unsetenv(name)
	}
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Exit(m.Run())
}

var docs = fixture.Files{"docs/a.md": "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "docs/b.md": "b\n", "docs/café.md": "c\n", "src/main.go": "package main\n"}

// A rig is a repository with a branch to edit.
type rig struct {
	*Repository
	t   *testing.T
	dir string
}

func newRig(t *testing.T) rig { return rigAt(t, fixture.Repo(t, docs)) }

func open(t *testing.T, dir, base string) rig {
	t.Helper()
	fixture.Git(t, dir, "config", "user.name", "Operator")
	fixture.Git(t, dir, "config", "user.email", "operator@example.invalid")
	r, err := Open(t.Context(), dir, base)
	fixture.Must(t, err)
	t.Cleanup(r.Close)
	return rig{r, t, dir}
}

func rigAt(t *testing.T, dir string) rig {
	t.Helper()
	r := open(t, dir, "")
	base, err := r.Base()
	fixture.Must(t, err)
	fixture.Must(t, r.Create(t.Context(), branch, base))
	return r
}

func clone(t *testing.T, from string, flags ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "clone")
	fixture.Git(t, from, append(append([]string{"clone", "-q"}, flags...), from, dir)...)
	return dir
}

func (r rig) run(args ...string) string {
	r.t.Helper()
	return fixture.Git(r.t, r.dir, args...)
}

func (r rig) tip() string {
	r.t.Helper()
	tip, err := r.Tip(branch)
	fixture.Must(r.t, err)
	return tip
}

func (r rig) try(changes ...source.Change) (string, error) {
	return r.Commit(r.t.Context(), Edit{Branch: branch, Parent: r.tip(), Message: "Edit", Changes: changes})
}

func (r rig) edit(changes ...source.Change) string {
	r.t.Helper()
	commit, err := r.try(changes...)
	fixture.Must(r.t, err)
	return commit
}

// refuses checks that an edit is refused, and that the branch stays.
func (r rig) refuses(code, mention string, changes ...source.Change) {
	r.t.Helper()
	before := r.tip()
	_, err := r.try(changes...)
	refused(r.t, err, code, mention)
	equal(r.t, "the branch after a refusal", r.tip(), before)
}

func (r rig) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(data)
}

func (r rig) script(name, body string) string {
	r.t.Helper()
	name = within(r.dir, name)
	fixture.Must(r.t, os.MkdirAll(filepath.Dir(name), 0o750))
	fixture.Must(r.t, os.WriteFile(name, []byte("#!/bin/sh\n"+body+"\n"), 0o700)) //nolint:gosec // it must run
	return name
}

func put(name, content string) source.Change { return source.Change{Path: name, Data: []byte(content)} }

func remove(name string) source.Change { return source.Change{Path: name, Remove: true} }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func refused(t *testing.T, err error, code, mention string) {
	t.Helper()
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Code != code || !strings.Contains(refusal.Error(), mention) {
		t.Errorf("got %#v, want %s that mentions %q", err, code, mention)
	}
}
