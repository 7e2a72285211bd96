package doctor

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

var edits = flag.Int("edits", 8, "how many random edits each site gets")

// TestEditsAgreeWithFreshBuilds edits sites of every generator at random. Each
// state must be what the reader builds from the commit, and its new findings
// those of all checks on all pages of both commits.
func TestEditsAgreeWithFreshBuilds(t *testing.T) {
	var names []string
	for _, pattern := range []string{"../internal/snapshot/testdata/sites/*", "testdata/links*", "testdata/anchors*", "testdata/includes*", "testdata/golden*"} {
		found, err := filepath.Glob(pattern)
		fixture.Must(t, err)
		names = append(names, found...)
	}
	for seed, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(name)
			fixture.Must(t, err)
			dir := fixture.Repo(t, fixture.Archive(string(archive)))
			workshop, err := snapshot.NewWorkshop(dir)
			fixture.Must(t, err)
			commit := fixture.Git(t, dir, "rev-parse", "HEAD")
			then, random := freshSubject(t, dir, commit), rand.New(rand.NewPCG(uint64(seed), uint64(*edits)))
			for range *edits {
				before, err := workshop.At(commit)
				fixture.Must(t, err)
				edit := randomEdit(t, random, before)
				after, err := before.With(changesOf(edit))
				if err != nil {
					continue // it broke the configuration
				}
				commit = commitEdit(t, dir, edit)
				now := freshSubject(t, dir, commit)
				if got, want := describe(after.Searchable()), describe(now.snap); got != want {
					t.Fatalf("after %q the state is\n%s\nand a fresh build\n%s", edit, got, want)
				}
				got, err := Introduced(t.Context(), before, after)
				fixture.Must(t, err)
				if want := freshlyIntroduced(t, then, now); !reflect.DeepEqual(got, want) {
					t.Fatalf("after %q\ngot  %+v\nwant %+v", edit, got, want)
				}
				if then = now; random.IntN(8) > 0 {
					workshop.Keep(commit, after)
				}
			}
		})
	}
}

func freshSubject(t *testing.T, dir, commit string) *subject {
	t.Helper()
	commits, err := source.OpenCommits(dir)
	fixture.Must(t, err)
	tree, err := commits.Open(commit)
	fixture.Must(t, err)
	plan, err := snapshot.NewPlan(tree, "", nil)
	fixture.Must(t, err)
	return &subject{ctx: t.Context(), snap: new(snapshot.Builder).Build(plan), tree: tree, lines: map[string][]string{}}
}

func freshlyIntroduced(t *testing.T, then, now *subject) []Finding {
	t.Helper()
	results, err := now.runChecks(changeChecks())
	fixture.Must(t, err)
	old, err := then.runChecks(changeChecks())
	fixture.Must(t, err)
	secrets := secretLines(results)
	subtract(results, old, now, then)
	return allFindings(results, secrets)
}

func commitEdit(t *testing.T, dir string, edit fixture.Files) string {
	t.Helper()
	add := []string{"add", "--force", "--"}
	for _, change := range changesOf(edit) {
		if add = append(add, ":(literal)"+change.Path); change.Remove {
			fixture.Must(t, os.Remove(filepath.Join(dir, change.Path)))
		} else {
			fixture.Write(t, dir, fixture.Files{change.Path: string(change.Data)})
		}
	}
	fixture.Git(t, dir, add...)
	fixture.Git(t, dir, "commit", "-q", "--allow-empty", "-m", "Edit")
	return fixture.Git(t, dir, "rev-parse", "HEAD")
}

// describe gives what BuildHash covers, and what it does not.
func describe(s *snapshot.Snapshot) string {
	var out strings.Builder
	fmt.Fprintln(&out, s.BuildHash, s.Problems, s.Silences)
	for _, e := range s.Editions {
		fmt.Fprintln(&out, e.HasCode, e.Groups, len(e.Orphans()))
		for _, page := range slices.Concat(e.Pages, e.Unlisted) {
			slug := snapshot.Find([]*snapshot.Edition{e}, strings.ToUpper(page.Address))
			fmt.Fprintln(&out, page.Path, page.SourceSHA256(), len(slug) > 0 && slug[0].Page == page)
		}
	}
	return out.String()
}

func randomEdit(t *testing.T, random *rand.Rand, s *snapshot.State) fixture.Files {
	t.Helper()
	files, err := s.Tree.Files(".", markdown.IsFileName)
	fixture.Must(t, err)
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	edit := fixture.Files{}
	for range 1 + random.IntN(2) {
		name, other := pick(files...), pick(files...)
		data, _, err := s.Tree.Read(name)
		fixture.Must(t, err)
		way, err := filepath.Rel(path.Dir(name), other)
		fixture.Must(t, err)
		way = filepath.ToSlash(way)
		anchor := pick("one", "two")
		if page := s.PageOf(other); page != nil && len(page.Sections) > 0 && random.IntN(2) == 0 {
			anchor = page.Sections[random.IntN(len(page.Sections))].Anchor
		}
		content, lines := string(data), strings.SplitAfter(string(data), "\n")
		switch n := random.IntN(len(lines)); random.IntN(12) {
		case 0:
			edit[name], edit[path.Join(path.Dir(other), pick("new.md", "sub/index.md", "gone.md"))] = "", content+"\n"
		case 1:
			if len(files) > 3 {
				edit[name] = ""
			}
		case 2:
			edit[name] = "---\n" + pick("draft: true", "title: Other", "slug: other", "title: [") + "\n---\n" + content
		case 3, 4:
			edit[name] = strings.Join(slices.Delete(lines, n, n+1), "") + "\n"
		case 5:
			edit[name] = strings.ReplaceAll(content, "## ", "## Not ") + "\n"
		default:
			edit[name] = content + "\n" + pick(
				"## One", "## Two", "# Title", "[a]("+way+"#"+anchor+")", "[a]("+way+"#"+anchor+")", "[a](#"+anchor+")", "[a](gone.md)", "[a]("+strings.ToUpper(way)+")",
				"![a](gone.png)", "```", "<Note>", "<!-- docent-ignore -->\n[a](gone.md)", "ghp_"+strings.Repeat("Zk3vQ8rT1mWx", 3),
				`--8<-- "`+other+`"`, "{{#include "+way+"}}", "<!--@include: ./"+way+"-->", "import P from './"+way+"'\n\n<P />",
			) + "\n"
		}
	}
	if len(edit) == 0 {
		edit[files[0]] = "# Anew\n"
	}
	return edit
}
