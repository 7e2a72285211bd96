package gitops

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/source"
)

// checkouts returns the work trees that have a branch checked out. It refuses
// a branch that git is in the middle of, as git's own commands do.
func (r *Repository) checkouts(ctx context.Context, m move) (dirs []string, err error) {
	gitDirs := []string{r.disk.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(r.disk.CommonDir, "worktrees")) // there need be none
	for _, e := range linked {
		gitDirs = append(gitDirs, filepath.Join(r.disk.CommonDir, "worktrees", e.Name()))
	}
	for _, gitDir := range gitDirs {
		current := false
		if target, ok := strings.CutPrefix(readTrimmed(gitDir, "HEAD"), "ref:"); ok {
			name, _ := r.follow(strings.TrimSpace(target))
			current = name == heads+m.branch
		}
		if operation := underWay(gitDir, m.branch, current); operation != "" {
			return nil, &Refusal{"branch_busy", fmt.Sprintf("The operator is in the middle of a %s of %s.", operation, m.branch),
				"Ask them to finish or abort it, or work on another branch."}
		}
		if !current {
			continue
		}
		switch dir, err := r.workTreeOf(ctx, gitDir, m.branch); {
		case err != nil:
			return nil, err
		case dir != "" && m.creates():
			return nil, &Refusal{"branch_busy", fmt.Sprintf("The operator has begun %s in %s, with no commit yet.", m.branch, dir), "Choose another name."}
		case dir != "":
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}

func underWay(gitDir, branch string, current bool) string {
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "rebase-merge/update-refs"} {
		if slices.Contains(strings.Fields(readTrimmed(gitDir, file)), heads+branch) {
			return "rebase"
		}
	}
	if readTrimmed(gitDir, "BISECT_START") == branch {
		return "bisection"
	}
	if current {
		for _, sign := range [][2]string{{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"rebase-apply", "`git am`"}} {
			if _, err := os.Stat(filepath.Join(gitDir, sign[0])); err == nil {
				return sign[1]
			}
		}
	}
	return ""
}

// workTreeOf returns the work tree of a git folder, or "" if it is bare.
func (r *Repository) workTreeOf(ctx context.Context, gitDir, branch string) (string, error) {
	dir := filepath.Dir(within(gitDir, readTrimmed(gitDir, "gitdir")))
	if gitDir == r.disk.CommonDir {
		ask := func(args ...string) (string, error) {
			out, err := r.run(ctx, call{args: args, dir: gitDir, env: []string{"GIT_DIR=" + gitDir}})
			return strings.TrimSpace(out), err
		}
		if bare, err := ask("rev-parse", "--is-bare-repository"); err != nil || bare == "true" {
			return "", err
		}
		if dir = r.disk.WorkTree; dir == "" || r.disk.GitDir != gitDir {
			dir = filepath.Dir(gitDir)
			if set, err := ask("config", "core.worktree"); err == nil {
				dir = within(gitDir, set)
			}
		}
	}
	if found := source.FindGit(dir); found != nil {
		defer found.Close()
		if sameFile(found.GitDir, gitDir) && sameFile(found.WorkTree, dir) {
			return dir, nil
		}
	}
	return "", &Refusal{"branch_busy", fmt.Sprintf("%s is checked out in a work tree that is no longer at %s.", branch, dir),
		"Ask the operator to run `git worktree repair` in it, or `git worktree prune` if it is gone."}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func uncommitted(message string) error {
	return &Refusal{"uncommitted_changes", message + " Nothing was changed.",
		"Ask the operator to commit, stash or remove that work, or to switch to another branch; then call again."}
}

// refuseUncommitted looks for work that an update of the files would lose.
// read-tree alone would replace an ignored file, and bring back a deleted one.
func (r *Repository) refuseUncommitted(ctx context.Context, dir, branch string, changed []ChangedFile) error {
	const maxNamed = 50 // more may not fit on a command line
	args := []string{"status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=all", "--"}
	touched, removed := map[string]bool{}, map[string]bool{}
	for _, file := range changed {
		touched[file.Path] = true
		if file.Status == Deleted {
			removed[file.Path] = true
		}
		if len(changed) <= maxNamed {
			args = append(args, ":(literal)"+file.Path)
		}
	}
	out, err := r.run(ctx, call{args: args, dir: dir})
	if err != nil {
		return err
	}
	for _, entry := range fields(out) {
		if name := entry[len("XY "):]; touched[name] {
			return uncommitted(fmt.Sprintf("%s is checked out in %s, where %s has uncommitted changes.", branch, dir, name))
		}
	}
	for _, file := range changed {
		if file.Status != Added || file.Irregular && isFolder(filepath.Join(dir, file.Path)) {
			continue
		}
		if name := inTheWay(dir, file.Path, removed); name != "" {
			return uncommitted(fmt.Sprintf("%s is checked out in %s, where %s is an untracked file that this would replace.", branch, dir, name))
		}
	}
	return nil
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

// inTheWay returns a file that stays, and is at, above or below a new file's name.
func inTheWay(dir, name string, removed map[string]bool) (found string) {
	stays := func(name string) bool {
		if removed[name] {
			return false
		}
		for other := range removed { // one file, where the file system ignores case
			if fold(other) == fold(name) && sameFile(filepath.Join(dir, other), filepath.Join(dir, name)) {
				return false
			}
		}
		return true
	}
	for _, above := range slices.Backward(slices.Collect(source.Upward(path.Dir(name)))) {
		if info, err := os.Lstat(filepath.Join(dir, above)); err == nil && !info.IsDir() {
			if stays(above) {
				return above
			}
			return ""
		}
	}
	_ = filepath.WalkDir(filepath.Join(dir, name), func(file string, e fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && e.IsDir() {
			return nil
		}
		if below, _ := filepath.Rel(dir, file); stays(filepath.ToSlash(below)) {
			found = filepath.ToSlash(below)
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// updateFiles takes a work tree's index and files from one commit to another, and keeps all else.
// git itself then commits the transaction, if there is one: should this process
// die meanwhile, the files and the branch still move together.
func (r *Repository) updateFiles(ctx context.Context, dir, from, to string, transaction io.Writer) error {
	patiently := func(c call) error {
		c.dir = dir
		for deadline := time.Now().Add(lockPatience); ; time.Sleep(50 * time.Millisecond) {
			if _, err := r.run(ctx, c); heldLock(err) == "" || time.Now().After(deadline) {
				return err
			}
		}
	}
	update := call{
		args:     []string{"docent-update-files", from, to},
		settings: []string{`alias.docent-update-files=!f() { git read-tree -m -u --no-recurse-submodules "$1" "$2" >&2 && echo commit; }; f`},
		output:   transaction,
	}
	err := patiently(update)
	if says(err, "not uptodate") { // perhaps by its date alone
		if err = patiently(call{args: []string{"update-index", "--ignore-submodules", "--refresh"}}); err == nil || exited(err, 1) {
			err = patiently(update)
		}
	}
	if says(err, "not uptodate", "would be overwritten", "would be removed", "would lose", "resolve your current index") {
		return uncommitted(fmt.Sprintf("The branch is checked out in %s, where uncommitted work is in the way (%v).", dir, err))
	}
	return err
}
