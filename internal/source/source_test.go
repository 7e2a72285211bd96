package source

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func open(t *testing.T, dir string) *Tree {
	t.Helper()
	tree, err := NewFolder(dir, false).Open()
	fixture.Must(t, err)
	t.Cleanup(tree.Close)
	return tree
}

func markdownFiles(t *testing.T, tree *Tree) []string {
	t.Helper()
	files, err := tree.Files(tree.Dir, func(name string) bool { return strings.HasSuffix(name, ".md") })
	fixture.Must(t, err)
	return files
}

func TestWithheldFiles(t *testing.T) {
	outside := fixture.Dir(t, fixture.Files{"secret.md": "x"})
	dir := fixture.Repo(t, fixture.Files{
		"README.md": "x", "docs/a.md": "x", "docs/forced.local.md": "x", "docs/.hidden.md": "x", "docs/.notes/b.md": "x",
		"docs/node_modules/p/c.md": "x", ".env": "x", "shared/s.md": "x",
	})
	fixture.Write(t, dir, fixture.Files{".gitignore": "*.local.md\r\nprivate/\r\n", "docs/x.local.md": "x", "docs/private/p.md": "x", "docs/new.md": "x"})
	for name, target := range map[string]string{
		"inside.md": "../README.md", "absolute.md": filepath.Join(dir, "README.md"), "shared": "../shared", "up": "..", "self.md": "self.md",
		"out.md": filepath.Join(outside, "secret.md"), "outdir": outside, "climb.md": "../../site/README.md", "env.md": "../.env", "ignored.md": "private/p.md",
	} {
		fixture.Link(t, dir, "docs/"+name, target)
	}
	tree := open(t, filepath.Join(dir, "docs"))
	want := []string{"docs/a.md", "docs/absolute.md", "docs/forced.local.md", "docs/inside.md", "docs/new.md", "docs/shared/s.md"}
	if got := markdownFiles(t, tree); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	for name, want := range map[string]error{
		"docs/out.md": errOutside, "docs/outdir/secret.md": errOutside, "../site/README.md": errOutside, "docs/env.md": ErrHidden,
		"docs/up/.env": ErrHidden, ".git/config": ErrHidden, "docs/ignored.md": ErrIgnored, "docs/x.local.md": ErrIgnored,
		"docs/A.md": os.ErrNotExist, "docs/self.md": errLinkLoop,
	} {
		if data, _, err := tree.Read(name); !errors.Is(err, want) || data != nil {
			t.Errorf("Read(%s) = %q, %v; want %v", name, data, err, want)
		}
	}
	if problems := tree.Problems(); len(problems) != 6 {
		t.Errorf("each link that is not followed should be named; got %v", problems)
	}
}

func TestNamedFolderIsServedThoughIgnoredOrHidden(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{".gitignore": "vendor/\n", "vendor/p/a.md": "x", ".github/docs/b.md": "x", ".github/docs/.c.md": "x"})
	if got := markdownFiles(t, open(t, filepath.Join(dir, "vendor", "p"))); !slices.Equal(got, []string{"a.md"}) {
		t.Errorf("ignored: got %q", got)
	}
	if got := markdownFiles(t, open(t, filepath.Join(dir, ".github", "docs"))); !slices.Equal(got, []string{".github/docs/b.md"}) {
		t.Errorf("hidden: got %q", got)
	}
}

func TestExcludesOutsideTheWorkTree(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"a.md": "x"})
	home := fixture.Dir(t, fixture.Files{"config": "[include]\n\tpath = more\n", "ignore": "user.md\n"})
	fixture.Write(t, home, fixture.Files{"more": "[core]\n\texcludesFile = " + filepath.ToSlash(home) + "/ignore\n"})
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	fixture.Git(t, dir, "config", "core.ignoreCase", "true")
	fixture.Write(t, dir, fixture.Files{".git/info/exclude": "local.md\n", "Local.md": "x", "user.md": "x"})
	if got := markdownFiles(t, open(t, dir)); !slices.Equal(got, []string{"a.md"}) {
		t.Errorf("got %q", got)
	}
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	files := fixture.Files{}
	for _, dir := range []string{"", "a/", "a/b/", "a/a/b/", "b/", "b/c d/"} {
		for _, name := range []string{"x.md", "ax.md", "y.md", "{z}.md"} {
			files[dir+name] = "x"
		}
	}
	dir := fixture.Dir(t, files)
	fixture.Git(t, dir, "init", "-q")
	rules := []string{"*", "*/", "a", "a/", "/a", "b/", "a/b", "**/a/b", "a/**", "a/**/x.md", "**.md", "*x.md", "[!a]x.md", "[x-y].md", "?.md",
		"/x.md", "a/*", "*/y.md", "c d", "y.md  ", "{z}.md", "{x,y}.md", "# x.md", "**/b/", "[", "b/**/"}
	random := rand.New(rand.NewPCG(1, 1))
	some := func() (lines string) {
		for range random.IntN(4) {
			lines += []string{"", "", "!"}[random.IntN(3)] + rules[random.IntN(len(rules))] + "\n"
		}
		return lines
	}
	for range 150 {
		ignores := fixture.Files{".gitignore": some(), "a/.gitignore": some()}
		fixture.Write(t, dir, ignores)
		want := strings.FieldsFunc(fixture.Git(t, dir, "ls-files", "--others", "--exclude-standard", "*.md"), func(r rune) bool { return r == '\n' })
		if got := markdownFiles(t, open(t, dir)); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Fatalf("with %q\ngot  %q\nwant %q", ignores, got, want)
		}
	}
}

func revision(t *testing.T, dir string) Revision {
	t.Helper()
	tree := open(t, dir)
	if name := tree.Find(".", "docent.yaml"); name != "" {
		_, err := tree.Setting(name)
		fixture.Must(t, err)
	}
	var inputs []Input
	for _, name := range markdownFiles(t, tree) {
		_, input, _ := tree.Read(name)
		inputs = append(inputs, input)
	}
	return tree.Revision(slices.Values(inputs))
}

func TestDirty(t *testing.T) {
	write := func(name, content string) func(*testing.T, string) {
		return func(t *testing.T, dir string) { fixture.Write(t, dir, fixture.Files{name: content}) }
	}
	remove := func(name string) func(*testing.T, string) {
		return func(t *testing.T, dir string) { fixture.Must(t, os.RemoveAll(filepath.Join(dir, name))) }
	}
	git := func(args ...string) func(*testing.T, string) {
		return func(t *testing.T, dir string) { fixture.Git(t, dir, args...) }
	}
	for name, c := range map[string]struct {
		change func(*testing.T, string)
		dirty  bool
	}{
		"packed":              {git("gc", "-q"), false},
		"detached":            {git("checkout", "-q", "--detach"), false},
		"split index":         {git("update-index", "--split-index"), false},
		"unrelated file":      {write("main.go", "changed"), false},
		"ignored page":        {write("docs/x.tmp.md", "x"), false},
		"checked out as CRLF": {write("docs/a.md", "one\r\ntwo\r\n"), false},
		"edited":              {write("docs/a.md", "one\ntwO\n"), true},
		"new page":            {write("docs/new.md", "x"), true},
		"deleted page":        {remove("docs/a.md"), true},
		"deleted folder":      {remove("docs/sub"), true},
		"staged deletion":     {git("rm", "-q", "docs/a.md"), true},
		"edited setting":      {write("docent.yaml", "name: b\n"), true},
		"deleted setting":     {remove("docent.yaml"), true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := fixture.Repo(t, fixture.Files{"docs/a.md": "one\ntwo\n", "docs/sub/b.md": "b", "main.go": "x", "docent.yaml": "name: a\n", ".gitignore": "*.tmp.md\n"})
			c.change(t, dir)
			if got := revision(t, filepath.Join(dir, "docs")); got.Dirty != c.dirty || got.Commit != fixture.Git(t, dir, "rev-parse", "HEAD") {
				t.Errorf("got %+v, want dirty %t", got, c.dirty)
			}
		})
	}
}

func TestRepositoryShapes(t *testing.T) {
	inner := fixture.Repo(t, fixture.Files{"s.md": "s"})
	origin := fixture.Repo(t, fixture.Files{"docs/a.md": "a", "src/x.go": "x"})
	fixture.Link(t, origin, "docs/link.md", "a.md")
	head := fixture.Commit(t, origin)
	for name, commands := range map[string][][]string{
		"linked work tree": {{"-C", origin, "worktree", "add", "-q", "--detach", "COPY"}},
		"shallow":          {{"clone", "-q", "--depth=1", "file://" + filepath.ToSlash(origin), "COPY"}},
		"shared objects":   {{"clone", "-q", "--shared", origin, "COPY"}},
		"sparse":           {{"clone", "-q", origin, "COPY"}, {"-C", "COPY", "sparse-checkout", "set", "--sparse-index", "docs"}},
	} {
		dir := filepath.Join(t.TempDir(), "copy")
		for _, args := range commands {
			args[slices.Index(args, "COPY")] = dir
			fixture.Git(t, origin, args...)
		}
		if got := revision(t, dir); got.Commit != head || got.Dirty {
			t.Errorf("%s: got %+v", name, got)
		}
	}

	fixture.Git(t, origin, "submodule", "add", "-q", inner, "docs/module")
	fixture.Commit(t, origin)
	if got := revision(t, origin); got.Dirty {
		t.Errorf("clean submodule: got %+v", got)
	}
	fixture.Write(t, origin, fixture.Files{"docs/module/s.md": "changed"})
	if got := revision(t, origin); !got.Changed["docs/module/s.md"] {
		t.Errorf("edited submodule: got %+v", got)
	}
}

func TestNoCommitIsClaimedWithoutOne(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"a.md": "a"})
	if got := revision(t, dir); got.Commit != "" || got.Dirty {
		t.Errorf("outside git: got %+v", got)
	}
	fixture.Git(t, dir, "init", "-q", "--object-format=sha256")
	fixture.Commit(t, dir)
	tree := open(t, dir)
	if got := tree.Revision(slices.Values([]Input{})); got.Commit != "" || !got.Dirty || !strings.Contains(tree.Problems()[0].Message, "sha256") {
		t.Errorf("unreadable format: got %+v, %v", got, tree.Problems())
	}
}

func TestDiscover(t *testing.T) {
	configured := func(tree *Tree, dir string) bool { return tree.Find(dir, "docent.yaml") != "" }
	repo := fixture.Repo(t, fixture.Files{"docs/a.md": "", "src/deep/x.go": "", "pkg/docent.yaml": "", "pkg/inner/x.go": ""})
	bare := fixture.Repo(t, fixture.Files{"notes/a.md": ""})
	plain := fixture.Dir(t, fixture.Files{"docent.yaml": "", "docs/a.md": "", "sub/b.md": ""})
	for from, want := range map[string]string{
		repo + "/src/deep": repo, repo + "/pkg/inner": repo + "/pkg", bare + "/notes": bare + "/notes", plain + "/sub": plain + "/sub",
	} {
		got, err := Discover(from, configured)
		fixture.Must(t, err)
		got, _ = filepath.EvalSymlinks(got)
		if want, _ = filepath.EvalSymlinks(want); got != want {
			t.Errorf("from %s: got %s, want %s", from, got, want)
		}
	}
}

//nolint:gosec // made-up credentials, to see them dropped
func TestWebURL(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:o/r.git":                   "https://github.com/o/r/blob/c0/docs/a%20b.md",
		"https://user:token@github.com/o/r":        "https://github.com/o/r/blob/c0/docs/a%20b.md",
		"ssh://git@gitlab.example:2222/g/s/r.git/": "https://gitlab.example/g/s/r/-/blob/c0/docs/a%20b.md",
		"http://gitea.example:3000/o/r.git?t=x":    "http://gitea.example:3000/o/r/src/commit/c0/docs/a%20b.md",
		"/srv/git/r.git":                           "",
		"":                                         "",
	} {
		if got := WebURL(remote, "c0", "docs/a b.md"); got != want {
			t.Errorf("%s: got %s, want %s", remote, got, want)
		}
	}
}
