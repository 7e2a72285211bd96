package author_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

func TestAWriteReturnsOnlyTheFindingsThatItIntroduced(t *testing.T) {
	s := start(t, fixture.Files{install: kiln[install], "docs/index.md": kiln["docs/index.md"] + "\n[Old fault](gone.md)\n"})
	r := s.call("edit_docs", s.replacing(install, "## Linux", "## Unix"))
	if len(r.Findings) != 1 || r.Findings[0].Check != "anchors" || r.Findings[0].Path != "docs/index.md" || r.Findings[0].Line != 3 {
		t.Fatalf("got %s", r.text)
	}
	equal(t, "findings of the next write", len(s.call("edit_docs", s.replacing(install, "tarball", "zip")).Findings), 0)
	checked := s.call("run_doctor", args{"branch": branch})
	equal(t, "the branch's findings", []any{checked.OK, checked.Findings}, []any{false, r.Findings})
	s.call("edit_docs", s.replacing("docs/index.md", "#linux", "#unix"))
	equal(t, "ok once mended", s.call("run_doctor", args{"branch": branch}).OK, true)
}

func TestManyFindingsComeInParts(t *testing.T) {
	s := start(t, kiln)
	var links strings.Builder
	for i := range 45 {
		fmt.Fprintf(&links, "- [a](missing-%d.md)\n", i)
	}
	r := s.call("edit_docs", s.replacing(install, "Run the installer.", links.String()))
	if len(r.Findings) != 20 || !strings.Contains(r.text, `"findingsOmitted":25`) {
		t.Errorf("got %s", r.text)
	}
	first := s.call("run_doctor", args{"branch": branch})
	last := s.call("run_doctor", args{"branch": branch, "offset": *first.NextOffset})
	equal(t, "parts", []any{first.Total, len(first.Findings), len(last.Findings), last.NextOffset == nil}, []any{45, 30, 15, true})
}

func TestThePreviewIsWhatTheReaderServesAfterTheMerge(t *testing.T) {
	s := start(t, kiln)
	s.call("edit_docs", s.replacing(install, "one binary.", "one binary; see [home](../index.md)."))
	preview := s.call("preview_doc", args{"branch": branch, "path": install})
	s.refused("preview_doc", args{"path": "docs/guide/secret.md"}, "not_found", "draft")

	fixture.Git(t, s.dir, "merge", "-q", branch)
	public, err := reader.Open(reader.Options{Source: s.dir})
	fixture.Must(t, err)
	defer public.Close()
	near, far := mcp.NewInMemoryTransports()
	_, err = public.Connect(t.Context(), far)
	fixture.Must(t, err)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	fixture.Must(t, err)
	defer client.Close()
	result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "read_page", Arguments: args{"url": preview.URL}})
	fixture.Must(t, err)
	var served reply
	encoded, err := json.Marshal(result.StructuredContent)
	fixture.Must(t, err)
	fixture.Must(t, json.Unmarshal(encoded, &served))
	equal(t, "page", []string{preview.Markdown, preview.SHA256}, []string{served.Markdown, served.SHA256})
	if !strings.Contains(served.Markdown, "[home](/index)") {
		t.Errorf("got %s", served.Markdown)
	}
}

func TestSearchSeesTheBranch(t *testing.T) {
	s := start(t, kiln)
	s.call("edit_docs", s.replacing(install, "apt repository", "zeppelin mirror"))
	places := func(call args) (found []string) {
		for _, hit := range s.call("search", call).Results {
			found = append(found, fmt.Sprintf("%s:%d %s", hit.Path, hit.Line, hit.Section))
		}
		return found
	}
	equal(t, "ranked, on the base", places(args{"query": "zeppelin"}), nil)
	equal(t, "ranked", places(args{"query": "zeppelins", "branch": branch}), []string{install + ":10 debian"})
	equal(t, "lines", places(args{"query": "(?i)zep+elin", "regex": true, "branch": branch}), []string{install + ":12 ", "docs/guide/secret.md:4 "})
	equal(t, "second part", places(args{"query": "^#", "regex": "true", "limit": 2, "offset": 2}), []string{install + ":14 ", "docs/guide/secret.md:4 "})
	equal(t, "prefix", places(args{"query": "Kiln", "regex": true, "prefix": "docs/guide"}), []string{install + ":4 "})
	s.refused("search", args{"query": "(?<=a)b", "regex": true}, "invalid_argument", "RE2")
}

func TestPromptsAndInstructionsNameRealTools(t *testing.T) {
	s := start(t, kiln)
	texts := []string{s.InitializeResult().Instructions}
	if len(texts[0]) > 2000 {
		t.Errorf("the instructions have %d bytes, and some clients cut at 2,000", len(texts[0]))
	}
	for prompt, err := range s.Prompts(t.Context(), nil) {
		fixture.Must(t, err)
		got, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{prompt.Arguments[0].Name: "```\nmine"}})
		fixture.Must(t, err)
		content, _ := got.Messages[0].Content.(*mcp.TextContent)
		if texts = append(texts, content.Text); !strings.HasSuffix(content.Text, "````text\n```\nmine\n````\n") {
			t.Errorf("%s: got %s", prompt.Name, content.Text)
		}
	}
	listed := map[string]bool{}
	for tool, err := range s.Tools(t.Context(), nil) {
		fixture.Must(t, err)
		listed[tool.Name], texts = true, append(texts, tool.Description)
	}
	for word := range strings.FieldsFuncSeq(strings.Join(texts, " "), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
		if strings.HasPrefix(word, "authoring_") && !listed[word] {
			t.Errorf("there is no tool %s", word)
		}
	}
}

func TestSearchCoversEveryProject(t *testing.T) {
	s := start(t, fixture.Files{
		"docent.yaml": "projects:\n  - {name: a, path: a}\n  - {name: b, path: b}\n",
		"a/x.md":      "# Firing\n\nIt sets the glaze.\n", "b/y.md": "# Glaze\n\nA glaze is glass.\n",
	})
	for offset, want := range []string{"b/y.md", "a/x.md"} {
		r := s.call("search", args{"query": "glaze", "limit": 1, "offset": offset})
		equal(t, "total", r.Total, 2)
		equal(t, "result", r.Results[0].Path, want)
	}
}
