package reader_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/reader"
)

type ran struct {
	Stdout, Stderr, text string
	ExitCode             int
	Truncated            bool
}

// run takes further arguments after a comma.
func (s served) run(command, more string) ran {
	s.t.Helper()
	r := s.call("query_docs_filesystem", fmt.Sprintf(`{"command":%q%s}`, command, more))
	result := ran{text: r.text}
	fixture.Must(s.t, json.Unmarshal([]byte(r.structured), &result))
	contains(s.t, r.text, result.Stdout, result.Stderr, fmt.Sprintf("exitCode: %d\ntruncated: %t\n", result.ExitCode, result.Truncated))
	return result
}

func TestEachPageIsAFileAtItsMarkdownURL(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	pages := s.call("list_docs", `{}`).Pages
	equal(t, "files", s.run("find / -type f | wc -l", "").Stdout, fmt.Sprintln(len(pages)))
	for _, page := range pages {
		var read struct{ SHA256 string }
		fixture.Must(t, json.Unmarshal([]byte(s.call("read_page", fmt.Sprintf(`{"url":%q}`, page.URL)).structured), &read))
		equal(t, page.URL, text.SHA256(s.run("cat '"+text.UnescapePath(page.MarkdownURL)+"'", "").Stdout), read.SHA256)
	}
	equal(t, "a draft", s.run("grep -ri zeppelin / || cat /guide/secret.md", "").ExitCode, 1)
	equal(t, "cd", s.run("cd guide; pwd", "").Stdout+s.run("pwd", "").Stdout, "/guide\n/\n")
}

func TestTheFilesAreOfOneVersionAndLocale(t *testing.T) {
	s := serve(t, fixture.Dir(t, editions))
	for more, want := range map[string]string{
		``: "/v2/install.md\n", `,"version":"v1"`: "/v1/install.md\n", `,"url":"/v1/install"`: "/v1/install.md\n", `,"locale":"fr-CA"`: "/v2/fr/install.md\n",
	} {
		equal(t, more, s.run("grep -rl port /", more).Stdout, want)
	}
	equal(t, "another version's file", s.run("cat /v1/install.md", "").ExitCode, 1)

	_, s = tagged(t, fixture.Files{"docs/a.md": "Old\n"}, fixture.Files{"docs/a.md": "New\n"})
	equal(t, "refs", s.run("grep -r . /", "").Stdout+s.run("grep -r . /", `,"version":"v1"`).Stdout, "/a.md:New\n/@v1/a.md:Old\n")

	s = serveWith(t, reader.Options{Projects: []reader.Project{{Name: "kiln", Source: onePage(t, "Fired")}, {Name: "loom", Source: onePage(t, "Woven")}}})
	for more, want := range map[string]string{``: "# Fired\n# Woven\n", `,"project":"kiln"`: "# Fired\n", `,"project":"loom"`: "# Woven\n"} {
		equal(t, more, s.run("cat **/*.md | sort", more).Stdout, want)
	}
	contains(t, s.run("ls", "").text, "project kiln", "project loom")
}

func TestUnlistedFilesAreOnlyReadByTheirPath(t *testing.T) {
	s := serve(t, fixture.Dir(t, fixture.Files{
		"docusaurus.config.js": "module.exports = {title: 'Kiln', url: 'https://kiln.example', baseUrl: '/kiln/', presets: [['classic', {docs: {}}]]}",
		"docs/a.md":            "# Open\n", "docs/aside.md": "---\nunlisted: true\n---\n# Aside\n",
	}))
	equal(t, "listed", s.run("find / -type f; grep -r Aside /", "").Stdout, "/kiln/docs/a.md\n")
	equal(t, "read", s.run("cat /kiln/docs/aside.md", "").Stdout, "# Aside\n")
}

func TestLongOutputIsCutToWhatClientsShow(t *testing.T) {
	s := serve(t, fixture.Dir(t, fixture.Files{"short.md": strings.Repeat("a\n", 3000), "wide.md": "x" + strings.Repeat("é", 30000) + "\n"}))
	for _, command := range []string{"cat short.md", "cat wide.md", "cat {1..99} short.md", "cat {1..99}{1..99} wide.md"} {
		r := s.run(command, "")
		if contains(t, r.Stderr, "Narrow it"); !r.Truncated || r.ExitCode == 0 || r.Stdout == "" || len(r.text) > 10<<10 || strings.Count(r.text, "\n") > 256 {
			t.Errorf("%s: %d bytes, %d lines, truncated %t, exit code %d", command, len(r.text), strings.Count(r.text, "\n"), r.Truncated, r.ExitCode)
		}
	}
	equal(t, "with maxBytes", s.run("cat short.md", `,"maxBytes":6000`).Truncated, false)
	s.refused("query_docs_filesystem", fmt.Sprintf(`{"command":"echo %s"}`, strings.Repeat("a", 2000)), "invalid_argument", "2000")
}
