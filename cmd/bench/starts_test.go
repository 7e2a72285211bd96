package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestStarts(t *testing.T) {
	small := fixture.Dir(t, fixture.Files{"a.md": "# Walrus\n\nAn example.\n"})
	large := fixture.Dir(t, fixture.Files{
		"docs/a.md": "# Walrus\n\nAn example with a [broken link](b.md).\n\n" + strings.Repeat("Some more.\n\n", 25_000),
		"notes.txt": strings.Repeat("No page.\n", 25_000),
	})
	var out strings.Builder
	fixture.Must(t, run(options{docent: build(t), corpus: large, starts: small, runs: 1}, &out))
	for _, want := range []string{`cold +\S+ s +0\.3 MB`, `per byte +0\.00 times`, `snapshot file +\S+ s +cold / \d`, `searchable +\S+ s +cold / \d`, `doctor +\S+ s +\d`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no match for %s in:\n%s", want, &out)
		}
	}
}
