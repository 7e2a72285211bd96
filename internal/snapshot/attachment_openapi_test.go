package snapshot

import (
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestAPreviewFollowsTheSpecAndParsesItOnce(t *testing.T) {
	const spec, page = "openapi: 3.0.0\npaths: {/a: {get: {summary: Before}}}\n", "---\nopenapi: GET /a\n---\n"
	_, s := headState(t, fixture.Repo(t, fixture.Files{"docs/api.yaml": spec, "docs/a.md": page}))
	reworded := written(t, s, "docs/a.md", page+"Intro.\n")
	if got := reworded.PageOf("docs/a.md").Text; !strings.Contains(got, "Intro.") || !strings.Contains(got, "Before") {
		t.Errorf("after an edit to the page: %s", got)
	}
	added := written(t, reworded, "docs/b.md", page)
	if added.specs["docs/api.yaml"][0] != s.specs["docs/api.yaml"][0] {
		t.Error("an unchanged spec was parsed again")
	}
	changed := written(t, added, "docs/api.yaml", strings.Replace(spec, "Before", "After", 1))
	for _, name := range []string{"docs/a.md", "docs/b.md"} {
		if got := changed.PageOf(name).Text; !strings.Contains(got, "After") {
			t.Errorf("%s after an edit to the spec: %s", name, got)
		}
	}
}
