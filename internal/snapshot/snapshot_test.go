package snapshot

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/source"
)

func buildWith(t *testing.T, b *Builder, dir string) *Snapshot {
	t.Helper()
	tree, err := source.NewFolder(dir, false).Open()
	fixture.Must(t, err)
	defer tree.Close()
	plan, err := NewPlan(tree, "", nil)
	fixture.Must(t, err)
	return b.Build(plan)
}

func build(t *testing.T, dir string) *Snapshot {
	t.Helper()
	return buildWith(t, new(Builder), dir)
}

func urls(e *Edition) (all []string) {
	for _, page := range e.Pages {
		all = append(all, page.URL)
	}
	return all
}

func TestContentRoot(t *testing.T) {
	for name, c := range map[string]struct {
		files  fixture.Files
		source string
		want   string
	}{
		"the folder itself": {fixture.Files{"a.md": "", "b/c.MD": "", "CONTRIBUTING.md": "", "contributing/x.mdx": "", "d.txt": ""}, ".", "/a /b/c /contributing/x"},
		"its docs folder":   {fixture.Files{"README.md": "", "Docs/a.md": ""}, ".", "/a"},
		"configured":        {fixture.Files{"docent.yaml": "root: manual\nurl: https://k.test/v/\n", "docs/a.md": "", "manual/b.md": ""}, ".", "https://k.test/v/b"},
		"from website":      {fixture.Files{"website/docent.yml": "root: ../pages\n", "docs/a.md": "", "pages/b.md": ""}, ".", "/b"},
		"excluded":          {fixture.Files{"docent.yaml": "exclude: [/in/, docs/old.md, '*.tmp.md']\n", "docs/in/a.md": "", "docs/old.md": "", "docs/x/y.tmp.md": "", "docs/x/in/k.md": ""}, ".", "/x/in/k"},
		"rules from above":  {fixture.Files{"docent.yaml": "exclude: [b.md]\n", "docs/a.md": "", "docs/g/b.md": "", "docs/g/c.md": ""}, "docs/g", "/g/c"},
		"order": {fixture.Files{"10-z.md": "", "2-y.md": "", "B.md": "", "a.md": "", "README.md": "", "last.md": "---\norder: 1\n---\n",
			"sub/index.md": "---\nweight: 2\n---\n"}, ".", "/README /last /sub/index /2-y /10-z /a /B"},
		"one address twice": {fixture.Files{"a.md": "", "a.mdx": "", "c d#.md": ""}, ".", "/a /a.mdx /c%20d%23"},
	} {
		got := urls(build(t, filepath.Join(fixture.Repo(t, c.files), c.source)).Editions[0])
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestLinksResolveOutsideTheirPage(t *testing.T) {
	links := [][2]string{
		{"#options", "https://k.test/v/g/a#options"}, {"b.md#x", "https://k.test/v/g/b#x"}, {"./b", "https://k.test/v/g/b"}, {"b.html?q", "https://k.test/v/g/b?q"},
		{"../", "https://k.test/v/index"}, {"/g/b.md", "https://k.test/v/g/b"}, {"/docs/g/b.md", "https://k.test/v/g/b"}, {"c%20d.md", "https://k.test/v/g/c%20d"},
		{"../img/x.png", "https://k.test/v/img/x.png"}, {"/pricing", "https://k.test/pricing"}, {"../../main.go", "../../main.go"}, {"mailto:a@k.test", "mailto:a@k.test"},
	}
	var source, want string
	for _, link := range links {
		source, want = source+"[l]("+link[0]+")\n", want+"[l]("+link[1]+")\n"
	}
	s := build(t, fixture.Dir(t, fixture.Files{"docent.yaml": "url: https://k.test/v", "docs/g/a.md": source, "docs/g/b.md": "", "docs/g/c d.md": "", "docs/index.md": ""}))
	if page := Find(s.Editions, "/g/a")[0].Page; page.Text != want {
		t.Errorf("got\n%s\nwant\n%s", page.Text, want)
	}
}

func TestBuildHashIsOfContentAlone(t *testing.T) {
	files := fixture.Files{"docs/index.md": "No title. [b](g/b.md)\n", "docs/g/b.md": "# B<a id=\"one\"></a>\n"}
	want := build(t, fixture.Dir(t, files)).BuildHash
	windows := fixture.Files{"main.go": "", "docs/draft.md": "---\ndraft: true\n---\n"}
	for name, content := range files {
		windows[name] = "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for name, dir := range map[string]string{
		"a commit": fixture.Repo(t, files), "the content root": filepath.Join(fixture.Dir(t, files), "docs"), "Windows": fixture.Dir(t, windows),
	} {
		if got := build(t, dir).BuildHash; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for name, content := range map[string]string{
		"docs/g/b.md": "# B<a id=\"two\"></a>\n", "docs/c.md": "", "docs/index.md": "---\ndescription: D\n---\n" + files["docs/index.md"],
		"docent.yaml": "instructions: Be brief.\n", "docent.yml": "url: https://k.test\n",
	} {
		dir := fixture.Dir(t, files)
		if fixture.Write(t, dir, fixture.Files{name: content}); build(t, dir).BuildHash == want {
			t.Errorf("a change to %s left the hash alone", name)
		}
	}
}

func TestRebuildEqualsAFreshBuildAndParsesLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	name := func() string { return fmt.Sprintf("d%d/p%d.md", random.IntN(3), random.IntN(4)) }
	dir := fixture.Dir(t, fixture.Files{"fixed.md": "# Fixed\n"})
	var b Builder
	fixed := buildWith(t, &b, dir).Editions[0].Pages[0].Document
	for round := range 60 {
		switch page := fmt.Sprintf("# Page%s\n[l](../%s)\n", strings.Repeat("!", round), name()); random.IntN(4) {
		case 0:
			fixture.Must(t, os.RemoveAll(filepath.Join(dir, name())))
		case 1:
			fixture.Write(t, dir, fixture.Files{name(): "---\ndraft: true\n---\n" + page})
		default:
			fixture.Write(t, dir, fixture.Files{name(): page})
		}
		got := buildWith(t, &b, dir)
		if want := build(t, dir); got.BuildHash != want.BuildHash {
			t.Fatalf("round %d: the rebuilt snapshot differs from a fresh one", round)
		}
		if page := Find(got.Editions, "/fixed")[0].Page; page.Document != fixed {
			t.Fatalf("round %d: an unchanged page was parsed again", round)
		}
	}
}

func TestOneBadFileStopsNothing(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"good.md": "# Good\n", "huge.md": strings.Repeat("x", source.MaxFileSize+1), "odd.md": "---\ntitle: a: b\n---\n"})
	fixture.Link(t, dir, "gone.md", "nowhere.md")
	s := build(t, dir)
	var named []string
	for _, problem := range s.Problems {
		named = append(named, problem.Path)
	}
	if !slices.Equal(urls(s.Editions[0]), []string{"/good", "/odd"}) || !slices.Equal(named, []string{"gone.md", "huge.md", "odd.md"}) || !strings.Contains(s.Problems[1].Message, "8 MiB") {
		t.Errorf("got pages %q and problems %v", urls(s.Editions[0]), s.Problems)
	}
}

func TestIncludesOfDotFilesAndLinkedDrafts(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{
		"mkdocs.yml": "markdown_extensions:\n- pymdownx.snippets: {base_path: [.parts, .]}\n", ".gitignore": ".env\n.made.md\n", ".parts/other.txt": "",
		"docs/index.md": "# Home\n\n--8<-- \".env\"\n\n--8<-- \"part.txt\"\n\n--8<-- \"plan.txt\"\n\n--8<-- \".made.md\"\n",
		"part.txt":      "Shared.\n", "notes/plan.md": "---\ndraft: true\n---\nSecret.\n",
	})
	fixture.Link(t, dir, "plan.txt", "notes/plan.md")
	const want = "# Home\n\n[Not included: `.env`: dot files are never published]\n\nShared.\n\n[Not included: `plan.txt`: the site withholds it]\n" +
		"\n[Generated by the site's build: `.made.md`]\n"
	for _, untracked := range []fixture.Files{nil, {".env": "KEY=secret\n", ".made.md": "Made.\n"}} {
		fixture.Write(t, dir, untracked)
		if got := build(t, dir).Editions[0].Pages[0].Text; got != want {
			t.Errorf("with %v: got\n%s\nwant\n%s", untracked, got, want)
		}
	}
}

func TestCommittedLinksOutOfTheProjectAreClean(t *testing.T) {
	dir, outside := fixture.Repo(t, fixture.Files{"a.md": ""}), fixture.Dir(t, fixture.Files{"b.md": ""})
	fixture.Link(t, dir, "b.md", filepath.Join(outside, "b.md"))
	fixture.Link(t, dir, "gone.md", filepath.Join(outside, "gone.md"))
	fixture.Commit(t, dir)
	if e := build(t, dir).Editions[0]; e.Revision.Dirty || !slices.Equal(urls(e), []string{"/a"}) {
		t.Errorf("got pages %q, dirty %t", urls(e), e.Revision.Dirty)
	}
}

func TestRedirectsDoNotNameWithheldPages(t *testing.T) {
	s := build(t, fixture.Dir(t, fixture.Files{
		"docent.yaml": "url: https://k.test/v\nredirects: [{from: /soon, to: /plan}, {from: /buy, to: /pricing}]\n",
		"a.md":        "", "plan.md": "---\ndraft: true\n---\n",
	}))
	if matches := Find(s.Editions, "/soon"); len(matches) > 0 {
		t.Errorf("a redirect to a draft leads to %q", matches[0].RedirectsTo)
	}
	if matches := Find(s.Editions, "/buy"); len(matches) != 1 || matches[0].RedirectsTo != "https://k.test/v/pricing" {
		t.Errorf("a redirect out of the docs gives %+v", matches)
	}
}
