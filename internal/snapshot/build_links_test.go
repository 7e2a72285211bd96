package snapshot

import (
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestALinkToAPageThatTheBuildWritesHasItsAddress(t *testing.T) {
	for _, c := range []struct{ config, content, want string }{
		{"mkdocs.yml", "site_url: https://kiln.example/m/\n", "https://kiln.example/m/api/cli/#run"},
		{"docusaurus.config.js", "export default {url: 'https://kiln.example', baseUrl: '/', presets: [['classic', {}]]};\n", "https://kiln.example/docs/api/cli#run"},
		{"docs/.vitepress/config.js", "export default {};\n", "/api/cli.html#run"},
		{"book.toml", "[book]\nsrc = 'docs'\n", "/api/cli.html#run"},
	} {
		s := build(t, fixture.Dir(t, fixture.Files{
			c.config: c.content, ".gitignore": "docs/api/cli.md\n", "docs/SUMMARY.md": "- [Usage](usage.md)\n",
			"docs/usage.md": "# Usage\n\n[Run](api/cli.md#run)\n",
		}))
		if got := Find(s.Editions, "docs/usage.md")[0].Page.Text; !strings.Contains(got, "[Run]("+c.want+")") {
			t.Errorf("%s: want %s in %q", c.config, c.want, got)
		}
	}
}
