package source

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

// start returns a source on which Open has been called, and that tree.
func start(t *testing.T, location string, options Options) (Source, *Tree) {
	t.Helper()
	source, err := New(location, options)
	fixture.Must(t, err)
	t.Cleanup(source.Close)
	tree, err := source.Open()
	fixture.Must(t, err)
	t.Cleanup(tree.Close)
	return source, tree
}

func openRef(t *testing.T, source Source, ref string) *Tree {
	t.Helper()
	tree, err := source.OpenRef(ref)
	fixture.Must(t, err)
	t.Cleanup(tree.Close)
	return tree
}

func content(t *testing.T, tree *Tree, name string) (string, Input) {
	t.Helper()
	data, in, err := tree.Read(name)
	fixture.Must(t, err)
	return string(data), in
}

func commitFiles(t *testing.T, dir string, files fixture.Files) {
	t.Helper()
	fixture.Write(t, dir, files)
	fixture.Commit(t, dir)
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func TestOpenRefTakesEachKindOfName(t *testing.T) {
	origin := fixture.Repo(t, fixture.Files{"docs/a.md": "one"})
	first := fixture.Git(t, origin, "rev-parse", "HEAD")
	fixture.Git(t, origin, "tag", "v1.0")
	fixture.Git(t, origin, "tag", "-a", "-m", "Release", "noted")
	fixture.Git(t, origin, "tag", "-a", "-m", "Release", "nested", "noted")
	fixture.Git(t, origin, "tag", "a-blob", "HEAD:docs/a.md")
	fixture.Git(t, origin, "branch", "release/1")
	commitFiles(t, origin, fixture.Files{"docs/a.md": "two", "later/b.md": "x"})
	for _, how := range []string{"--no-local", "--shared"} {
		dir := filepath.Join(t.TempDir(), "copy")
		fixture.Git(t, origin, "clone", "-q", how, origin, dir)
		fixture.Write(t, dir, fixture.Files{"docs/a.md": "uncommitted", ".git/refs/tags/half-written": ""})
		source, _ := start(t, filepath.Join(dir, "docs"), Options{})
		for _, ref := range []string{"v1.0", "noted", "nested", "tags/v1.0", "refs/tags/v1.0", "origin/release/1", "release/1", first, strings.ToUpper(first[:7])} {
			tree := openRef(t, source, ref)
			got, in := content(t, tree, "docs/a.md")
			if rev := tree.Revision(slices.Values([]Input{in})); got != "one" || tree.Dir != "docs" || rev.Commit != first || rev.Dirty || rev.Remote != origin {
				t.Errorf("%s %s: got %q in %s at %+v", how, ref, got, tree.Dir, rev)
			}
		}
		for ref, words := range map[string]string{"v1.1": "nearest are v1.0", "a-blob": "not a commit", "../../config": "such as main", "": "no branch"} {
			_, err := source.OpenRef(ref)
			wantError(t, err, words)
		}
		later, _ := start(t, filepath.Join(dir, "later"), Options{})
		_, err := later.OpenRef("v1.0")
		wantError(t, err, "no folder later at v1.0")
	}
	plain, _ := start(t, fixture.Dir(t, nil), Options{})
	_, err := plain.OpenRef("main")
	wantError(t, err, "not tracked in a git repository")
}

func TestCommitWithholdsWhatAFolderDoes(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{
		"README.md": "x", ".env": "x", "docs/a.md": "x", "docs/.b.md": "x", "docs/huge.md": strings.Repeat("x", MaxFileSize+1),
		"docs/lfs.md": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
	})
	for name, target := range map[string]string{"in.md": "../README.md", "env.md": "../.env", "out.md": "../../x.md", "absolute.md": filepath.Join(dir, "README.md")} {
		fixture.Link(t, dir, "docs/"+name, target)
	}
	fixture.Git(t, dir, "submodule", "-q", "add", fixture.Repo(t, fixture.Files{"s.md": "x"}), "docs/sub")
	fixture.Commit(t, dir)
	source, _ := start(t, filepath.Join(dir, "docs"), Options{})
	tree := openRef(t, source, "main")
	if got, want := markdownFiles(t, tree), []string{"docs/a.md", "docs/huge.md", "docs/in.md", "docs/lfs.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, want := range map[string]error{
		"docs/.b.md": ErrHidden, "docs/env.md": ErrHidden, "docs/out.md": errOutside, "docs/absolute.md": errOutside,
		"docs/huge.md": ErrTooLarge, "docs/lfs.md": errLFSPointer, "docs/sub/s.md": errSubmodule,
	} {
		if data, _, err := tree.Read(name); !errors.Is(err, want) || data != nil {
			t.Errorf("Read(%s): %v, want %v", name, err, want)
		}
	}
	if problems := fmt.Sprint(tree.Problems()); !strings.Contains(problems, "docs/sub: the folder is left out: it is a git submodule") {
		t.Errorf("the submodule is not named: %s", problems)
	}
}

func TestUnchangedHoldsAcrossTrees(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"same.md": "same", "edited.md": "one", "undone.md": "one"})
	fixture.Git(t, dir, "tag", "v1")
	commitFiles(t, dir, fixture.Files{"edited.md": "two", "undone.md": "two"})
	fixture.Write(t, dir, fixture.Files{"undone.md": "one"})
	source, folder := start(t, dir, Options{})
	trees := []*Tree{folder, openRef(t, source, "v1"), openRef(t, source, "main")}
	for _, name := range []string{"same.md", "edited.md", "undone.md"} {
		for i, from := range trees {
			had, in := content(t, from, name)
			for j, tree := range trees {
				has, _ := content(t, tree, name)
				if tree.Unchanged(in) != (had == has) {
					t.Errorf("%s of tree %d in tree %d: Unchanged should be %v", name, i, j, had == has)
				}
				if dirty := tree == folder && name == "undone.md"; had == has && tree.Revision(slices.Values([]Input{in})).Dirty != dirty {
					t.Errorf("%s of tree %d in tree %d: Dirty should be %v", name, i, j, dirty)
				}
			}
		}
	}
}

func TestCommitsAreReadConcurrentlyAndAcrossARepack(t *testing.T) {
	dir := fixture.Repo(t, nil)
	page := func(tag, n int) string { return fmt.Sprint(strings.Repeat("A line.\n", 3000), tag, n) }
	for tag := range 4 {
		files := fixture.Files{}
		for n := range 20 {
			files[fmt.Sprintf("d%d/a.md", n)] = page(tag, n)
		}
		commitFiles(t, dir, files)
		fixture.Git(t, dir, "tag", fmt.Sprint("v", tag))
		fixture.Git(t, dir, "repack", "-qd")
	}
	source, _ := start(t, dir, Options{})
	trees := []*Tree{openRef(t, source, "v0"), openRef(t, source, "v1"), openRef(t, source, "v2"), openRef(t, source, "v3")}
	fixture.Git(t, dir, "gc", "-q", "--aggressive", "--prune=now")
	var readers sync.WaitGroup
	for tag, tree := range trees {
		for n := range 20 {
			readers.Go(func() {
				if data, _, err := tree.Read(fmt.Sprintf("d%d/a.md", n)); string(data) != page(tag, n) {
					t.Errorf("page %d of v%d: %d bytes, %v", n, tag, len(data), err)
				}
			})
		}
	}
	readers.Wait()
}

func TestTagsAreNewestFirst(t *testing.T) {
	want := []string{"web/v10", "v2.0.0", "v2.0.0-rc.10", "v2.0.0-rc.2", "v2.0.0-beta", "v1.10.1", "v1.10.post1", "v1.10.0+build", "v1.10rc1", "vue3@1.9.5", "v1.9", "vnext"}
	dir := fixture.Repo(t, nil)
	for _, tag := range append(want, "other") {
		fixture.Git(t, dir, "tag", tag)
	}
	source, _ := start(t, dir, Options{})
	if got, err := source.Tags([]string{"v*", "v2*", "w*0"}); !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
	_, err := source.Tags([]string{"v[1"})
	wantError(t, err, "unclosed")
}

func changes(t *testing.T, source Source, within time.Duration) bool {
	ctx, cancel := context.WithTimeout(t.Context(), within)
	defer cancel()
	return source.Wait(ctx) == nil
}

func TestWaitFollowsTheRefsThatWereAskedFor(t *testing.T) {
	for _, c := range []struct {
		command string
		noticed bool
	}{{"tag -f v1 main", true}, {"tag v2", true}, {"tag -d v0", true}, {"branch soon", true}, {"tag other", false}, {"pack-refs --all", false}} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			dir := fixture.Repo(t, nil)
			fixture.Git(t, dir, "tag", "v0")
			fixture.Git(t, dir, "tag", "v1")
			fixture.Commit(t, dir)
			source, _ := start(t, filepath.Join(dir, ".git"), Options{Follow: true})
			openRef(t, source, "v1")
			_, err := source.Tags([]string{"v*"})
			fixture.Must(t, err)
			_, err = source.OpenRef("soon")
			wantError(t, err, "no branch")
			fixture.Git(t, dir, strings.Fields(c.command)...)
			if c.noticed && !changes(t, source, 20*time.Second) || !c.noticed && changes(t, source, refsInterval*3/2) {
				t.Errorf("noticed should be %v", c.noticed)
			}
		})
	}
}
