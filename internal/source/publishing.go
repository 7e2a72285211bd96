package source

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// The reasons for which a tree refuses a file that exists.
var (
	errOutside = errors.New("it is outside the project")
	ErrHidden  = errors.New("dot files are never published")
	ErrIgnored = errors.New("git ignores it")
)

// Withholds reports whether an error is a rule of what is published, and no fault of the file.
func Withholds(err error) bool {
	return errors.Is(err, errOutside) || errors.Is(err, ErrHidden) || errors.Is(err, ErrIgnored) || errors.Is(err, errLFSPointer)
}

// isDotFile leaves out the folders on the way to the one that the operator named.
func (t *Tree) isDotFile(dir, name string) bool {
	return name[0] == '.' && !Within(t.Dir, join(dir, name))
}

func (t *Tree) hides(dir, name string) bool {
	return t.isDotFile(dir, name) && (t.opened == "" || strings.EqualFold(name, ".git") || !Within(t.opened, join(dir, name)))
}

// Opening returns a view in which a folder may be published although it, or one above it, is a dot folder.
func (t *Tree) Opening(dir string) *Tree {
	opened := t.fork()
	opened.opened = dir
	return opened
}

// withheld says why an entry of dir must not be published, if it must not.
func (t *Tree) withheld(dir string, e entry) error {
	if t.hides(dir, e.name) {
		return ErrHidden
	}
	if t.ignores != nil && t.ignores.match(dir, e) && !t.git.tracks(join(dir, e.name)) {
		return ErrIgnored
	}
	return nil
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

// WouldPublish reports whether Files would list a new file of this name, which git does not track.
func (t *Tree) WouldPublish(name string) bool {
	for step := range Upward(name) {
		e := entry{name: path.Base(step)}
		if step != name {
			e.mode = fs.ModeDir
		}
		if step != "." && t.withheld(path.Dir(step), e) != nil {
			return false
		}
	}
	return t.Lists(name)
}
