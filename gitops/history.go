package gitops

import (
	"context"
	"iter"
	"strings"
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

// Ancestors yields the commits before one, along first parents, for as far as the repository has them.
func (r *Repository) Ancestors(commit string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for c, err := r.commit(commit); err == nil && len(c.ParentHashes) > 0; c, err = r.commit(commit) {
			if commit = c.ParentHashes[0].String(); !yield(commit) {
				return
			}
		}
	}
}
