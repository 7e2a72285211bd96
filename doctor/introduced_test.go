package doctor

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

func stateOf(t *testing.T, files fixture.Files) *snapshot.State {
	t.Helper()
	dir := fixture.Repo(t, files)
	workshop, err := snapshot.NewWorkshop(dir)
	fixture.Must(t, err)
	state, err := workshop.At(fixture.Git(t, dir, "rev-parse", "HEAD"))
	fixture.Must(t, err)
	return state
}

// changesOf removes the files that have no text.
func changesOf(files fixture.Files) (changes []source.Change) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		changes = append(changes, source.Change{Path: name, Data: []byte(files[name]), Remove: files[name] == ""})
	}
	return changes
}

func TestIntroduced(t *testing.T) {
	const token = "ghp_" + "Zk3vQ8rT1mWx7LpN5sYb2HdC9fGj4AeU6oRi"
	before := stateOf(t, fixture.Files{
		"docent.yaml":   "golden_queries:\n  - query: glaze\n    expect: /b\n",
		"mkdocs.yml":    "site_name: Kiln\nmarkdown_extensions: [pymdownx.snippets]\n",
		"docs/a.md":     "# A\n\n[b](b.md#firing) [old](b.md#lost) [old](gone.md)\n",
		"docs/b.md":     "# B\n\nglaze\n\n## Firing\n",
		"docs/c.md":     "# C\n\n--8<-- \"shared.md\"\n",
		"docs/key.md":   "# Key\n\n" + token + "\n",
		"shared.md":     "[old](/nowhere.md)\n",
		"docs/plain.md": "# Plain\n",
	})
	for name, test := range map[string]struct {
		edit fixture.Files
		want string
	}{
		"lines shift":                    {fixture.Files{"docs/a.md": "# A\n\nMore.\n\n[old](b.md#lost)\n[old](gone.md)\n"}, ""},
		"a second, the same":             {fixture.Files{"docs/a.md": "# A\n\n[again](gone.md)\n\n[b](b.md#firing) [old](b.md#lost) [old](gone.md)\n"}, "links docs/a.md:3"},
		"a heading goes":                 {fixture.Files{"docs/b.md": "# B\n\nglaze\n\n## Baking\n"}, "anchors docs/a.md:3"},
		"a word goes":                    {fixture.Files{"docs/b.md": "# B\n\n## Firing\n"}, "golden-queries docent.yaml:2"},
		"a page goes":                    {fixture.Files{"docs/b.md": ""}, "golden-queries docent.yaml:2, links docs/a.md:3, links docs/a.md:3"},
		"an include breaks":              {fixture.Files{"shared.md": "[old](/nowhere.md)\n![new](/none.png)\n"}, "images shared.md:2"},
		"an old fault is included again": {fixture.Files{"docs/plain.md": "# Plain\n\n--8<-- \"shared.md\"\n"}, ""},
		"a move rewrites broken links": {fixture.Files{
			"docs/a.md": "", "docs/sub/a.md": "# A\n\n[b](../b.md#firing) [old](../b.md#lost) [old](../gone.md)\n",
		}, ""},
		"a broken anchor's page moves": {fixture.Files{
			"docs/b.md": "", "docs/b/index.md": "# B\n\nglaze\n\n## Firing\n", "docs/a.md": "# A\n\n[b](b/index.md#firing) [old](b/index.md#lost) [old](gone.md)\n",
		}, ""},
		"a link quotes a credential": {fixture.Files{"docs/key.md": "# Key\n\n[key](" + token + ".md)\n"}, "links docs/key.md:3"},
	} {
		after, err := before.With(changesOf(test.edit))
		fixture.Must(t, err)
		findings, err := Introduced(t.Context(), before, after)
		fixture.Must(t, err)
		var got []string
		for _, f := range findings {
			got = append(got, f.Check+" "+f.place())
		}
		if all := fmt.Sprintf("%+v", findings); strings.Join(got, ", ") != test.want || strings.Contains(all, token) {
			t.Errorf("%s: got %s, want %s", name, all, test.want)
		}
	}
	_, err := before.With(changesOf(fixture.Files{"docent.yaml": "name: [\n"}))
	if problem, ok := errors.AsType[text.Problem](err); !ok || problem.Path != "docent.yaml" {
		t.Errorf("a broken configuration gives %v", err)
	}
}

// BenchmarkIntroduced times a change to one page of the git repository in DOCENT_CORPUS, with its findings.
func BenchmarkIntroduced(b *testing.B) {
	dir := os.Getenv("DOCENT_CORPUS")
	if dir == "" {
		b.Skip("set DOCENT_CORPUS to a git repository")
	}
	workshop, err := snapshot.NewWorkshop(dir)
	fixture.Must(b, err)
	before, err := workshop.At(fixture.Git(b, dir, "rev-parse", "HEAD"))
	fixture.Must(b, err)
	pages := before.Editions[0].Pages
	name := pages[len(pages)/2].Path
	data, _, err := before.Tree.Read(name)
	fixture.Must(b, err)
	for _, kind := range []struct {
		name string
		edit fixture.Files
	}{
		{"reword", fixture.Files{name: string(data) + "\nMore.\n"}},
		{"break", fixture.Files{name: string(data) + "\n[More](gone.md).\n"}},
		{"move", fixture.Files{name: "", path.Join(path.Dir(name), "moved.md"): string(data)}},
	} {
		judge := func() {
			after, err := before.With(changesOf(kind.edit))
			fixture.Must(b, err)
			_, err = Introduced(b.Context(), before, after)
			fixture.Must(b, err)
		}
		judge()
		b.Run(kind.name, func(b *testing.B) {
			for b.Loop() {
				judge()
			}
		})
	}
}
