package author_test

import (
	"strings"
	"testing"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/fixture"
)

func TestOnlyDocsAreReadOrWritten(t *testing.T) {
	dir := repo(t, fixture.Files{
		"docs/index.md": "# Kiln\n", "README.md": "# Private\n", "docs2/a.md": "# Private\n", "notes/a.md": "# Private\n", "docs/run.sh": "Private\n",
		"docs/.hidden/a.md": "# Private\n", "docs/internal/a.md": "# Private\n", "docent.yaml": "root: docs\nexclude: [internal]\n",
	})
	fixture.Link(t, dir, "docs/linked.md", "../README.md")
	fixture.Link(t, dir, "docs/folder", "../notes")
	head := fixture.Commit(t, dir)
	fixture.Git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+head+",docs/module")
	fixture.Git(t, dir, "commit", "-qm", "Submodule")
	s := connect(t, author.Options{Dir: dir}).branched()
	for _, path := range []string{
		"README.md", "docs/../README.md", `docs\..\README.md`, "../site/docs/index.md", "/docs/index.md", dir + "/docs/index.md", "docs2/a.md", "DOCS/a.md",
		"docs/run.sh", "docent.yaml", "docs/docent.yaml", ".github/workflows/a.md", "docs/.git/a.md", "docs/.hidden/a.md", "docs/node_modules/a.md", "docs/internal/a.md",
		"docs/linked.md", "docs/folder/a.md", "docs/folder/new.md", "docs/module/a.md", "docs/a\x00.md", "docs/a\nb.md", "docs",
	} {
		for tool, call := range map[string]args{
			"read_doc":    {"path": path},
			"preview_doc": {"path": path},
			"write_doc":   {"branch": branch, "path": path, "content": "# Mine\n"},
			"edit_docs":   {"branch": branch, "edits": []args{{"path": path, "expectedSha256": hashOf("# Private\n"), "oldText": "P", "newText": "x"}}},
		} {
			if r := s.refused(tool, call, "forbidden_path", ""); strings.Contains(r.text, "Private") {
				t.Errorf("%s %s: got %s", tool, path, r.text)
			}
		}
	}
	s.refused("read_doc", args{"path": "/"}, "forbidden_path", "- docs/index.md")
	s.refused("read_doc", args{"path": "docs/indx.md"}, "not_found", "- docs/index.md")
}

func TestWhatIsNoPathOfTheDocsIsExplained(t *testing.T) {
	s := start(t, fixture.Files{
		"mkdocs.yml":    "site_name: Kiln\nsite_url: https://kiln.example/\nmarkdown_extensions: [pymdownx.snippets]\n",
		"docs/index.md": "# Kiln\n", "docs/guide/news.md": "--8<-- \"CHANGES.md\"\n", "CHANGES.md": "# Changes\n",
	})
	s.refused("read_doc", args{"path": "https://kiln.example/guide/news/#changes"}, "forbidden_path", "- docs/guide/news.md")
	s.refused("read_doc", args{"path": "CHANGES.md"}, "forbidden_path", "is included by a page")
}

func TestNavigationInMarkdownIsConfiguration(t *testing.T) {
	s := start(t, fixture.Files{"book.toml": "[book]\ntitle = \"Kiln\"\n", "src/SUMMARY.md": "- [A](a.md)\n", "src/a.md": "# A\n"})
	s.refused("edit_docs", s.replacing("src/SUMMARY.md", "[A]", "[B]"), "forbidden_path", "authoring_place_doc")
}

func TestAnEditCannotMoveTheContentRoot(t *testing.T) {
	s := start(t, fixture.Files{"a.md": "# A\n"})
	s.refused("write_doc", args{"branch": branch, "path": "docs/b.md", "content": "# B\n"}, "forbidden_path", "from . to docs")
}

func TestOnlyBranchesUnderThePrefixAreWritten(t *testing.T) {
	dir := repo(t, kiln)
	fixture.Git(t, dir, "branch", "feature")
	fixture.Git(t, dir, "branch", "docs/base")
	s := connect(t, author.Options{Dir: dir, Base: "docs/base"})
	for _, name := range []string{"main", "feature", "docs/base", "docs/Base", "docs/", "HEAD", "refs/heads/main"} {
		s.refused("write_doc", args{"branch": name, "path": "docs/new.md", "content": "# New\n"}, "forbidden_branch", "docs/")
	}
	s.refused("read_doc", args{"branch": "feature", "path": install}, "forbidden_branch", "docs/feature")
	s.refused("write_doc", args{"branch": "docs/none", "path": "docs/new.md", "content": "# New\n"}, "not_found", "authoring_create_branch")
	for _, name := range []string{"docs/../main", "docs/base/../../main", "docs/base~0", "docs//base"} {
		if r := s.try("write_doc", args{"branch": name, "path": "docs/new.md", "content": "# New\n"}); !r.failed || r.Code == "internal" {
			t.Errorf("%s: got %s", name, r.text)
		}
	}
}

func TestAnEditIncludesOnlyWhatMayBePublished(t *testing.T) {
	dir := repo(t, fixture.Archive(`
-- mkdocs.yml --
site_name: Kiln
markdown_extensions: [pymdownx.snippets]
-- docs/index.md --
# Kiln

--8<-- "src/shown.py"
-- docs/plain.md --
# Plain
-- docs/part.txt --
A part.
-- docs/relay.txt --
--8<-- "src/private.py"
-- docs/draft.md --
---
draft: true
---
--8<-- "src/private.py"
-- src/shown.py --
shown
-- src/private.py --
private
-- examples/a.py --
example
`))
	fixture.Link(t, dir, "docs/link.txt", "../src/private.py")
	fixture.Commit(t, dir)
	s := connect(t, author.Options{Dir: dir, IncludeFolders: []string{"examples/"}}).branched()
	including := func(name string) args {
		return s.replacing("docs/plain.md", "# Plain\n", "# Plain\n\n--8<-- \""+name+"\"\n")
	}
	for _, name := range []string{"src/private.py", "docs/../src/private.py", "docs/link.txt", "docs/relay.txt", "src/made-in-ci.txt", ".env", "../outside.txt", "/etc/passwd"} {
		s.refused("edit_docs", including(name), "forbidden_include", "--allow-include")
	}
	s.refused("write_doc", args{"branch": branch, "path": "docs/new.md", "content": "---\ndraft: true\n---\n--8<-- \"src/private.py\"\n"}, "forbidden_include", "src/private.py")
	s.refused("edit_docs", s.replacing("docs/draft.md", "draft: true", "draft: false"), "forbidden_include", "src/private.py")
	s.call("edit_docs", s.replacing("docs/draft.md", "draft: true", "draft: true\ntitle: Draft"))
	for _, name := range []string{"src/shown.py", "docs/part.txt", "examples/a.py"} {
		s.call("edit_docs", including(name))
	}
	equal(t, "preview", s.call("preview_doc", args{"branch": branch, "path": "docs/plain.md"}).Markdown, "# Plain\n\nexample\n\nA part.\n\nshown\n")
}

func TestAMoveCannotPublishWhatAnUnusedPartialIncludes(t *testing.T) {
	s := start(t, fixture.Files{
		"docusaurus.config.js": "module.exports = {}\n", "README.md": "Private\n",
		"docs/a.mdx": "# A\n\nimport Part from './_used.mdx'\n\n<Part />\n", "docs/_unused.mdx": "import Readme from '../README.md'\n\n<Readme />\n",
	})
	move := args{"branch": branch, "path": "docs/_unused.mdx", "to": "docs/_used.mdx", "expectedSha256": s.hash("docs/_unused.mdx")}
	s.refused("move_doc", move, "forbidden_include", "README.md")
	move["to"] = "docs/_other.mdx"
	s.call("move_doc", move)
}

func TestDocsThatAreNotCommittedAreNamed(t *testing.T) {
	dir := repo(t, fixture.Files{"README.md": "# Kiln\n"})
	fixture.Write(t, dir, fixture.Files{"docs/a.md": "# A\n"})
	connect(t, author.Options{Dir: dir + "/docs"}).refused("read_doc", args{"path": "docs/a.md"}, "no_docs", "Uncommitted")
	connect(t, author.Options{Dir: dir}).refused("read_doc", args{"path": "docs/a.md"}, "not_found", "Uncommitted")
}
