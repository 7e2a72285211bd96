package gitops

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestChangesMakeAPatchThatGitApplies(t *testing.T) {
	r := irregularRig(t)
	base := r.tip()
	first := r.edit(remove("docs/a.md"), put("docs/moved here.md", docs["docs/a.md"]+"10"), put("docs/café.md", "c\r\n"))
	last := r.edit(remove("docs/b.md"), put("docs/new.md", "new\n"), put("docs/empty.md", ""))
	changed, err := r.Changed(base, last)
	fixture.Must(t, err)
	var listed, patch string
	for _, f := range changed {
		part, err := r.Patch(f)
		fixture.Must(t, err)
		listed, patch = listed+fmt.Sprint(f.Status, " ", f.Path, "<", f.From, " ", f.Irregular, "\n"), patch+part
	}
	equal(t, "changes", listed, "deleted docs/b.md< false\nmodified docs/café.md< false\nadded docs/empty.md< false\n"+
		"renamed docs/moved here.md<docs/a.md false\nadded docs/new.md< false\n")
	fixture.Write(t, r.dir, fixture.Files{".git/patch": patch})
	r.run("apply", "--cached", ".git/patch")
	equal(t, "the patched tree", r.run("write-tree"), r.run("rev-parse", branch+"^{tree}"))

	log, err := r.Log(base, last)
	fixture.Must(t, err)
	equal(t, "log", fmt.Sprint(log), fmt.Sprint([]LogEntry{{last, first, "Edit", false}, {first, base, "Edit", false}}))

	changed, err = r.Changed(r.run("rev-parse", "main~"), base)
	fixture.Must(t, err)
	for _, f := range changed {
		equal(t, f.Path+" is irregular", f.Irregular, f.Status == Added)
	}
}

func TestDiffIsShort(t *testing.T) {
	equal(t, "equal", Diff("a.md", []byte("a"), []byte("a")), "")
	equal(t, "a line", Diff("a.md", []byte("a\nb\n"), []byte("a\nc\n")), "--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n")
	equal(t, "not text", Diff("a.md", nil, []byte{0xff}), "Binary files a/a.md and b/a.md differ\n")
	if long := Diff("a.md", nil, []byte(strings.Repeat("é\n", 9000))); len(long) > 5000 || !strings.Contains(long, "[cut: ") {
		t.Errorf("a long diff has %d bytes", len(long))
	}
}

func TestMerge(t *testing.T) {
	r := newRig(t)
	advance := func(files fixture.Files) string {
		fixture.Write(t, r.dir, files)
		return fixture.Commit(t, r.dir)
	}
	merge := func(other string) (string, error) {
		return r.Merge(t.Context(), Edit{Branch: branch, Parent: r.tip(), Message: "Merge"}, other)
	}
	base := advance(fixture.Files{"x": "x"})
	commit, err := merge(base)
	fixture.Must(t, err)
	equal(t, "a branch with nothing of its own", commit+r.tip(), base+base)

	own := r.edit(put("docs/a.md", "one\n2\n3\n4\n5\n6\n7\n8\n9\n"))
	r.run("mv", "docs/a.md", "docs/z.md")
	base = advance(fixture.Files{"docs/z.md": "1\n2\n3\n4\n5\n6\n7\n8\nnine\n"})
	r.version = version{2, 37}
	_, err = merge(base)
	refused(t, err, "git_too_old", "2.38")
	r.version = mergeGit
	commit, err = merge(base)
	fixture.Must(t, err)
	equal(t, "merged", r.run("show", branch+":docs/z.md"), "one\n2\n3\n4\n5\n6\n7\n8\nnine")
	equal(t, "parents", r.run("log", "-1", "--format=%H %P", branch), commit+" "+own+" "+base)
	again, err := merge(base)
	fixture.Must(t, err)
	equal(t, "again", again, commit)

	own = r.edit(put("docs/café.md", "ours\n"), remove("docs/b.md"))
	_, err = merge(advance(fixture.Files{"docs/café.md": "theirs\n", "docs/b.md": "theirs\n"}))
	if conflict, ok := errors.AsType[*ConflictError](err); !ok || fmt.Sprint(conflict.Paths) != "[docs/b.md docs/café.md]" {
		t.Errorf("got %v", err)
	}
	equal(t, "after a conflict", r.tip(), own)

	_, err = merge(r.run("commit-tree", "-m", "Unrelated", "main^{tree}"))
	refused(t, err, "unrelated_history", "--unshallow")
}
