package reader_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

func withLookups(t *testing.T) string {
	files := fixture.Files{
		"docent.yaml":    "symbols: {file: api.yaml}\ndiagnostics: {file: errors.json, pattern: 'kiln/\\d+'}\n",
		"docs/api.md":    "# API\n\n## `kiln.fire(heat?)`\n\nHeats the kiln.\n\n## Cooling\n\nLet it rest.\n",
		"docs/errors.md": "# Trouble\n\n## kiln/7: Too cold\n\nThe fire is out.\n\n### Fix\n\nAdd wood.\n",
		"docs/unborn.md": "---\ndraft: true\n---\n## `zeppelin()`\n\n## kiln/9\n",
		"docs/cli.md":    "# CLI\n\n## Options\n\n<dl><dt id=\"run--frozen\"><a href=\"#run--frozen\"><code>--frozen</code></a></dt><dd><p>Keep the lock.</p>\n</dd><dt id=\"run--index\"><a href=\"#run--index\"><code>--index</code></a>, <code>-i</code> <i>url</i></dt><dd><p>Where to look.</p>\n</dd></dl>\n",
		"api.yaml":       "symbols:\n  - {name: 'Kiln#cool', signature: 'cool(): void', section: '/api#cooling'}\n",
		"errors.json":    `{"diagnostics": [{"code": "MN0012", "slug": "bad-glaze", "remediation": "Mix again.", "docsAnchor": "/nowhere/"}]}`,
	}
	for i := range 23 {
		files["docs/api.md"] += fmt.Sprintf("\n## Pot%d.size()\n", i)
	}
	return fixture.Dir(t, files)
}

func TestLookupsAnswerFromAFolderAndFromAFile(t *testing.T) {
	dir, file := withLookups(t), filepath.Join(t.TempDir(), "docs.docent")
	buildFile(t, file, dir)
	for _, source := range []string{dir, file} {
		s := serve(t, source)
		contains(t, s.call("get_symbol", `{"name":"fire"}`).text, "signature: kiln.fire(heat?)\nsummary: Heats the kiln.\nsectionIds: /api#kilnfireheat\n")
		contains(t, s.call("get_sections", `{"ids":["/api#kilnfireheat"]}`).text, "Heats the kiln.")
		contains(t, s.call("get_symbol", `{"name":"Kiln.cool()"}`).text, "signature: cool(): void\nsummary: Let it rest.\nsectionIds: /api#cooling\n")
		contains(t, s.call("get_symbol", `{"name":"frozen"}`).text, "name: --frozen\n", "summary: Keep the lock.\nsectionIds: /cli#options\n")
		contains(t, s.call("get_symbol", `{"name":"-i"}`).text, "summary: Where to look.\n")
		s.refused("get_symbol", `{"name":"fier"}`, "not_found", "- kiln.fire")
		s.refused("get_symbol", `{"name":"zeppelin"}`, "not_found")
		s.refused("get_symbol", `{"name":"fire","version":"v9"}`, "unknown_version")
		contains(t, s.call("get_diagnostic", `{"code":"panic:KILN/7: at line 3"}`).text, "meaning: Too cold. The fire is out.\nremedy: Add wood.\nsectionIds: /errors#kiln7-too-cold\n")
		contains(t, s.call("get_diagnostic", `{"code":"mn0012"}`).structured, `"remedy":"Mix again."`, `"sectionIds":[]`)
		s.refused("get_diagnostic", `{"code":"kiln/9"}`, "not_found", "- kiln/7")

		var names []string
		for cursor, more := "", true; more; more = cursor != "" {
			r := s.call("get_symbol", fmt.Sprintf(`{"name":"size","cursor":%q}`, cursor))
			var part struct{ Symbols []struct{ Name string } }
			fixture.Must(t, json.Unmarshal([]byte(r.structured), &part))
			for _, symbol := range part.Symbols {
				names = append(names, symbol.Name)
			}
			cursor = r.NextCursor
			contains(t, r.text, cursor, "total: 23")
		}
		slices.Sort(names)
		equal(t, "names, and distinct names", [2]int{len(names), len(slices.Compact(names))}, [2]int{23, 23})
	}
}

func TestLookupsFollowTheirFilesAndPattern(t *testing.T) {
	dir := withLookups(t)
	s := serve(t, dir)
	before := s.call("get_symbol", `{"name":"cool"}`).Provenance.BuildHash
	fixture.Write(t, dir, fixture.Files{"api.yaml": "- name: glaze\n"})
	fixture.Eventually(t, "the new symbol", func() bool { return !s.try("get_symbol", `{"name":"glaze"}`).failed })
	after := s.call("get_symbol", `{"name":"glaze"}`).Provenance.BuildHash
	equal(t, "the hash is the same", before == after, false)
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "symbols: {file: api.yaml}\ndiagnostics: {file: errors.json, pattern: 'pot/\\d+'}\n"})
	fixture.Eventually(t, "the new pattern", func() bool { return s.try("get_diagnostic", `{"code":"kiln/7"}`).failed })
	equal(t, "the hash is the same", s.call("get_symbol", `{"name":"glaze"}`).Provenance.BuildHash == after, false)
}

func TestLookupsAreListedOnlyWithSomethingToFind(t *testing.T) {
	for page, want := range map[string]string{
		"# Setup\n\n## On macOS\n\n## SHA256\n": "", "# API\n\n## fire()\n": "get_symbol", "# E0382\n": "get_diagnostic",
	} {
		var listed []string
		for _, tool := range serve(t, fixture.Dir(t, fixture.Files{"a.md": page})).tools() {
			if isLookup(tool) {
				listed = append(listed, tool.Name)
			}
		}
		equal(t, page, strings.Join(listed, " "), want)
	}
}

func isLookup(tool *mcp.Tool) bool { return tool.Name == "get_symbol" || tool.Name == "get_diagnostic" }

func TestASymbolsFileDescribesOnlyTheDefaultVersion(t *testing.T) {
	s := serve(t, fixture.Dir(t, fixture.Files{
		"docent.yaml": "versions: [{name: v2, path: docs/v2}, {name: v1, path: docs/v1}]\nversion: v2\nsymbols: {file: api.yaml}\n",
		"api.yaml":    "- name: glaze\n", "docs/v1/a.md": "# A\n\n## old()\n", "docs/v2/a.md": "# A\n",
	}))
	equal(t, "version", s.call("get_symbol", `{"name":"glaze"}`).Provenance.Version, "v2")
	equal(t, "version", s.call("get_symbol", `{"name":"old","version":"v1"}`).Provenance.Version, "v1")
	s.refused("get_symbol", `{"name":"glaze","version":"v1"}`, "not_found")
	s.refused("get_symbol", `{"name":"old"}`, "not_found")
}
