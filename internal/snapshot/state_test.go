package snapshot

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

func headState(t *testing.T, dir string) (*Workshop, *State) {
	t.Helper()
	w, err := NewWorkshop(dir)
	fixture.Must(t, err)
	s, err := w.At(fixture.Git(t, dir, "rev-parse", "HEAD"))
	fixture.Must(t, err)
	return w, s
}

func written(t *testing.T, s *State, name, content string) *State {
	t.Helper()
	next, err := s.With([]source.Change{{Path: name, Data: []byte(content)}})
	fixture.Must(t, err)
	return next
}

func TestStateIsOfItsCommitAndFolder(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"manual/a.md": "# A\n", "manual/b.md": "# B\n", "other/c.md": "# C\n"})
	fixture.Write(t, dir, fixture.Files{"manual/a.md": "# Not committed\n"})
	w, s := headState(t, filepath.Join(dir, "manual"))
	if s.Pages() != 2 || s.PageOf("manual/a.md").Title != "A" {
		t.Errorf("the pages are %v", urls(s.Editions[0]))
	}
	next := written(t, s, "manual/a.md", "# A\n\nMore.\n")
	if next.PageOf("manual/b.md") != s.PageOf("manual/b.md") || strings.Contains(s.PageOf("manual/a.md").Text, "More") {
		t.Error("an edit must share the other pages, and leave the first state alone")
	}
	fixture.Write(t, dir, fixture.Files{"manual/a.md": "# A\n\nMore.\n"})
	commit := fixture.Commit(t, dir)
	w.Keep(commit, next)
	fixture.Git(t, dir, "gc", "-q", "--prune=now")
	kept, err := w.At(commit)
	fixture.Must(t, err)
	if r := kept.Editions[0].Revision; kept.PageOf("manual/a.md") != next.PageOf("manual/a.md") || r.Commit != commit || r.Dirty {
		t.Errorf("the kept state was built again, or is at %+v", r)
	}
	for _, s := range []*State{s, next, kept} {
		if data, _, err := s.Tree.Read("other/c.md"); string(data) != "# C\n" {
			t.Errorf("after git gc a read gives %q, %v", data, err)
		}
	}
}

func TestRemovingTheLastPageServesNoOtherFolder(t *testing.T) {
	_, s := headState(t, fixture.Repo(t, fixture.Files{"docs/a.md": "# A\n", "notes/private.md": "# Private\n"}))
	_, err := s.With([]source.Change{{Path: "docs/a.md", Remove: true}})
	if problem, ok := errors.AsType[text.Problem](err); !ok || problem.Path != "docs" {
		t.Errorf("got %v", err)
	}
}

func TestStateIncludes(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{
		"mkdocs.yml":    "site_name: Kiln\nmarkdown_extensions: [pymdownx.snippets]\n",
		"docs/a.md":     "# A\n",
		"docs/draft.md": "---\ndraft: true\n---\n--8<-- \"outer.md\"\n--8<-- \".env\"\n--8<-- \"missing.py\"\n--8<-- \"docs/link.txt\"\n",
		"outer.md":      "--8<-- \"src/inner.py\"\n", "src/inner.py": "pass\n", "src/linked.py": "pass\n", ".env": "KEY=1\n",
	})
	fixture.Link(t, dir, "docs/link.txt", "../src/linked.py")
	fixture.Git(t, dir, "init", "-q")
	fixture.Commit(t, dir)
	_, s := headState(t, dir)
	got := s.Includes("docs/draft.md")
	for _, name := range []string{"outer.md", "src/inner.py", ".env", "missing.py", "docs/link.txt", "src/linked.py"} {
		if !slices.Contains(got, name) {
			t.Errorf("%v lacks %s", got, name)
		}
	}
	if got := s.Includes("docs/a.md"); len(got) > 0 {
		t.Errorf("a page without includes has %v", got)
	}
}

func TestChainsOfStatesKeepOnlyTheLast(t *testing.T) {
	_, first := headState(t, fixture.Repo(t, fixture.Files{"docs/a.md": "# A\n", "docs/b.md": "[a](a.md#a)\n"}))
	const edits, size = 100, 100 << 10
	s := first
	inUse := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // and what pools held
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	start := inUse()
	for i := range edits {
		next := written(t, s, "docs/a.md", fmt.Sprintf("# A %d\n\n%d%s\n", i/3, i, strings.Repeat("a", size)))
		Differ(s, next)
		s = next
	}
	if grown := inUse() - start; grown > edits*size/4 {
		t.Errorf("%d edits of %d bytes keep %d", edits, size, grown)
	}
	runtime.KeepAlive(s)
}

func TestStatesAreSafeToShare(t *testing.T) {
	_, s := headState(t, fixture.Repo(t, fixture.Files{"docs/a.md": "# A\n", "docs/b.md": "[a](a.md#a) [c](c.md)\n", "docs/LICENSE.md": "Free.\n"}))
	var writers sync.WaitGroup
	for i, name := range slices.Repeat([]string{"docs/a.md", "docs/c.md", "docs/LICENSE.md"}, 4) {
		writers.Go(func() {
			content := fmt.Sprintf("# A\n\nEdit %d.\n", i)
			next, err := s.With([]source.Change{{Path: name, Data: []byte(content)}})
			if err != nil {
				t.Error(err)
			} else if page := next.PageOf(name); Differ(s, next) == nil || next.Searchable().BuildHash == "" || page != nil && page.Text != content {
				t.Errorf("%s is %+v", name, page)
			}
		})
	}
	writers.Wait()
}
