package reader_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/toolcheck"
	"github.com/docent-mcp/docent/reader"
)

// validCalls holds arguments that succeed on kiln, without their braces.
var validCalls = map[string]string{
	"search_docs": `"query":"tarball"`, "search_sections": `"query":"tarball"`, "get_context": `"query":"tarball"`,
	"read_page": `"url":"/guide/install"`, "get_sections": `"ids":["/guide/install#linux"]`, "get_code_examples": `"url":"/guide/install"`,
	"list_docs": `"prefix":"guide"`, "get_navigation": `"prefix":"guide"`, "query_docs_filesystem": `"command":"head -v /guide/install.md"`,
	"submit_feedback": `"url":"/guide/install","kind":"other","message":"Odd"`,
}

func (s served) tools() []*mcp.Tool {
	s.t.Helper()
	list, err := s.ListTools(s.t.Context(), nil)
	fixture.Must(s.t, err)
	equal(s.t, "the cursor of the tool list", list.NextCursor, "")
	return list.Tools
}

func TestToolDefinitionsMatchTheirSnapshots(t *testing.T) {
	everything := fixture.Files{
		"docs/index.md": "# Reference\n\n## `kiln.fire(cone)`\n\n```js\nkiln.fire(6)\n```\n\n## `kiln.cool()`\n\nWaits.\n\n## E1001\n\nThe error for a cold kiln.\n",
		"docs/api.yaml": pottery["docs/v1/kiln.yaml"], "docs/example/a.js": "fire()\n",
		"docs/docent.yaml": "root: .\ntools: {search: true}\nexamples: [{name: a, path: example}]\n",
	}
	dir, _ := tagged(t, everything, everything)
	tools := serveWith(t, reader.Options{
		Source: dir, Refs: []string{"v2", "v1"}, Feedback: &reader.Feedback{},
	}).tools()
	several := serveWith(t, reader.Options{Projects: []reader.Project{{Name: "a", Source: dir}, {Name: "b", Source: dir}}}).tools()
	tools = append(tools, several[slices.IndexFunc(several, func(tool *mcp.Tool) bool { return tool.Name == "list_projects" })])
	toolcheck.Snapshots(t, tools)
	toolcheck.Portable(t, "docent", tools)
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	equal(t, "the names that docent.yaml knows", fmt.Sprint(slices.Sorted(slices.Values(config.ToolNames))), fmt.Sprint(slices.Sorted(slices.Values(names))))
}

func TestToolDefinitionsSuitEveryClient(t *testing.T) {
	tools := serve(t, fixture.Dir(t, kiln)).tools()
	for _, tool := range tools {
		equal(t, tool.Name+" is read-only", tool.Annotations.ReadOnlyHint, true)
	}
	size := toolcheck.Portable(t, "docent", tools)
	if size > 7000 {
		t.Errorf("the definitions take %d bytes; the limit is 7,000", size)
	}
}

func TestRulesHoldForEveryTool(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	commit := fixture.Git(t, dir, "rev-parse", "HEAD")
	s := serveWith(t, reader.Options{Source: dir, Feedback: &reader.Feedback{}})
	for _, tool := range s.tools() {
		with := func(more string) string { return "{" + validCalls[tool.Name] + "," + more + "}" }
		r := s.call(tool.Name, with(fmt.Sprintf(`"version":"current","sourceRevision":%q`, commit[:8])))
		if p := r.Provenance; p.Version != "current" || *p.SourceRevision != commit || p.Dirty || len(p.BuildHash) != 64 {
			t.Errorf("%s: provenance %v", tool.Name, p)
		}
		for _, form := range []string{r.text, r.structured} {
			contains(t, form, commit, r.Provenance.BuildHash, "current", "dirty", "/guide/install", "Installing")
			if tool.Name != "query_docs_filesystem" { // it describes no page: its reply is a command's output
				contains(t, form, "docs/guide/install.md")
			}
		}
		s.refused(tool.Name, with(`"version":"v9"`), "unknown_version", "v9", "- current")
		s.refused(tool.Name, with(`"sourceRevision":"0123456789"`), "revision_mismatch", commit)
		s.refused(tool.Name, with(`"verison":"current"`), "invalid_argument", `"verison"`, `Did you mean "version"?`)
		s.refused(tool.Name, with(`"version":["a"]`), "invalid_argument", `"version" is not a string`)
		s.call(tool.Name, with(`"version":null,"sourceRevision":""`))
	}
}

func TestRequiredVersion(t *testing.T) {
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "version: 2.0\nrequire_version: true\n"})
	s := serveWith(t, reader.Options{Source: dir, Feedback: &reader.Feedback{}})
	for _, tool := range s.tools() {
		s.refused(tool.Name, "{"+validCalls[tool.Name]+"}", "invalid_argument", `"version" is required`, "2.0")
		equal(t, "version", s.call(tool.Name, "{"+validCalls[tool.Name]+`,"version":2.0}`).Provenance.Version, "2.0")
	}
}

func TestArguments(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	equal(t, "a number as a string", len(s.call("search_docs", `{"query":"kiln","limit":"3"}`).Results), 3)
	equal(t, "a size above the maximum", len(s.call("search_docs", `{"query":"kiln","limit":1e30}`).Results), 4)
	equal(t, "a list as a string", ids(s.call("get_sections", `{"ids":"[\"/guide/install#windows\"]"}`).Sections), "/guide/install#windows")
	equal(t, "one value for a list", ids(s.call("get_sections", `{"ids":"/guide/install#windows"}`).Sections), "/guide/install#windows")
	for _, limit := range []string{"0", "-1", "2.5", `"many"`, "true", `"NaN"`} {
		s.refused("search_docs", `{"query":"kiln","limit":`+limit+`}`, "invalid_argument", `"limit" must be a whole number`)
	}
	s.refused("search_docs", `{"query":"  "}`, "invalid_argument", `"query" is required`)
	s.refused("search_docs", `{"query":"`+strings.Repeat("é", 2001)+`"}`, "invalid_argument", "the limit is 2000")
	s.refused("get_sections", `{"ids":[]}`, "invalid_argument", `"ids" is required`)
	s.refused("get_sections", `{"ids":[1]}`, "invalid_argument", "not a list of strings")
	s.refused("list_docs", `{"url":"/nowhere"}`, "not_found")
}

func TestNoToolEdits(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	if _, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: "authoring_write_doc"}); err == nil || !strings.Contains(err.Error(), "unknown tool") {
		t.Errorf("got %v", err)
	}
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	fixture.Must(t, err)
	contains(t, string(imports), "docent/internal/snapshot\n")
	for _, forbidden := range []string{"docent/author", "docent/gitops"} {
		if strings.Contains(string(imports), forbidden) {
			t.Errorf("reader imports %s", forbidden)
		}
	}
}

func TestInstructions(t *testing.T) {
	own := strings.Repeat("x", 4000)
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, fixture.Files{"docent.yaml": fmt.Sprintf("name: %s\ndescription: %s\nrequire_version: true\ninstructions: %s\n", strings.Repeat("名", 500), strings.Repeat("述", 500), own)})
	hello := serveWith(t, reader.Options{Source: dir, Feedback: &reader.Feedback{}}).InitializeResult()
	generated, ok := strings.CutSuffix(hello.Instructions, own)
	if !ok || len(generated) >= 2000 {
		t.Errorf("%d generated bytes, followed by the site's own: %t", len(generated), ok)
	}
	contains(t, generated, "Search", "Read", "Cite")
	equal(t, "the server's name, whatever the site's", hello.ServerInfo.Name, "docent")
}
