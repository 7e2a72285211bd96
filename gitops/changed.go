package gitops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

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
