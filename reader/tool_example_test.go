package reader_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/text"
)

var hello = fixture.Files{
	"examples/hello/main.go": "package main\n\n" + strings.Repeat("// é\n", 400), "examples/hello/a/empty.txt": "", "examples/hello/README.md": "Run it:\n```\ngo run .\n```\n",
}

func withExample(t *testing.T) string {
	files := maps.Clone(kiln)
	maps.Copy(files, hello)
	maps.Copy(files, fixture.Files{
		"docent.yaml": "exclude: [examples/hello/private.txt]\nexamples:\n  - {name: Hello, path: examples/hello, description: The least site., pages: [/guide/install]}\n",
		".gitignore":  "built.txt\n", "private.txt": "Zeppelin", "examples/hello/.env": "Zeppelin", "examples/hello/built.txt": "Zeppelin",
		"examples/hello/private.txt": "Zeppelin", "examples/hello/draft.md": "---\ndraft: true\n---\nZeppelin", "examples/hello/logo.png": "\x89PNG\x00Zeppelin",
		"examples/hello/node_modules/a.js": "Zeppelin",
	})
	dir := fixture.Repo(t, files)
	fixture.Link(t, dir, "examples/hello/linked.txt", ".env")
	fixture.Commit(t, dir)
	return dir
}

func TestAnExampleComesWholeInPartsOfAnySize(t *testing.T) {
	s := serve(t, withExample(t))
	for _, size := range []int{7, 700, 20000} {
		got := fixture.Files{}
		for cursor, more := "", true; more; more = cursor != "" {
			r := s.call("get_example", fmt.Sprintf(`{"name":"hello","maxCharacters":%d,"cursor":%q}`, size, cursor))
			var part struct {
				Files []struct{ Path, SHA256, Content string }
			}
			fixture.Must(t, json.Unmarshal([]byte(r.structured), &part))
			for _, file := range part.Files {
				got[file.Path] += file.Content
				equal(t, file.Path, file.SHA256, text.SHA256(hello[file.Path]))
				contains(t, r.text, file.SHA256, strings.TrimSuffix(file.Content, "\n"))
			}
			equal(t, "related pages", urls(r.Pages), "/guide/install")
			cursor = r.NextCursor
		}
		equal(t, "files", fmt.Sprint(got), fmt.Sprint(hello))
	}
	contains(t, s.call("get_example", `{}`).text, "name: Hello", "The least site.", "fileCount: 3")
	equal(t, "one file", strings.Count(s.call("get_example", `{"name":"Hello","file":"README.md"}`).text, "\nfile: "), 1)
	s.refused("get_example", `{"name":"helo"}`, "not_found", "- Hello")
	s.refused("get_example", `{"name":"Hello","file":".env"}`, "not_found", "- main.go")
	catalog, err := s.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "docs://catalog"})
	fixture.Must(t, err)
	contains(t, catalog.Contents[0].Text, `"examples":[{"name":"Hello"`)
}

func TestAnExampleIsPartOfWhatIsHashed(t *testing.T) {
	dir := withExample(t)
	s := serve(t, dir)
	before := s.call("get_example", `{}`).Provenance
	fixture.Write(t, dir, fixture.Files{"examples/hello/new.txt": "New"})
	fixture.Eventually(t, "the new file", func() bool { return strings.Contains(s.call("get_example", `{}`).text, "fileCount: 4") })
	if after := s.call("get_example", `{}`).Provenance; before.Dirty || !after.Dirty || after.BuildHash == before.BuildHash {
		t.Errorf("before: %v\nafter: %v", before, after)
	}
}

func TestSearchAndFetchHaveChatGPTsShapes(t *testing.T) {
	long := "# Long\n\n" + strings.Repeat("A tarball sentence.\n", 3000)
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "url: https://kiln.example\ntools: {search: true, get_context: false}\n", "docs/long é.md": long})
	s := serve(t, dir)
	var names []string
	for _, tool := range s.tools() {
		names = append(names, tool.Name)
	}
	equal(t, "listed", [3]bool{slices.Contains(names, "search"), slices.Contains(names, "fetch"), slices.Contains(names, "get_context")}, [3]bool{true, true, false})
	equal(t, "the instructions name a tool that is off", strings.Contains(s.InitializeResult().Instructions, "get_context"), false)

	found := s.call("search", `{"query":"tarball"}`)
	equal(t, "the same ranking", urls(found.Results), urls(s.call("search_docs", `{"query":"tarball"}`).Results))
	id, whole := found.Results[slices.IndexFunc(found.Results, func(i item) bool { return i.Title == "Long" })].ID, ""
	for id != "" {
		var page struct {
			ID, Text, URL string
			Metadata      struct{ NextID string }
		}
		fixture.Must(t, json.Unmarshal([]byte(s.call("fetch", fmt.Sprintf(`{"id":%q}`, id)).text), &page))
		equal(t, "id and url", page.ID+" "+page.URL, id+" https://kiln.example/long%20é")
		id, whole = page.Metadata.NextID, whole+page.Text
	}
	equal(t, "the parts, joined", whole == long, true)
	s.refused("fetch", `{"id":"/guide/secret"}`, "not_found")
}
