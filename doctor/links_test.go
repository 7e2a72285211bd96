package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

func TestFixMendsEveryLinkThatHasAFix(t *testing.T) {
	for _, name := range []string{"links", "links.docusaurus", "links.mkdocs", "links.mkdocs-rooted", "links.hugo", "anchors", "images"} {
		archive, err := os.ReadFile("testdata/" + name + ".txtar")
		fixture.Must(t, err)
		site, _, _ := strings.Cut(string(archive), "-- want --\n")
		dir := fixture.Dir(t, fixture.Archive(site))
		before := run(t, Options{Source: dir})
		unfixable := slices.DeleteFunc(slices.Clone(before.Findings), func(f Finding) bool { return f.Fix != Fix{} })
		if len(unfixable) == len(before.Findings) {
			t.Errorf("%s has nothing to fix", name)
		}
		if got, want := findingsOf(run(t, Options{Source: dir, Fix: true}), ""), findingsOf(&Report{Findings: unfixable}, ""); got != want {
			t.Errorf("%s after --fix:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

func TestSnapshotFileReportsOnlyTheLinksThatItCanProveWrong(t *testing.T) {
	tree, err := source.NewFolder(fixture.Dir(t, fixture.Files{
		"docent.yaml":   "redirects:\n  - {from: /a, to: /b}\n  - {from: /b, to: /a}\n  - {from: /c, to: /terms.pdf}\n",
		"docs/index.md": "# Home\n\n![a](logo.png), [b](terms.pdf), [c](#note), [d](#Home).\n{#note}\n",
	}), false).Open()
	fixture.Must(t, err)
	defer tree.Close()
	plan, err := snapshot.NewPlan(tree, "", nil)
	fixture.Must(t, err)
	file := filepath.Join(t.TempDir(), "docs.docent")
	fixture.Must(t, (&snapshot.Builder{}).Build(plan).Save(file))
	report, got := run(t, Options{Source: file}), ""
	for _, c := range linkChecks {
		got += findingsOf(report, c.name)
	}
	want := `docs/index.md:3: error: the link "#Home" names an anchor that docs/index.md does not have | did you mean "#home"?
docent.yaml: error: the redirect from "/a" to "/b" goes round in a loop | point it at a page, or remove it
docent.yaml: error: the redirect from "/b" to "/a" goes round in a loop | point it at a page, or remove it
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestRenameBreaksEachLinkInUntouchedFiles(t *testing.T) {
	files, want := fixture.Files{"docs/renamed.md": "# Target\n"}, ""
	for i := range 9 {
		name := fmt.Sprintf("docs/page%d.md", i)
		files[name] = "# Page\n\nSee [it](target.md).\n"
		want += name + `:3: error: the link "target.md" leads to no page or file | correct the link, or add a redirect` + "\n"
	}
	if got := findingsOf(run(t, Options{Source: fixture.Dir(t, files)}), "links"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestHintNamesAnIndexByItsFolder(t *testing.T) {
	got := findingsOf(run(t, Options{Source: fixture.Dir(t, fixture.Files{
		"docs/pages/home.md":      "# Home\n\n[a](use/)\n\n[b](extend/#hooks)\n",
		"docs/use/index.md":       "# Use\n",
		"docs/extend/README.md":   "# Extend\n\n## Hooks\n",
		"docs/use/deeper/page.md": "# Page\n\n[c](use/)\n",
	})}), "links")
	for _, want := range []string{`did you mean "../use/"?`, `did you mean "../extend/#hooks"?`, `did you mean "../"?`} {
		if !strings.Contains(got, want) {
			t.Errorf("got:\n%s\nwant %s", got, want)
		}
	}
}
