package gitops

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// A work is what a branch changed, from the base's commit fork to its own commit tip.
type work struct{ fork, tip string }

// A Trivial says which changes to a file do not count. A missing file is empty.
type Trivial func(path string, before, after []byte) bool

// A fileWork is one file of a work.
type fileWork struct {
	// names are its path, and the one that the base has since given it.
	names         []string
	before, after outline
}

// landed reports whether the base took a work in, by any kind of merge, and has not
// undone it. Later changes to the same lines do not matter. An empty work never lands.
func (r *Repository) landed(ctx context.Context, w work, base string, trivial Trivial) (bool, error) {
	if w.fork == base {
		return false, nil
	}
	files, err := r.filesOf(ctx, w, base, trivial)
	if err != nil || len(files) == 0 {
		return false, err
	}
	undone, err := r.allAt(base, files, func(f fileWork, now outline) bool { return now.shows(f.after, f.before) })
	if err != nil || undone {
		return false, err
	}
	if merged, err := r.contains(ctx, base, w.tip); err != nil || merged {
		return merged, err
	}
	// A squash or a rebase leaves only the content to go by. The paths are input, since they may be many.
	input := []string{base, "^" + w.fork, "--"}
	for _, f := range files {
		input = append(input, f.names...)
	}
	out, err := r.run(ctx, call{args: []string{"rev-list", "--full-history", "--stdin"}, input: strings.Join(input, "\n") + "\n", env: []string{"GIT_LITERAL_PATHSPECS=1"}})
	if err != nil {
		return false, err
	}
	for commit := range strings.FieldsSeq(out) {
		found, err := r.allAt(commit, files, func(f fileWork, now outline) bool { return now.shows(f.before, f.after) })
		if err != nil || found {
			return found, err
		} else if ctx.Err() != nil {
			return false, ctx.Err()
		}
	}
	return false, nil
}

// contains reports whether a commit is, or comes after, another.
func (r *Repository) contains(ctx context.Context, commit, other string) (bool, error) {
	if err := checkIDs(commit, other); err != nil || commit == other {
		return err == nil, err
	}
	_, err := r.git(ctx, "merge-base", "--is-ancestor", other, commit)
	if exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

func (r *Repository) filesOf(ctx context.Context, w work, base string, trivial Trivial) (files []fileWork, err error) {
	changed, err := r.diffTrees(ctx, w.fork, w.tip, "--no-renames")
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	since, err := r.diffTrees(ctx, w.tip, base, "--find-renames")
	if err != nil {
		return nil, err
	}
	own, renamed := map[string]bool{}, map[string]string{}
	for _, file := range changed {
		own[file.Path] = true
	}
	for _, file := range since {
		if file.From != "" && !own[file.Path] { // else the base merely lacks the work's own move
			renamed[file.From] = file.Path
		}
	}
	for _, file := range changed {
		if file.Irregular || file.before.id == file.after.id || strings.ContainsAny(file.Path, "\r\n") {
			continue
		}
		before, err := r.outlineAt(w.fork, file.Path)
		if err != nil {
			return nil, err
		}
		after, err := r.outlineAt(w.tip, file.Path)
		if err != nil {
			return nil, err
		}
		if !trivial(file.Path, before.data, after.data) {
			names := slices.DeleteFunc([]string{file.Path, renamed[file.Path]}, func(name string) bool { return name == "" })
			files = append(files, fileWork{names, before, after})
		}
	}
	return files, nil
}

func (r *Repository) allAt(commit string, files []fileWork, holds func(fileWork, outline) bool) (bool, error) {
	for _, f := range files {
		if now, err := r.outlineAt(commit, f.names...); err != nil || !holds(f, now) {
			return false, err
		}
	}
	return true, nil
}

// outlineAt reads the first of some files that a commit has.
func (r *Repository) outlineAt(commit string, names ...string) (outline, error) {
	for _, name := range names {
		switch data, err := r.Read(commit, name); {
		case err == nil, errors.Is(err, ErrTooLarge):
			return outlineOf(data), nil
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrNotRegular):
			return outline{}, err
		}
	}
	return outline{}, nil
}
