package doctor

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestFixMendsEveryLinkThatHasAFix(t *testing.T) {
	for _, name := range []string{"links", "links.docusaurus", "links.mkdocs", "links.hugo", "anchors", "images"} {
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
