package source

import (
	"errors"
	"io/fs"
	"path"
)

// Has reports whether a file or folder exists in exactly this spelling, even
// one that is never published. What cannot be looked at counts as there.
func (t *Tree) Has(name string) bool {
	_, _, err := t.resolve(name, configuring)
	return !errors.Is(err, fs.ErrNotExist)
}

// Names lists what a folder holds, in order, even what is never published.
func (t *Tree) Names(dir string) (names []string) {
	target, mode, err := t.resolve(dir, configuring)
	if err != nil || !mode.IsDir() {
		return nil
	}
	entries, _ := t.list(target) // a folder that cannot be listed holds nothing
	for _, e := range entries {
		names = append(names, e.name)
	}
	return names
}

// Lists reports whether Files would list a file of this name, if it were there and tracked.
func (t *Tree) Lists(name string) bool {
	for step := range Upward(name) {
		if step != "." && (t.isDotFile(path.Dir(step), path.Base(step)) || unlisted(path.Base(step))) {
			return false
		}
	}
	return true
}
