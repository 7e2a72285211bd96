package gitops

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

// checkedOut returns rigs whose dir has the branch checked out, wherever the repository was opened.
func checkedOut(t *testing.T) map[string]rig {
	own, linked, main, bare := newRig(t), newRig(t), newRig(t), rigAt(t, clone(t, fixture.Repo(t, docs), "--bare"))
	own.run("switch", "-q", branch)
	for _, r := range []*rig{&linked, &bare} {
		dir := filepath.Join(t.TempDir(), "linked")
		r.run("worktree", "add", "-q", dir, branch)
		r.dir = dir
	}
	other := filepath.Join(t.TempDir(), "other")
	main.run("switch", "-q", branch)
	main.run("worktree", "add", "-q", other, "main")
	main.Repository = open(t, other, "").Repository
	return map[string]rig{"own": own, "linked": linked, "main from linked": main, "linked to bare": bare}
}

func TestACheckedOutBranchFollowsAndKeepsWork(t *testing.T) {
	for name, r := range checkedOut(t) {
		fixture.Write(t, r.dir, fixture.Files{"src/main.go": "staged"})
		r.run("add", "src")
		fixture.Write(t, r.dir, fixture.Files{"src/main.go": "and more", "docs/café.md": "unstaged", "docs/notes.md": "untracked"})
		later := time.Now().Add(time.Hour)
		fixture.Must(t, os.Chtimes(filepath.Join(r.dir, "docs/a.md"), later, later))
		status := r.run("--no-optional-locks", "status", "--porcelain")
		r.edit(put("docs/a.md", "new"), remove("docs/b.md"), put("docs/b.md/[id].md", "added"))
		equal(t, name+": status", r.run("status", "--porcelain"), status)
		equal(t, name+": files", r.file("docs/a.md")+r.file("docs/b.md/[id].md")+r.file("src/main.go")+r.run("show", ":src/main.go"), "newaddedand morestaged")
	}
}

func TestUncommittedWorkIsNotReplaced(t *testing.T) {
	r := newRig(t)
	r.run("switch", "-q", branch)
	fixture.Write(t, r.dir, fixture.Files{"docs/b.md": "staged"})
	r.run("add", "docs")
	r.run("update-index", "--assume-unchanged", "src/main.go")
	mine := fixture.Files{"docs/a.md": "mine", "docs/new.md": "mine", "docs/ignored.md": "mine", "build": "mine", "src/main.go": "mine", ".git/info/exclude": "ignored.md\nbuild\n"}
	fixture.Write(t, r.dir, mine)
	fixture.Must(t, os.Remove(filepath.Join(r.dir, "docs/café.md")))
	for _, name := range []string{"docs/a.md", "docs/b.md", "docs/café.md", "docs/new.md", "docs/ignored.md", "src/main.go"} {
		r.refuses("uncommitted_changes", name, put("docs/0.md", "x"), put(name, "x"))
	}
	r.refuses("uncommitted_changes", "docs/a.md", remove("docs/a.md"))
	r.refuses("uncommitted_changes", "build", put("build/a.md", "x"))
	for name, content := range mine {
		equal(t, name, r.file(name), content)
	}
	equal(t, "the rest of a refused edit", r.file("docs/0.md"), "")
}

func TestASparseCheckoutStaysSparse(t *testing.T) {
	r := rigAt(t, clone(t, fixture.Repo(t, docs), "--sparse"))
	r.run("switch", "-q", branch)
	r.run("sparse-checkout", "set", "--sparse-index", "src")
	r.edit(put("docs/a.md", "out"), put("docs/n.md", "out"), put("src/a.md", "in"))
	equal(t, "files", r.file("docs/a.md")+r.file("docs/n.md")+r.file("src/a.md")+r.run("status", "--porcelain"), "in")
}

func TestWritersToACheckedOutBranchLeaveItClean(t *testing.T) {
	r := newRig(t)
	r.run("switch", "-q", branch)
	var all sync.WaitGroup
	for w := range 3 {
		all.Go(func() {
			for n := 0; n < 4; {
				if _, err := r.try(put("docs/a.md", fmt.Sprint(w, n))); err == nil {
					n++
				} else if !errors.Is(err, ErrMoved) {
					t.Error(err)
					return
				}
			}
		})
	}
	all.Wait()
	equal(t, "status", r.run("status", "--porcelain")+r.run("rev-list", "--count", "main.."), "12")
}

func TestALockedIndexChangesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("switch", "-q", branch)
	fixture.Write(t, r.dir, fixture.Files{".git/index.lock": ""})
	r.refuses("locked", "index.lock", put("docs/b.md", "x"))
	equal(t, "the file", r.file("docs/b.md"), "b\n")
}

func TestABranchThatGitIsWorkingOnIsRefused(t *testing.T) {
	r := newRig(t)
	for n := range 3 {
		r.edit(put("docs/n.md", fmt.Sprint(n)))
	}
	fixture.Write(t, r.dir, fixture.Files{"later": "x"})
	fixture.Commit(t, r.dir)
	linked := filepath.Join(t.TempDir(), "linked")
	r.run("worktree", "add", "-q", linked, branch)
	for _, c := range []struct {
		what       string
		start, end []string
	}{
		{"rebase", []string{"-c", "sequence.editor=echo break >", "rebase", "-i", "main"}, []string{"rebase", "--abort"}},
		{"bisection", []string{"bisect", "start", branch, branch + "~3"}, []string{"bisect", "reset"}},
		{"merge", []string{"merge", "--no-commit", "main"}, []string{"merge", "--abort"}},
	} {
		fixture.Git(t, linked, c.start...)
		r.refuses("branch_busy", c.what, put("docs/b.md", c.what))
		fixture.Git(t, linked, c.end...)
		r.edit(put("docs/b.md", c.what))
	}
	fixture.Must(t, os.RemoveAll(linked))
	r.refuses("branch_busy", "git worktree prune", put("docs/b.md", "x"))
}
