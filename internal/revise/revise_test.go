package revise_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/revise"
	"github.com/docent-mcp/docent/internal/snapshot"
)

func stateOf(t *testing.T, dir string) *snapshot.State {
	t.Helper()
	workshop, err := snapshot.NewWorkshop(dir)
	fixture.Must(t, err)
	state, err := workshop.At(strings.TrimSpace(fixture.Git(t, dir, "rev-parse", "HEAD")))
	fixture.Must(t, err)
	return state
}

type operation func(*snapshot.State) (revise.Result, error)

func move(from, to string) operation {
	return func(s *snapshot.State) (revise.Result, error) { return revise.Move(s, from, to) }
}

func rename(file, anchor, heading string) operation {
	return func(s *snapshot.State) (revise.Result, error) { return revise.RenameHeading(s, file, anchor, heading) }
}

func remove(file, redirectTo string) operation {
	return func(s *snapshot.State) (revise.Result, error) { return revise.Delete(s, file, redirectTo) }
}

// An example is a site in which «old→new» marks each change to its text.
type example struct {
	site   string
	do     operation
	listed []string // the links that are left to mend by hand
}

// sides returns an example's files before and after.
func sides(archive string) (before, after fixture.Files) {
	var was, now strings.Builder
	for {
		same, rest, found := strings.Cut(archive, "«")
		change, rest, _ := strings.Cut(rest, "»")
		old, renewed, _ := strings.Cut(change, "→")
		was.WriteString(same + old)
		now.WriteString(same + renewed)
		if archive = rest; !found {
			return fixture.Archive(was.String()), fixture.Archive(now.String())
		}
	}
}

// run compares every byte of the Markdown files, as saved on any system, and the golden queries.
func (e example) run(t *testing.T) {
	t.Helper()
	for _, windows := range []bool{false, true} {
		files, want := sides(strings.ReplaceAll(e.site, "´", "`"))
		for _, side := range []fixture.Files{files, want} {
			for name, content := range side {
				if windows && markdown.IsFileName(name) {
					side[name] = "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
				}
			}
		}
		result, err := e.do(stateOf(t, fixture.Repo(t, files)))
		fixture.Must(t, err)
		for _, change := range result.Changes {
			if files[change.Path] = string(change.Data); change.Remove {
				delete(files, change.Path)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(want)) {
			switch got, kept := files[name]; {
			case name == "deleted":
			case markdown.IsFileName(name) && got != want[name], !kept, name == "docent.yaml" && !strings.HasPrefix(got, want[name]):
				t.Errorf("%s is:\n%s\nwant:\n%s", name, got, want[name])
			}
		}
		var listed []string
		for _, note := range result.ByHand {
			if _, link, ok := strings.Cut(note, "correct it: "); ok {
				listed = append(listed, link)
			}
		}
		if !slices.Equal(listed, e.listed) {
			t.Errorf("left to mend: %q, want %q", result.ByHand, e.listed)
		}
		if t.Failed() {
			return
		}
	}
}

func runAll(t *testing.T, examples map[string]example) {
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e.run(t)
		})
	}
}

func TestRefusals(t *testing.T) {
	state := stateOf(t, fixture.Repo(t, fixture.Archive(`
-- mkdocs.yml --
site_name: S
markdown_extensions: [pymdownx.snippets]
exclude_docs: |
  private/
-- docent.yaml --
golden_queries:
  - {query: part, expect: /asked/}
locales: [{name: en, path: docs}, {name: fr, path: docs/fr}]
-- docs/fr/index.md --
# Accueil
-- docs/index.md --
---
title: Home
---
Intro. [a](a.md#one)

--8<-- "docs/part.md"
-- docs/a.md --
# A

## One
-- docs/part.md --
## Part
-- docs/asked.md --
# Asked
-- docs/draft.md --
---
draft: true
---
[a]: a.md
-- docs/private/plan.md --
# Plan
`)))
	for name, c := range map[string]struct {
		do   operation
		want string
	}{
		"onto a file":       {move("docs/a.md", "docs/part.md"), "exists already"},
		"onto an address":   {move("docs/a.md", "docs/asked/index.md"), "address"},
		"out of the site":   {move("docs/a.md", "notes/a.md"), "would not be a page"},
		"into hiding":       {move("docs/a.md", "docs/private/a.md"), "would not be a page"},
		"out of hiding":     {move("docs/private/plan.md", "docs/plan.md"), "would be published"},
		"into a locale":     {move("docs/a.md", "docs/fr/a.md"), "in the locale fr"},
		"no file":           {move("docs/none.md", "docs/b.md"), "not a file"},
		"a title":           {rename("docs/index.md", markdown.IntroAnchor, "New"), "no heading"},
		"two lines":         {rename("docs/a.md", "one", "New\n\n## More"), "no text for this heading"},
		"another level":     {rename("docs/a.md", "one", "### New"), "no text for this heading"},
		"linked":            {remove("docs/a.md", ""), "docs/draft.md:4: a.md\ndocs/index.md:4: a.md#one"},
		"expected":          {remove("docs/asked.md", ""), "docent.yaml:2: /asked/"},
		"included":          {remove("docs/part.md", "/a/"), "docs/index.md:6: docs/part.md"},
		"to itself":         {remove("docs/a.md", "/a/"), "no other page"},
		"to a wrong anchor": {remove("docs/a.md", "/asked/#none"), "no anchor"},
	} {
		_, err := c.do(state)
		if refusal, ok := errors.AsType[*revise.Refusal](err); !ok || refusal.NextStep == "" || !strings.Contains(refusal.Message+strings.Join(refusal.Links, "\n"), c.want) {
			t.Errorf("%s: got %#v, want a refusal with %q", name, err, c.want)
		}
	}
}
