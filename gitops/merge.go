package gitops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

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
