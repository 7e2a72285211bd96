package snapshot

import (
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/source"
)

func TestUnreadableSettingsServeNothing(t *testing.T) {
	for _, test := range []struct {
		files fixture.Files
		want  string
	}{
		{fixture.Files{"docs.json": "{\n\"navigation\": [,]}"}, "docs.json:2: invalid character"},
		{fixture.Files{"docs.json": `{"na`, ".mintignore": "private/"}, "docs.json:1: unexpected end"},
		{fixture.Files{"docs.json": `{"navigation": {}}`, ".mintignore/a": ""}, ".mintignore: it is not a regular file"},
		{fixture.Files{"docs.json": `{"navigation": {"$ref": "gone.json"}}`}, `$ref "gone.json": file does not exist`},
		{fixture.Files{"docs.json": `{"navigation": {"$ref": "docs.json"}}`}, "form a loop"},
		{fixture.Files{"docs.json": `{"navigation": {"$ref": "../a.json"}}`}, "outside the project"},
		{fixture.Files{"docs.json": `{"navigation": {}, "variables": {"$ref": ".keys.json"}}`, ".keys.json": "{}"}, "dot files are never published"},
		{fixture.Files{"mkdocs.yml": "site_name: a\ndraft_docs: a: b\n"}, "mkdocs.yml:2: mapping values"},
		{fixture.Files{"mkdocs.yml": "draft_docs:\n  a: b\n"}, "draft_docs: expected one pattern on each line"},
		{fixture.Files{"mkdocs.yml": "- a\n"}, "expected keys with their values"},
		{fixture.Files{"mkdocs.yml": "nav: &a [*a]\n"}, "form a loop"},
		{fixture.Files{"mkdocs.yml": "INHERIT: gone.yml\n"}, "gone.yml: file does not exist"},
		{fixture.Files{"mkdocs.yml": "INHERIT: a.yml\n", "a.yml": "INHERIT: mkdocs.yml\n"}, "inherits from itself"},
		{fixture.Files{"mkdocs.yml": "plugins: {exclude: {regex: ['(']}}\n"}, "the exclude plugin: error parsing"},
		{fixture.Files{"hugo.toml": "title = 'a'\n[cascade\n"}, "hugo.toml:2: "},
		{fixture.Files{"hugo.toml": "", "config/_default/cascade.yaml": "a: b: c"}, "cascade.yaml"},
		{fixture.Files{"hugo.toml": "ignoreFiles = ['(']"}, "ignoreFiles: error parsing"},
		{fixture.Files{"book.toml": "[book\n"}, "book.toml:1: "},
		{fixture.Files{"book.toml": ""}, "src/SUMMARY.md, which lists the book's pages"},
	} {
		test.files["docs/a.md"] = "# A"
		tree, err := source.NewFolder(fixture.Dir(t, test.files), false).Open()
		fixture.Must(t, err)
		if _, err := NewPlan(tree, "", nil); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: got %v, want %q", test.files, err, test.want)
		}
		tree.Close()
	}
}

func TestSettingsOfOtherToolsAreNoSite(t *testing.T) {
	files := fixture.Files{"docs.json": `{"content": {"navigation": 1}}`, "config.toml": `base_url = "/"`, "content/a.md": "# A"}
	if got := build(t, fixture.Dir(t, files)).Projects[0].Site.Generator; got != "plain" {
		t.Errorf("got %s", got)
	}
}

func TestInstructionsFromDocsJSON(t *testing.T) {
	config := `{"navigation": {}, "x-margin": {"agents": {"mcpInstructions": "Search first.\nThen read."}}, "markdown": {"instructions": ["Cite.", "Be brief."]}}`
	got := build(t, fixture.Dir(t, fixture.Files{"docs.json": config, "a.mdx": "# A"})).Projects[0].Site.Instructions
	if want := "Search first.\nThen read.\n\nCite.\nBe brief."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNarrowerRootKeepsAddressesAndRules(t *testing.T) {
	for want, archive := range map[string]string{
		"/guide/a/":     "-- mkdocs.yml --\n<<: {draft_docs: /guide/b.md}\n",
		"/guide/a":      "-- docs/docs.json --\n{\"navigation\": {\"pages\": [\"guide/a\", \"guide/b\"]}}\n-- docs/.mintignore --\n/guide/b.md\n",
		"/guide/a.html": "-- book.toml --\nbook.src = 'docs'\n-- docs/SUMMARY.md --\n[A](guide/a.md)\n[C](c.md)\n",
		"/x/guide/a/":   "-- hugo.toml --\nbaseURL = '/x'\ncontentDir = 'docs'\n-- docs/_index.md --\n---\ncascade: {draft: true, target: {path: '**b'}}\n---\n",
	} {
		files := fixture.Archive(archive + "-- docent.yaml --\nroot: docs/guide\n-- docs/guide/a.md --\n-- docs/guide/b.md --\n-- docs/c.md --\n")
		if got := strings.Join(urls(build(t, fixture.Dir(t, files)).Editions[0]), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMintlifySnippetIsKnownInAnyEncoding(t *testing.T) {
	const page = "import Step from './step.mdx'\n\n<Step />\n"
	for name, content := range map[string]string{
		"clean":             page,
		"a byte order mark": "\uFEFF" + page,
		"CR":                strings.ReplaceAll("\n"+page, "\n", "\r"),
		"UTF-16":            "\xFF\xFE" + strings.Join(strings.Split(page, ""), "\x00") + "\x00",
	} {
		files := fixture.Files{"docs.json": `{"navigation": {"pages": ["a"]}}`, "a.mdx": content, "step.mdx": "Fire it.\n"}
		if e := build(t, fixture.Dir(t, files)).Editions[0]; len(e.Unlisted) > 0 || !strings.Contains(e.Pages[0].Text, "Fire it.") {
			t.Errorf("%s: %d unlisted pages, and the text %q", name, len(e.Unlisted), e.Pages[0].Text)
		}
	}
}
