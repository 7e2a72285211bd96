package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/docent-mcp/docent/internal/source"
)

// A draft is a tree under change. It reads only the folders that it is asked about.
type draft struct {
	repo    *Repository
	root    plumbing.Hash
	folders map[string][]object.TreeEntry
	changed map[string]bool // folders
	objects []*plumbing.MemoryObject
}

func (r *Repository) newDraft(tree plumbing.Hash) *draft {
	return &draft{repo: r, root: tree, folders: map[string][]object.TreeEntry{}, changed: map[string]bool{}}
}

// folder returns no entries where there is no folder.
func (d *draft) folder(dir string) ([]object.TreeEntry, error) {
	if entries, ok := d.folders[dir]; ok {
		return entries, nil
	}
	id := d.root
	if dir != "." {
		parent, err := d.folder(path.Dir(dir))
		if err != nil {
			return nil, err
		}
		e, found := named(parent, path.Base(dir))
		if found && e.Mode != filemode.Dir && !isRegular(e.Mode) {
			return nil, fmt.Errorf("%s: %w", dir, ErrNotRegular)
		}
		if e.Mode != filemode.Dir {
			return nil, nil
		}
		id = e.Hash
	}
	entries, err := d.repo.entries(id)
	if err == nil {
		d.folders[dir] = entries
	}
	return entries, err
}

func (d *draft) file(name string) (object.TreeEntry, error) {
	var entries []object.TreeEntry
	if fs.ValidPath(name) {
		var err error
		if entries, err = d.folder(path.Dir(name)); err != nil {
			return object.TreeEntry{}, err
		}
	}
	e, found := named(entries, path.Base(name))
	switch {
	case found && !isRegular(e.Mode), name == ".":
		return e, fmt.Errorf("%s: %w", name, ErrNotRegular)
	case !found:
		return e, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return e, nil
}

// apply makes the removals first, so that a name can go to a file that differs by case, or to a folder.
func (d *draft) apply(changes []Change, modesFrom *draft) error {
	modes := make([]filemode.FileMode, len(changes))
	for i, c := range changes {
		e, err := d.file(c.Path)
		if errors.Is(err, fs.ErrNotExist) && c.MovedFrom != "" {
			e, err = d.file(c.MovedFrom)
		}
		if earlier, absent := modesFrom.file(c.Path); absent == nil && !errors.Is(err, ErrNotRegular) {
			e, err = earlier, nil
		}
		if modes[i] = e.Mode; errors.Is(err, fs.ErrNotExist) {
			modes[i] = filemode.Regular
		} else if err != nil {
			return err
		}
	}
	// The last change to a file counts.
	last := map[string]int{}
	for i, c := range changes {
		last[c.Path] = i
	}
	for i, c := range changes {
		if _, err := d.file(c.Path); err == nil && c.Remove && last[c.Path] == i {
			d.remove(c.Path)
		}
	}
	for i, c := range changes {
		if c.Remove || last[c.Path] != i {
			continue
		}
		if err := d.checkNew(c.Path); err != nil {
			return err
		}
		blob := inMemory(plumbing.BlobObject, c.Data)
		d.objects = append(d.objects, blob)
		d.put(c.Path, modes[i], blob.Hash())
	}
	return nil
}

// remove and put need the folders above the name to have been read.
func (d *draft) remove(name string) {
	dir := path.Dir(name)
	d.touch(dir)
	d.folders[dir] = slices.DeleteFunc(d.folders[dir], func(e object.TreeEntry) bool { return e.Name == path.Base(name) })
	if len(d.folders[dir]) == 0 && dir != "." {
		delete(d.changed, dir)
		d.remove(dir)
	}
}

func (d *draft) put(name string, mode filemode.FileMode, id plumbing.Hash) {
	dir, e := path.Dir(name), object.TreeEntry{Name: path.Base(name), Mode: mode, Hash: id}
	if len(d.folders[dir]) == 0 && dir != "." {
		d.put(dir, filemode.Dir, plumbing.ZeroHash)
	}
	d.touch(dir)
	if i := slices.IndexFunc(d.folders[dir], func(old object.TreeEntry) bool { return old.Name == e.Name }); i >= 0 {
		d.folders[dir][i] = e
	} else {
		d.folders[dir] = append(d.folders[dir], e)
	}
}

func (d *draft) touch(dir string) {
	for name := range source.Upward(dir) {
		d.changed[name] = true
	}
}

// finish encodes the changed folders, deepest first, and returns the root.
func (d *draft) finish() (plumbing.Hash, error) {
	depth := func(dir string) int {
		if dir == "." {
			return -1
		}
		return strings.Count(dir, "/")
	}
	id := d.root
	for _, dir := range slices.SortedFunc(maps.Keys(d.changed), func(a, b string) int { return depth(b) - depth(a) }) {
		sort.Sort(object.TreeEntrySorter(d.folders[dir]))
		encoded := &plumbing.MemoryObject{}
		if err := (&object.Tree{Entries: d.folders[dir]}).Encode(encoded); err != nil {
			return id, err
		}
		d.objects = append(d.objects, encoded)
		id = encoded.Hash()
		d.repo.trees.Add(id, slices.Clone(d.folders[dir]))
		if dir != "." {
			d.put(dir, filemode.Dir, id)
		}
	}
	return id, nil
}
