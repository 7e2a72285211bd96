package reader_test

import (
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

func TestToolsAreListedWhileIndexing(t *testing.T) {
	t.Parallel()
	const certain = "get_context get_navigation get_sections list_docs read_page search_docs search_sections"
	release := make(chan struct{})
	dir := fixture.Dir(t, fixture.Files{"docs/a.md": "# Kiln\n\nIt bakes.\n", "docent.yaml": "tools:\n  query_docs_filesystem: false\n"})
	s := serveWith(t, reader.Options{Source: dir, Progress: func(string, int, int) { <-release }})
	names := func() string {
		var names []string
		for _, tool := range s.tools() {
			names = append(names, tool.Name)
		}
		return strings.Join(names, " ")
	}
	equal(t, "early list", names(), "get_changes get_code_examples get_context get_diagnostic get_navigation get_openapi_spec get_sections get_symbol list_docs read_page search_docs search_sections")
	close(release)
	s.call("get_code_examples", `{"url": "/a"}`)
	s.call("get_openapi_spec", `{}`)
	s.refused("get_openapi_spec", `{"operation": "bake"}`, "not_found")
	s.refused("get_changes", `{"from": "1.0"}`, "unknown_version")
	s.refused("get_symbol", `{"name": "bake"}`, "not_found")
	s.refused("get_diagnostic", `{"code": "E100"}`, "not_found")
	equal(t, "later list", names(), certain)
}

func TestEarlyListForeseesVersionsAndLocales(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	dir := fixture.Dir(t, fixture.Files{
		"docusaurus.config.js":            `module.exports = {i18n: {defaultLocale: "en", locales: ["en", "fr"]}}`,
		"versions.json":                   `["1.0"]`,
		"docs/a.md":                       "# Kiln\n",
		"versioned_docs/version-1.0/a.md": "# Old kiln\n",
		"i18n/fr/docusaurus-plugin-content-docs/current/a.md": "# Four\n",
	})
	s := serveWith(t, reader.Options{Source: dir, Progress: func(string, int, int) { <-release }})
	early := s.request("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	close(release)
	contains(t, early, `"name":"get_changes"`, `"locale":{`)
}
