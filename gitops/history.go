package gitops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// MergeBase returns the newest commit that two commits both contain.
func (r *Repository) MergeBase(a, b string) (string, error) {
	if err := checkIDs(a, b); err != nil || a == b {
		return a, err
	}
	out, err := r.git(context.Background(), "merge-base", a, b)
	if exited(err, 1) {
		return "", &Refusal{"unrelated_history", "The branch and the base have no commit in common.",
			"If this is a shallow clone, ask the operator to run `git fetch --unshallow`. Otherwise create a new branch."}
	}
	return strings.TrimSpace(out), err
}

// The statuses of a changed file.
const (
	Added    = "added"
	Modified = "modified"
	Deleted  = "deleted"
	Renamed  = "renamed"
)

// A ChangedFile differs between two commits.
type ChangedFile struct {
	Path, Status string
	// From is a renamed file's old path.
	From string
	// Irregular is set if it is or was a symbolic link or a submodule.
	Irregular bool

	before, after side
}

type side struct {
	mode filemode.FileMode // zero if there is no file
	id   plumbing.Hash
}

// Changed lists the files that differ between two commits, by path.
func (r *Repository) Changed(from, to string) ([]ChangedFile, error) {
	return r.diffTrees(context.Background(), from, to, "--find-renames")
}

func (r *Repository) diffTrees(ctx context.Context, from, to, renames string) (changed []ChangedFile, err error) {
	if err := checkIDs(from, to); err != nil || from == to {
		return nil, err
	}
	// git would read the whole index for nothing.
	out, err := r.run(ctx, call{
		args: []string{"diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none", renames, from, to, "--"},
		env:  []string{"GIT_INDEX_FILE=" + within(r.disk.GitDir, "no-index")},
	})
	if err != nil {
		return nil, err
	}
	for rest := fields(out); len(rest) > 0; rest = rest[2:] {
		var f ChangedFile
		var before, after, status string
		_, err := fmt.Sscanf(rest[0], ":%o %o %s %s %s", &f.before.mode, &f.after.mode, &before, &after, &status)
		if err == nil && status[0] == 'R' && len(rest) > 1 {
			f.From, rest = rest[1], rest[1:]
		}
		if err != nil || len(rest) < 2 {
			return nil, fmt.Errorf("git diff-tree printed %q, which Docent cannot read", rest[0])
		}
		f.Path, f.before.id, f.after.id = rest[1], plumbing.NewHash(before), plumbing.NewHash(after)
		f.Status = map[byte]string{'A': Added, 'D': Deleted, 'R': Renamed, 'M': Modified, 'T': Modified}[status[0]]
		f.Irregular = f.Status != Added && !isRegular(f.before.mode) || f.Status != Deleted && !isRegular(f.after.mode)
		changed = append(changed, f)
	}
	slices.SortFunc(changed, func(a, b ChangedFile) int { return strings.Compare(a.Path, b.Path) })
	return changed, nil
}

// A LogEntry is a commit with its first parent.
type LogEntry struct {
	Commit, Parent, Message string
	Merge                   bool
}

// Log lists the commits that to has and from lacks, along first parents and newest first.
func (r *Repository) Log(from, to string) (log []LogEntry, err error) {
	if err := checkIDs(from, to); err != nil || from == to {
		return nil, err
	}
	out, err := r.git(context.Background(), "rev-list", "--first-parent", to, "^"+from, "--")
	if err != nil {
		return nil, err
	}
	for id := range strings.FieldsSeq(out) {
		c, err := r.commit(id)
		if err != nil {
			return nil, err
		}
		entry := LogEntry{Commit: id, Message: strings.TrimSpace(c.Message), Merge: len(c.ParentHashes) > 1}
		if len(c.ParentHashes) > 0 {
			entry.Parent = c.ParentHashes[0].String()
		}
		log = append(log, entry)
	}
	return log, nil
}

// SameFiles reports whether two commits have the same content.
func (r *Repository) SameFiles(a, b string) (bool, error) {
	first, err := r.commit(a)
	if err != nil {
		return false, err
	}
	second, err := r.commit(b)
	return err == nil && first.TreeHash == second.TreeHash, err
}

// A ConflictError names the files that two commits changed in ways that do not combine.
type ConflictError struct{ Paths []string }

func (e *ConflictError) Error() string { return "conflicts in " + strings.Join(e.Paths, ", ") }

// Merge brings a commit into a branch as `git merge` would, and returns the
// branch's commit. With a *ConflictError nothing has changed. It ignores e.Changes.
func (r *Repository) Merge(ctx context.Context, e Edit, other string) (string, error) {
	parent, err := r.parentOf(e)
	if err != nil {
		return "", err
	}
	switch common, err := r.MergeBase(e.Parent, other); {
	case err != nil:
		return "", err
	case common == other:
		return e.Parent, nil
	case common == e.Parent:
		if err := r.move(ctx, move{branch: e.Branch, from: e.Parent, to: other, reason: "Fast-forward"}); err != nil {
			return "", err
		}
		return other, nil
	}
	if err := r.needs(mergeGit, "Merging without a work tree"); err != nil {
		return "", err
	}
	out, err := r.run(ctx, call{
		args:     []string{"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", e.Parent, other},
		settings: []string{"core.fsync=loose-object", "core.fsyncMethod=fsync"},
	})
	result := fields(out)
	switch merged := len(result) > 0 && plumbing.IsHash(result[0]); {
	case merged && exited(err, 1):
		return "", &ConflictError{slices.DeleteFunc(result[1:], func(name string) bool { return name == "" })}
	case err != nil:
		return "", err
	case !merged:
		return "", fmt.Errorf("git merge-tree printed %q, which Docent cannot read", brief(out))
	}
	return r.record(ctx, e, &object.Commit{TreeHash: plumbing.NewHash(result[0]), ParentHashes: []plumbing.Hash{parent.Hash, plumbing.NewHash(other)}})
}
