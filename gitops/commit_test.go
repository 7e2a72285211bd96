package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/source"
)

func TestCommitLeavesTheOperatorAlone(t *testing.T) {
	r := newRig(t)
	fixture.Write(t, r.dir, fixture.Files{"docs/a.md": "half done"})
	index, parent := r.file(".git/index"), r.tip()
	commit := r.edit(put("docs/a.md", "\uFEFFnew\r\n"), put("docs/new/deep/c.md", "c"), remove("src/main.go"))
	equal(t, "files", r.run("ls-tree", "-rt", "--name-only", branch), "docs\ndocs/a.md\ndocs/b.md\ndocs/café.md\ndocs/new\ndocs/new/deep\ndocs/new/deep/c.md")
	equal(t, "commit", r.run("log", "-1", "--format=%H %P %an %ce %s", branch), commit+" "+parent+" Operator operator@example.invalid Edit")
	data, err := r.Read(commit, "docs/a.md")
	fixture.Must(t, err)
	equal(t, "content", string(data), "\uFEFFnew\r\n")
	equal(t, "index", r.file(".git/index"), index)
	equal(t, "the operator's file", r.file("docs/a.md"), "half done")
	equal(t, "fsck", r.run("fsck", "--strict"), "")
	equal(t, "the same edit again", r.edit(put("docs/a.md", "\uFEFFnew\r\n"), remove("src/main.go")), commit)
	_, err = r.Commit(t.Context(), Edit{Branch: branch, Parent: parent, Changes: []source.Change{put("x", "x")}})
	is(t, err, ErrMoved)
}

func TestTreesAreThoseThatGitWrites(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "a.md", "a-b/c", "a/b", "a/b/c", "a/b.c", "a0", "docs/a.md", "docs/b.md", "docs/café.md", "src/main.go", "src", "é/x"}
	for round := range 40 {
		var changes []source.Change
		var steps [2][]string
		for _, i := range random.Perm(len(names))[:3] {
			if name := names[i]; random.IntN(2) == 0 {
				changes, steps[0] = append(changes, remove(name)), append(steps[0], name)
			} else {
				changes, steps[1] = append(changes, put(name, fmt.Sprint(round))), append(steps[1], name)
			}
		}
		_, err := r.try(changes...)
		if _, bad := errors.AsType[*PathError](err); bad || errors.Is(err, ErrNotRegular) {
			continue
		}
		fixture.Must(t, err)
		if len(steps[0]) > 0 {
			r.run(append([]string{"update-index", "--force-remove", "--"}, steps[0]...)...)
		}
		fixture.Write(t, r.dir, fixture.Files{"blob": fmt.Sprint(round)})
		for _, name := range steps[1] {
			r.run("update-index", "--add", "--cacheinfo", "100644,"+r.run("hash-object", "blob")+","+name)
		}
		equal(t, fmt.Sprint("the tree after ", steps), r.run("rev-parse", branch+"^{tree}"), r.run("write-tree"))
	}
}

func irregularRig(t *testing.T) rig {
	dir := fixture.Repo(t, docs)
	fixture.Link(t, dir, "docs/link.md", "a.md")
	fixture.Link(t, dir, "linked", "docs")
	fixture.Git(t, dir, "add", "-A")
	fixture.Git(t, dir, "update-index", "--chmod=+x", "docs/a.md", "docs/b.md")
	fixture.Git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",module")
	fixture.Git(t, dir, "commit", "-qm", "Irregular")
	return rigAt(t, dir)
}

func TestModesAreKept(t *testing.T) {
	r := irregularRig(t)
	r.edit(put("docs/a.md", "x"), remove("docs/b.md"), source.Change{Path: "docs/B.md", Data: []byte("b"), MovedFrom: "docs/b.md"}, put("docs/n.md", "n"))
	equal(t, "modes", r.run("ls-tree", "-r", "--format=%(objectmode) %(path)", branch, "docs/a.md", "docs/B.md", "docs/n.md", "docs/link.md", "module"),
		"100755 docs/B.md\n100755 docs/a.md\n120000 docs/link.md\n100644 docs/n.md\n160000 module")
}

func TestOnlyRegularFilesAreReadOrWritten(t *testing.T) {
	r := irregularRig(t)
	for _, name := range []string{"docs", "docs/link.md", "linked/a.md", "module", "module/a/b.md", "."} {
		_, err := r.Read(r.tip(), name)
		is(t, err, ErrNotRegular)
		_, err = r.try(put(name, "x"))
		is(t, err, ErrNotRegular)
		_, err = r.try(remove(name))
		is(t, err, ErrNotRegular)
	}
	for _, name := range []string{"docs/A.md", "docs/a.md/b", "none/a.md", "docs/../docs/a.md", "/docs/a.md", ""} {
		_, err := r.Read(r.tip(), name)
		is(t, err, fs.ErrNotExist)
	}
}

func TestNewPathsWorkOnEverySystem(t *testing.T) {
	r := irregularRig(t)
	for name, existing := range map[string]string{
		"docs/A.md": "docs/a.md", "Docs/new.md": "docs", "docs/cafe\u0301.md": "docs/café.md", "docs/CAFÉ.md": "docs/café.md",
		"": "", "/a": "", "a//b": "", "a/../b": "", "a/": "", ".git/config": "", "a/.GIT/x": "", "GIT~1/x": "", ".g\u200cit/x": "", `a\b`: "", "a:b": "",
		"a./b": "", "a /b": "", "docs/nul.md": "", "COM1": "", "a\nb": "", "\xff": "", strings.Repeat("a", 256): "", "docs/a.md/b.md": "", "linked/n.md": "", "docs": "",
	} {
		if bad, ok := errors.AsType[*PathError](r.CheckNew(r.tip(), name)); !ok || bad.Existing != existing {
			t.Errorf("%q: got %v", name, bad)
		}
		if _, err := r.try(put(name, "x")); err == nil {
			t.Errorf("%q was committed", name)
		}
	}
	for _, name := range []string{"docs/日本語.md", "docs/console.md", "docs/a b/[id].md", ".github/x.md"} {
		fixture.Must(t, r.CheckNew(r.tip(), name))
	}
	if _, err := r.try(put("docs/n.md", "x"), put("docs/N.md", "x")); err == nil {
		t.Error("two new files may differ only by case")
	}
}

func TestWritersLoseNothingWhileGitRepacks(t *testing.T) {
	r := newRig(t)
	const writers, each = 3, 8
	var all sync.WaitGroup
	for w := range writers {
		all.Go(func() {
			for n := 0; n < each; {
				if _, err := r.try(put(fmt.Sprintf("docs/%d-%d.md", w, n), "x")); err == nil {
					n++
				} else if !errors.Is(err, ErrMoved) {
					t.Error(err)
					return
				}
			}
		})
	}
	for range 3 {
		r.run("gc", "-q")
	}
	all.Wait()
	equal(t, "files", strings.Count(r.run("ls-tree", "-r", "--name-only", branch), "-"), writers*each)
	equal(t, "fsck", r.run("fsck", "--no-dangling"), "")
}

func TestIdentityIsGitsOwn(t *testing.T) {
	home := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	r := newRig(t)
	r.run("config", "--remove-section", "user")
	r.refuses("no_identity", "user.email", put("a", "1"))

	fixture.Write(t, home, fixture.Files{
		"config": "[user]\nname = Home\nemail = home@example.invalid\n[includeIf \"gitdir:**/site/\"]\npath = work\n",
		"work":   "[user]\nemail = work@example.invalid\n",
	})
	who := func() string { return r.run("log", "-1", "--format=%an|%ae|%cn|%ce", branch) }
	r.edit(put("a", "1"))
	equal(t, "with a conditional include", who(), "Home|work@example.invalid|Home|work@example.invalid")

	fixture.Write(t, home, fixture.Files{"work": "[user]\nemail = changed@example.invalid\n"})
	_, err := r.Commit(t.Context(), Edit{Branch: branch, Parent: r.tip(), Message: "a\x00b", Changes: []source.Change{put("a", "2")},
		Author: &Person{"Writer\ncommitter <x>", "<writer@example.invalid>"}})
	fixture.Must(t, err)
	equal(t, "with an author", who(), "Writercommitter x|writer@example.invalid|Home|changed@example.invalid")
	equal(t, "fsck", r.run("fsck", "--strict", "--no-dangling"), "")
}

// The signing programs are stand-ins, as `go test` needs only git.
func TestCommitsAreSignedWhenGitIsSetTo(t *testing.T) {
	for format, program := range map[string]string{
		"openpgp": `cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\nsigned\n-----END PGP SIGNATURE-----\n'`,
		"ssh":     `for last; do :; done; printf -- '-----BEGIN SSH SIGNATURE-----\nsigned\n-----END SSH SIGNATURE-----\n' >"$last.sig"`,
	} {
		r := newRig(t)
		r.run("config", "commit.gpgsign", "yes")
		r.run("config", "gpg.format", format)
		r.run("config", "user.signingkey", "key")
		r.run("config", "gpg."+format+".program", r.script(".git/sign", program))
		_, err := r.Commit(t.Context(), Edit{Branch: branch, Parent: r.tip(), Message: "Edit", Changes: []source.Change{put("a", "1")}, Author: &Person{"Writer", "w@example.invalid"}})
		fixture.Must(t, err)
		if commit := r.run("cat-file", "commit", branch); !strings.Contains(commit, "\n signed\n") || !strings.Contains(commit, "author Writer") || !strings.Contains(commit, "committer Operator") {
			t.Errorf("%s: %s", format, commit)
		}
		r.script(".git/sign", "echo the key is locked >&2; exit 1")
		r.refuses("signing_failed", "agent", put("a", "2"))
	}
}

func TestFilteredFilesAreNotWritten(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{
		".gitattributes":          "[attr]big filter=lfs -text\n*.png filter=lfs\nlarge.md big\n\"a b.md\" filter=lfs\n",
		"private/.gitattributes":  "* filter=crypt\nopen.md !filter\n",
		"private/secret.md":       "cipher",
		"private-/.gitattributes": "*.md text\n",
	})
	for _, r := range []rig{rigAt(t, clone(t, dir, "--bare")), rigAt(t, dir)} {
		for _, name := range []string{"docs/x.png", "docs/large.md", "a b.md", "private/secret.md", "private/deep/new.md"} {
			r.refuses("filtered_file", name, put("private-/a.md", "x"), put(name, "x"))
		}
		r.refuses("filtered_file", "crypt", source.Change{Path: "out.md", MovedFrom: "private/secret.md"})
		r.edit(put("docs/a.md", "x"), put("private/open.md", "x"), remove("private/secret.md"))
		fixture.Write(t, r.disk.CommonDir, fixture.Files{"info/attributes": "docs/*.md filter=local\n"})
		r.refuses("filtered_file", "local", put("docs/a.md", "y"))
	}
}

func TestAWriteRunsGitOnce(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{".gitattributes": "*.png filter=lfs\n", "a.md": "a"})
	r := rigAt(t, dir)
	r.edit(put("a.md", "1"))
	program, err := exec.LookPath("git")
	fixture.Must(t, err)
	r.program = r.script(".git/counting", `echo >>"$0.runs"; exec '`+program+`' "$@"`)
	r.edit(put("a.md", "2"))
	equal(t, "runs", r.file(".git/counting.runs"), "\n")
}

func TestInheritedVariablesDoNoHarm(t *testing.T) {
	r, other := newRig(t), fixture.Repo(t, docs)
	r.run("switch", "-q", branch)
	t.Run("edit", func(t *testing.T) {
		for name, value := range map[string]string{
			"GIT_DIR": ".git", "GIT_COMMON_DIR": ".git", "GIT_WORK_TREE": ".", "GIT_INDEX_FILE": ".git/index", "GIT_OBJECT_DIRECTORY": ".git/objects",
			"GIT_CONFIG": ".git/config", "GIT_QUARANTINE_PATH": ".",
		} {
			t.Setenv(name, filepath.Join(other, value))
		}
		t.Setenv("GIT_LITERAL_PATHSPECS", "1")
		fresh, err := Open(t.Context(), r.dir, "")
		fixture.Must(t, err)
		defer fresh.Close()
		rig{fresh, t, r.dir}.edit(put("docs/b.md", "new"))
	})
	equal(t, "the file", r.file("docs/b.md"), "new")
	equal(t, "the other repository", fixture.Git(t, other, "status", "--porcelain")+fixture.Git(t, other, "branch"), "* main")
}

func TestALeftoverLockIsNamed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	lock := ".git/refs/heads/" + branch + ".lock"
	fixture.Write(t, r.dir, fixture.Files{lock: ""})
	r.refuses("locked", lock, put("a", "1"))
	fixture.Must(t, os.Remove(filepath.Join(r.dir, lock)))
	r.edit(put("a", "1"))
}

func TestNothingMovesTheBase(t *testing.T) {
	r := newRig(t)
	base := r.tip()
	r.run("symbolic-ref", "refs/heads/docent/alias", "refs/heads/main")
	fixture.Link(t, r.dir, ".git/refs/heads/docent/folder", "..")
	for _, name := range []string{"main", "docent/alias", "docent/folder/main", "docent/../main"} {
		_, err := r.Commit(t.Context(), Edit{Branch: name, Parent: base, Changes: []source.Change{put("a", "1")}})
		refused(t, err, "invalid_branch", name)
	}
	fixture.Must(t, os.Remove(filepath.Join(r.dir, ".git/refs/heads/docent/folder")))
	equal(t, "the base", r.run("rev-parse", "main"), base)

	r.run("symbolic-ref", "refs/heads/main", "refs/heads/"+branch)
	r.refuses("invalid_branch", "base", put("a", "1"))
}

func TestBranchNames(t *testing.T) {
	origin := fixture.Repo(t, docs)
	fixture.Git(t, origin, "branch", "docent/theirs")
	r := rigAt(t, clone(t, origin))
	r.run("pack-refs", "--all")
	for _, name := range []string{"docent/FIX", "Docent/other", "docent/fix/more", "docent", "docent/theirs/more"} {
		refused(t, r.Create(t.Context(), name, r.tip()), "branch_conflict", name)
	}
	for _, name := range []string{"", "docent/", "docent/a b", "docent/a..b", "docent/a.lock", "docent/@{1}", "-f", "docent/nul", "docent/a\"b"} {
		refused(t, r.Create(t.Context(), name, r.tip()), "invalid_branch", "")
	}
	is(t, r.Create(t.Context(), branch, r.tip()), ErrMoved)
	r.run("update-ref", "refs/remotes/colleague/docent", r.tip())
	fixture.Must(t, r.Create(t.Context(), "docent/été", r.tip()))
	_, err := r.Tip("docent/fi")
	is(t, err, ErrNoBranch)
	equal(t, "branches", fmt.Sprint(r.Branches("docent/")), fmt.Sprint([]Branch{{branch, r.tip()}, {"docent/été", r.tip()}}))
}

func TestShapesOfRepository(t *testing.T) {
	origin := fixture.Repo(t, fixture.Files{"old": "old"})
	fixture.Write(t, origin, docs)
	fixture.Commit(t, origin)
	fixture.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	linked := filepath.Join(t.TempDir(), "linked")
	fixture.Git(t, clone(t, origin), "worktree", "add", "-q", "--detach", linked)
	for shape, dir := range map[string]string{
		"bare": clone(t, origin, "--bare"), "mirror": clone(t, origin, "--mirror"), "shared": clone(t, origin, "--shared"),
		"shallow": clone(t, origin, "--no-local", "--depth=1"), "sparse": clone(t, origin, "--sparse"),
		"partial": clone(t, origin, "--no-local", "--filter=blob:none", "--no-checkout"),
		"linked":  linked, "a folder": filepath.Join(clone(t, origin), "docs"),
	} {
		t.Run(shape, func(t *testing.T) {
			r := rigAt(t, dir)
			fixture.Must(t, r.Fetch(t.Context()))
			fixture.Must(t, r.Complete(t.Context(), r.tip(), nil))
			equal(t, "content is missing", strings.Contains(r.run("rev-list", "--objects", "--missing=print", branch+"^{tree}"), "?"), false)
			data, err := r.Read(r.edit(put("docs/a.md", shape)), "docs/b.md")
			fixture.Must(t, err)
			equal(t, "an old file", string(data), "b\n")
			fixture.Must(t, r.Push(t.Context(), branch, r.tip(), Credential{}))
			equal(t, "what was pushed", fixture.Git(t, origin, "show", branch+":docs/a.md"), shape)
			fixture.Git(t, origin, "branch", "-D", branch)
			equal(t, "fsck", r.run("fsck", "--no-dangling"), "")
		})
	}
}

func TestWhatCannotBeOpened(t *testing.T) {
	for _, extension := range [][2]string{{"refStorage", "reftable"}, {"objectFormat", "sha256"}, {"future", "true"}} {
		dir := fixture.Repo(t, docs)
		fixture.Write(t, dir, fixture.Files{".git/config": "[core]\nrepositoryformatversion = 1\n[extensions]\n" + extension[0] + " = " + extension[1]})
		_, err := Open(t.Context(), dir, "")
		refused(t, err, "unsupported_repository", extension[1])
	}
	dir := fixture.Dir(t, docs)
	_, err := Open(t.Context(), dir, "")
	refused(t, err, "no_repository", "git init")
	_, err = Open(t.Context(), "http://127.0.0.1/kiln.git", "")
	refused(t, err, "no_repository", "Clone it")
	_, err = Open(t.Context(), filepath.Join(fixture.Repo(t, docs), "doc"), "")
	refused(t, err, "no_repository", "no folder")
	fixture.Git(t, dir, "init", "-q")
	_, err = Open(t.Context(), dir, "")
	refused(t, err, "no_base", "--base")

	t.Setenv("PATH", dir)
	_, err = Open(t.Context(), dir, "")
	refused(t, err, "no_git", "Install")
	rig{t: t, dir: dir}.script("git", "echo git version 2.25.1")
	_, err = Open(t.Context(), dir, "")
	refused(t, err, "git_too_old", "2.25")
}
