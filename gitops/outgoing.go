package gitops

import (
	"context"
	"slices"
	"strings"
)

// An OutgoingCommit is one that a push would send, with the files that it changed itself.
type OutgoingCommit struct {
	Commit string
	// Files has a renamed file as two. For a merge it has those that differ from every parent.
	Files []ChangedFile
}

// emptyTree is known to git without being stored.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// Outgoing lists every commit that tip has and base lacks, on side branches too.
func (r *Repository) Outgoing(ctx context.Context, base, tip string) (commits []OutgoingCommit, err error) {
	if err := checkIDs(base, tip); err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "rev-list", "--parents", tip, "^"+base, "--")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		if len(ids) == 1 {
			ids = append(ids, emptyTree)
		}
		commit := OutgoingCommit{Commit: ids[0]}
		for i, parent := range ids[1:] {
			files, err := r.diffTrees(ctx, parent, commit.Commit, "--no-renames")
			if err != nil {
				return nil, err
			}
			if i > 0 {
				files = commonTo(commit.Files, files)
			}
			commit.Files = files
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

// commonTo keeps the files of a whose paths b has too. Both are sorted.
func commonTo(a, b []ChangedFile) []ChangedFile {
	return slices.DeleteFunc(a, func(f ChangedFile) bool {
		_, found := slices.BinarySearchFunc(b, f.Path, func(other ChangedFile, path string) int { return strings.Compare(other.Path, path) })
		return !found
	})
}
