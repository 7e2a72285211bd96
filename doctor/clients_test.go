package doctor

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

func TestClientURLsMatchTheEndpoint(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"docs/index.md": "# Kiln\n"})
	server := listen(t, openReader(t, reader.Options{Source: dir}))
	files := fixture.Files{
		".mcp.json":               `{"mcpServers": {"kiln": {"url": "SERVER/mcp", "headers": {"Authorization": "Bearer hunter2"}}}}`,
		".vscode/mcp.json":        `{"servers": {"kiln": {"type": "http", "url": "SERVER/sse?key=hunter2"}}}`,
		".cursor/mcp.json":        `{"mcpServers": {"kiln": {"url": "SERVER/mcp"}, "beside": {"url": "SERVER/other/mcp"}}}`,
		".codex/config.toml":      "[mcp_servers.far]\nurl = \"https://elsewhere.example/mcp\"\n",
		"docs/.mcp.json":          `{"mcpServers": {"kiln": {"command": "docent", "args": ["serve", "docs", "hunter2"]}}}`,
		"docs/.cursor/mcp.json":   `{"mcpServers": {"kiln": {"command": "docent", "args": ["serve"]}}}`,
		"docs/.codex/config.toml": "token = hunter2\n",
	}
	for name, content := range files {
		files[name] = strings.ReplaceAll(content, "SERVER", server)
	}
	fixture.Write(t, dir, files)
	report := run(t, Options{Source: filepath.Join(dir, "docs"), Endpoint: server})
	wantLines(t, findingsOf(report, "client-config"), ".mcp.json:1: error: Claude Code does not reach", ".vscode/mcp.json:1: error: this server's URL",
		"docs/.codex/config.toml:1: error: it is not valid TOML", "docs/.mcp.json:1: error: this server gives docent more than one")
	for _, format := range formats {
		var out strings.Builder
		if fixture.Must(t, report.Write(&out, format)); strings.Contains(out.String(), "hunter2") {
			t.Errorf("the format %s shows a secret:\n%s", format, &out)
		}
	}
}
