package author_test

import (
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

var pottery = fixture.Archive(`
-- mkdocs.yml --
site_name: Pottery
markdown_extensions: [pymdownx.snippets]
nav:
  - index.md # first
  - Guide:
      - Clay: clay.md
      - glaze.md
-- docs/index.md --
# Pottery

Start with [clay](clay.md#drying).

--8<-- "docs/part.md"

## Notes
-- docs/part.md --
## Notes

## Credits
-- docs/clay.md --
# Clay

Then [glaze](glaze.md), and read the [notes](index.md#notes_1).

## Drying
-- docs/glaze.md --
# Glaze

## Drying
-- src/notes.md --
# Notes
`)

// on returns the arguments of a call about a file as the branch has it.
func (s session) on(path string, more args) args {
	s.t.Helper()
	more["branch"], more["path"], more["expectedSha256"] = branch, path, s.hash(path)
	return more
}

// twice makes a call that commits once and breaks nothing, and repeats it.
func (s session) twice(tool string, arguments args) reply {
	s.t.Helper()
	parent := fixture.Git(s.t, s.dir, "rev-parse", branch)
	first := s.call(tool, arguments)
	if len(first.Findings) > 0 || fixture.Git(s.t, s.dir, "rev-parse", branch+"^") != parent {
		s.t.Errorf("%s: %s", tool, first.text)
	}
	if again := s.call(tool, arguments); !again.Unchanged || again.Commit != first.Commit {
		s.t.Errorf("%s again: %s", tool, again.text)
	}
	return first
}

func (s session) has(path, words string) {
	s.t.Helper()
	if content := s.stored(path); !strings.Contains(content, words) {
		s.t.Errorf("%s lacks %q:\n%s", path, words, content)
	}
}

func TestMoveDoc(t *testing.T) {
	s := start(t, pottery)
	s.refused("move_doc", s.on("docs/clay.md", args{"to": "src/clay.md"}), "forbidden_path", "src/clay.md")
	s.refused("move_doc", s.on("docs/clay.md", args{"to": "docs/glaze.md"}), "invalid_argument", "exists already")
	if r := s.try("move_doc", s.on("docs/clay.md", args{"to": "docs/Glaze.md"})); !r.failed {
		t.Errorf("moved onto another letter case: %s", r.text)
	}
	moved := s.twice("move_doc", s.on("docs/clay.md", args{"to": "docs/guide/clay.md", "message": "Gather the guide"}))
	equal(t, "path and hash", []string{moved.Path, moved.SHA256}, []string{"docs/guide/clay.md", s.hash("docs/guide/clay.md")})
	s.has("docs/index.md", "[clay](guide/clay.md#drying)")
	s.has("docs/guide/clay.md", "[glaze](../glaze.md)")
	s.has("mkdocs.yml", "  - index.md # first\n  - Guide:\n      - Clay: guide/clay.md\n")
	equal(t, "message", strings.TrimSpace(fixture.Git(t, s.dir, "log", "-1", "--format=%s", branch)), "Gather the guide")
}

func TestRenameHeading(t *testing.T) {
	s := start(t, pottery)
	s.refused("rename_heading", s.on("docs/clay.md", args{"section": "firing", "heading": "X"}), "not_found", "drying")
	s.refused("rename_heading", s.on("docs/index.md", args{"section": "credits", "heading": "X"}), "invalid_argument", "docs/part.md")
	stale := s.on("docs/clay.md", args{"section": "Clay", "heading": "Earth"})
	s.twice("rename_heading", s.on("docs/clay.md", args{"section": "Drying", "heading": "Drying slowly"}))
	s.has("docs/clay.md", "\n## Drying slowly\n")
	s.has("docs/index.md", "(clay.md#drying-slowly)")
	s.refused("rename_heading", stale, "stale_sha", "has changed")

	// The included twin has the plain anchor.
	s.twice("rename_heading", s.on("docs/index.md", args{"section": "notes_1", "heading": "Remarks"}))
	s.has("docs/clay.md", "(index.md#remarks)")
}

func TestDeleteDoc(t *testing.T) {
	s := start(t, pottery)
	s.refused("delete_doc", s.on("docs/clay.md", args{}), "still_linked", "docs/index.md:3: clay.md#drying")
	s.refused("delete_doc", s.on("docs/clay.md", args{"redirectTo": "/kiln/"}), "invalid_argument", "no other page")
	s.twice("delete_doc", s.on("docs/clay.md", args{"redirectTo": "docs/glaze.md"}))
	s.has("docs/index.md", "(glaze.md#drying)")
	s.has("mkdocs.yml", "  - Guide:\n      - glaze.md\n")
}

func TestPlaceDoc(t *testing.T) {
	s := start(t, pottery)
	s.refused("place_doc", args{"branch": branch, "path": "docs/part.md", "after": "docs/none.md"}, "invalid_argument", "no other page")
	s.twice("place_doc", args{"branch": branch, "path": "docs/part.md", "after": "docs/clay.md", "label": "Notes"})
	s.has("mkdocs.yml", "      - Clay: clay.md\n      - Notes: part.md\n      - glaze.md\n")
}

func TestPlacingMakesAChapterOfABooksFile(t *testing.T) {
	s := start(t, fixture.Files{
		"book.toml": "[book]\ntitle = \"Kiln\"\n", "src/SUMMARY.md": "- [A](a.md)\n", "src/a.md": "# A\n",
		"src/draft.md": "---\ndraft: true\n---\n# Draft\n", "src/relay.md": "{{#include ../private.txt}}\n", "private.txt": "Private\n",
	})
	s.call("write_doc", args{"branch": branch, "path": "src/b.md", "content": "# Glazing\n"})
	s.call("place_doc", args{"branch": branch, "path": "src/b.md"})
	equal(t, "contents", s.stored("src/SUMMARY.md"), "- [A](a.md)\n- [Glazing](b.md)\n")
	equal(t, "address", s.call("preview_doc", args{"branch": branch, "path": "src/b.md"}).URL, "/b.html")
	s.refused("place_doc", args{"branch": branch, "path": "src/draft.md"}, "invalid_argument", "draft")
	s.refused("place_doc", args{"branch": branch, "path": "src/relay.md"}, "forbidden_include", "private.txt")
}
