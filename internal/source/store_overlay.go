package source

import (
	"io/fs"
	"maps"
	"path"
	"slices"
)

// An overlay is a store with some files in memory. Its tree's listings, not
// the store, say which files there are.
type overlay struct {
	store
	files map[string][]byte
}

func (o *overlay) read(name string) ([]byte, stamp, error) {
	data, ok := o.files[name]
	switch {
	case !ok:
		return o.store.read(name)
	case len(data) > MaxFileSize:
		return nil, stamp{}, ErrTooLarge
	}
	return slices.Clone(data), stamp{size: int64(len(data)), modified: never}, nil
}

func (o *overlay) holds(name string, in Input) bool {
	if data, ok := o.files[name]; ok {
		return blobID(data) == in.blob
	}
	return o.store.holds(name, in)
}

// With returns the tree as it would be after some changes, made in order and
// in memory. As in git, a folder goes with its last file, and a change takes
// the place of whatever is in its way. The two trees share their handles, so
// closing one closes both.
func (t *Tree) With(changes []Change) *Tree {
	next := t.fork()
	if len(changes) == 0 {
		return next
	}
	files := &overlay{store: t.store, files: map[string][]byte{}}
	if below, ok := t.store.(*overlay); ok {
		files.store, files.files = below.store, maps.Clone(below.files)
	}
	next.store, next.fixed.Dirty, next.fixed.Changed = files, true, map[string]bool{}
	maps.Copy(next.fixed.Changed, t.fixed.Changed)
	for _, change := range changes {
		if !fs.ValidPath(change.Path) || change.Path == "." {
			continue // no tree can hold it
		}
		if next.fixed.Changed[change.Path] = true; change.Remove {
			delete(files.files, change.Path)
			next.unlist(change.Path)
		} else {
			files.files[change.Path] = slices.Clone(change.Data)
			next.enlist(change.Path, 0)
		}
	}
	return next
}

// fork returns another tree of the same files. The two share the entries of
// the listings so far, which are therefore never changed in place.
func (t *Tree) fork() *Tree {
	t.mu.Lock()
	defer t.mu.Unlock()
	return &Tree{Dir: t.Dir, Name: t.Name, store: t.store, git: t.git, fixed: t.fixed, ignores: t.ignores, listings: maps.Clone(t.listings)}
}

// enlist makes a name a file or a folder, and all above it folders.
func (t *Tree) enlist(name string, mode fs.FileMode) {
	dir, e := path.Dir(name), entry{path.Base(name), mode}
	if dir != "." {
		t.enlist(dir, fs.ModeDir)
	}
	entries, err := t.list(dir)
	i, found := search(entries, e.name)
	if found && entries[i] == e {
		return
	}
	rest := entries[i:]
	if found {
		rest = rest[1:]
	}
	t.listings[dir] = listing{slices.Concat(entries[:i], []entry{e}, rest), err}
	if mode.IsDir() {
		t.listings[name] = listing{}
	}
}

// unlist removes a name, and the folders that it leaves empty.
func (t *Tree) unlist(name string) {
	dir := path.Dir(name)
	if target, mode, err := t.resolve(dir, configuring); err != nil || target != dir || !mode.IsDir() {
		return
	}
	entries, _ := t.list(dir) // a folder that cannot be listed holds nothing
	if i, found := search(entries, path.Base(name)); found {
		t.listings[dir] = listing{entries: slices.Concat(entries[:i], entries[i+1:])}
		if len(entries) == 1 && dir != "." {
			t.unlist(dir)
		}
	}
}

// A Change gives one file new content, or removes it.
type Change struct {
	// Path is from the project's root.
	Path   string
	Data   []byte
	Remove bool
	// MovedFrom is the file whose mode a new file takes. Removing that one is a change of its own.
	MovedFrom string
}
