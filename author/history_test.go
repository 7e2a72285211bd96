package author_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestDiffHasOnlyTheBranchsChanges(t *testing.T) {
	s := start(t, kiln)
	mentions(t, s.call("diff", args{"branch": branch}), "No changes.")
	s.call("edit_docs", s.replacing("docs/index.md", "bakes", "fires"))
	s.call("write_doc", args{"branch": branch, "path": "docs/guide/new.md", "content": "# New\n\n```sh\nkiln\n```\n"})
	commitFiles(t, s.dir, fixture.Files{"docs/later.md": "# Later\n"})

	added := "diff --git a/docs/guide/new.md b/docs/guide/new.md\nnew file mode 100644\n--- /dev/null\n+++ b/docs/guide/new.md\n" +
		"@@ -0,0 +1,5 @@\n+# New\n+\n+```sh\n+kiln\n+```\n"
	whole := s.call("diff", args{"branch": branch})
	mentions(t, whole, "added: docs/guide/new.md\nmodified: docs/index.md\n\n````diff\n"+added, "\n-Kiln bakes", "\n+Kiln fires")
	for _, path := range []string{"docs/guide/new.md", "./docs/guide/", `docs\guide`} {
		equal(t, path, s.call("diff", args{"branch": branch, "path": path}).Diff, added)
	}
	mentions(t, s.call("diff", args{"branch": branch, "path": "docs/guide/install.md"}), "No changes.")
	s.refused("diff", args{"branch": branch, "path": "docs/indx.md"}, "not_found", "docs/index.md")

	var joined string
	for offset := new(0); offset != nil; {
		part := s.call("diff", args{"branch": branch, "offset": offset, "maxCharacters": 100})
		joined, offset = joined+part.Diff, part.NextOffset
		equal(t, "a part fits", len(part.Diff) <= 100, true)
	}
	equal(t, "the parts", joined, whole.Diff)
}

func TestTheOperatorsOtherFilesAreNeitherShownNorUndone(t *testing.T) {
	s := start(t, kiln)
	fixture.Git(t, s.dir, "switch", "-q", branch)
	commitFiles(t, s.dir, fixture.Files{"src/main.go": "package private\n", "docs/index.md": "# Public\n"})
	r := s.call("diff", args{"branch": branch})
	mentions(t, r, "+# Public", `"src/main.go" is modified, and not shown`)
	equal(t, "the source is shown", strings.Contains(r.text, "package"), false)
	s.refused("undo", args{"branch": branch}, "forbidden_path", "src/main.go")
}

func TestUndo(t *testing.T) {
	s := start(t, kiln)
	tree := func(commit string) string { return fixture.Git(t, s.dir, "rev-parse", commit+"^{tree}") }
	var got struct{ Undid, Previous string }
	undo := func(commit string) reply {
		t.Helper()
		got.Previous = ""
		r := s.call("undo", args{"branch": branch, "commit": commit})
		fixture.Must(t, json.Unmarshal(r.structured, &got))
		return r
	}
	s.refused("undo", args{"branch": branch}, "cannot_undo", "no commit of its own")
	first := s.call("edit_docs", s.replacing("docs/index.md", "bakes", "fires")).Commit
	second := s.call("write_doc", args{"branch": branch, "path": "docs/new.md", "content": "# New\n", "message": "This reverts commit " + first + "."}).Commit
	s.refused("undo", args{"branch": branch, "commit": first}, "cannot_undo", second)
	s.refused("undo", args{"branch": branch, "commit": "HEAD"}, "invalid_argument", "hexadecimal")

	undone := undo("").Commit
	equal(t, "the last is undone", []string{tree(undone), got.Undid, got.Previous}, []string{tree(first), second, first})
	for _, commit := range []string{"", second} {
		r := undo(commit)
		equal(t, "a repeat", []any{r.Commit, r.Unchanged, got.Previous}, []any{undone, true, first})
	}

	r := undo(first[:7])
	equal(t, "further back", []string{tree(r.Commit), r.SHA256, got.Previous}, []string{tree("main"), hashOf(kiln["docs/index.md"]), ""})
	redone := undo(r.Commit).Commit
	equal(t, "a redo, and its repeat", []string{tree(redone), undo(r.Commit).Commit}, []string{tree(first), redone})
	equal(t, "the redo is undone", tree(undo(redone).Commit), tree("main"))
}

func TestUndoBringsBackMovedAndDeletedFilesExactly(t *testing.T) {
	s := start(t, kiln)
	fixture.Git(t, s.dir, "switch", "-q", branch)
	fixture.Write(t, s.dir, fixture.Files{"docs/odd.md": "\uFEFF# Odd\r\n"})
	fixture.Must(t, os.Chmod(filepath.Join(s.dir, "docs/odd.md"), 0o700)) //nolint:gosec // the mode is what is tested
	before := fixture.Commit(t, s.dir)
	fixture.Git(t, s.dir, "rm", "-q", "docs/odd.md")
	fixture.Git(t, s.dir, "mv", "docs/guide/install.md", "docs/guide/Install.md")
	fixture.Commit(t, s.dir)
	s.call("undo", args{"branch": branch})
	equal(t, "what differs, on the branch or on disk", fixture.Git(t, s.dir, "diff", before, branch)+fixture.Git(t, s.dir, "status", "--porcelain"), "")
}

func TestSyncMergesLinesOrChangesNothing(t *testing.T) {
	const page = "docs/guide/install.md"
	origin := repo(t, kiln)
	s := cloned(t, origin)
	s.call("create_branch", args{"branch": branch})
	sync := args{"branch": branch}
	equal(t, "with nothing new", s.call("sync_branch", sync).Unchanged, true)

	s.call("edit_docs", s.replacing(page, "one binary", "a single binary"))
	theirs := strings.Replace(kiln[page], "Run the installer", "Run setup", 1)
	commitFiles(t, origin, fixture.Files{page: theirs, "src/main.go": "package kiln\n"})
	merged := s.call("sync_branch", sync)
	equal(t, "the page", s.stored(page), strings.Replace(theirs, "one binary", "a single binary", 1))
	equal(t, "files that came in", len(merged.Files), 2)
	equal(t, "files of the branch", len(s.call("diff", sync).Files), 1)
	equal(t, "a repeat", s.call("sync_branch", sync).Commit, merged.Commit)
	s.refused("undo", sync, "cannot_undo", "merge")

	commitFiles(t, origin, fixture.Files{page: strings.Replace(theirs, "one binary", "one file", 1)})
	s.refused("sync_branch", sync, "merge_conflict", page)
	mentions(t, s.call("read_doc", args{"path": page}), "one file")
	s.call("edit_docs", s.replacing(page, "a single binary", "one file"))
	equal(t, "after the advice is followed", s.call("sync_branch", sync).Unchanged, false)
	s.refused("sync_branch", args{"branch": "main"}, "forbidden_branch", "base")
}
