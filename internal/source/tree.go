// Package source presents a project's files as a read-only tree with its
// revision, and decides which of those files may ever be published.
package source

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/text"
)

var errLinkLoop = errors.New("its symbolic links form a loop")

const maxLinks = 40

// A store holds the files behind a Tree. It follows no links and withholds
// nothing. Names are slash-separated and start at the project's root.
type store interface {
	list(dir string) ([]entry, error)
	read(name string) ([]byte, stamp, error)
	holds(name string, in Input) bool // the same bytes
	readLink(name string) (string, error)
	close()
}

type entry struct {
	name string
	mode fs.FileMode // type bits only
}

// A Tree is one look at a project: a git repository's work tree or commit
// or, outside git, a folder. Each folder is listed once, so the view is stable.
// It is safe for concurrent use.
type Tree struct {
	// Dir is the folder that the operator named, from the project's root.
	Dir string
	// Name is the repository's name at its remote, else the project folder's.
	Name string

	opened  string // see Opening
	store   store
	git     *checkout // nil but in a work tree
	fixed   Revision  // of a commit's tree
	ignores *ignores  // nil where every file is tracked

	mu       sync.Mutex
	listings map[string]listing
	settings []Input
	problems []text.Problem
	traced   map[string]bool // the files that were read, if Traced made the tree
}

type listing struct {
	entries []entry // sorted by name
	err     error
}

// Close releases the tree's handles.
func (t *Tree) Close() {
	t.store.close()
	if t.git != nil {
		t.git.close()
	}
}

// Problems lists the files and folders that could not be read so far.
func (t *Tree) Problems() []text.Problem {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.problems)
}

func (t *Tree) report(problem text.Problem) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.problems = append(t.problems, problem)
}

func (t *Tree) list(dir string) ([]entry, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l, ok := t.listings[dir]
	if !ok {
		l.entries, l.err = t.store.list(dir)
		slices.SortFunc(l.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
		t.listings[dir] = l
	}
	return l.entries, l.err
}

// find matches names exactly, so that a file system which ignores letter
// case offers no second spelling of a withheld file.
func (t *Tree) find(dir, name string) (entry, error) {
	entries, err := t.list(dir)
	if err != nil {
		return entry{}, err
	}
	i, ok := search(entries, name)
	if !ok {
		return entry{}, fs.ErrNotExist
	}
	return entries[i], nil
}

// access says what a file is wanted for.
type access bool

const (
	publishing  access = true
	configuring access = false
)

// resolve follows name through its links to the entry that it ends at. When
// publishing, every step of the way must be publishable.
func (t *Tree) resolve(name string, use access) (target string, mode fs.FileMode, err error) {
	target, mode = ".", fs.ModeDir
	for rest, links := name, 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		switch {
		case part == "" || part == ".":
			continue
		case !mode.IsDir():
			return "", 0, fs.ErrNotExist
		case part == "..":
			if target == "." {
				return "", 0, errOutside
			}
			target = path.Dir(target)
			continue
		}
		// The name alone decides, so a folder and a commit that lacks the file agree.
		if use == publishing && t.hides(target, part) {
			return "", 0, ErrHidden
		}
		e, err := t.find(target, part)
		if err == nil && use == publishing {
			err = t.withheld(target, e)
		}
		if err != nil {
			return "", 0, err
		}
		next := join(target, part)
		if e.mode&fs.ModeSymlink == 0 {
			target, mode = next, e.mode
			continue
		}
		if links++; links > maxLinks {
			return "", 0, errLinkLoop
		}
		link, err := t.store.readLink(next)
		if err != nil {
			return "", 0, err
		}
		t.noteSetting(newInput(next, next, stamp{}, []byte(link), t.git != nil))
		if strings.HasPrefix(link, "/") || filepath.IsAbs(link) {
			return "", 0, errOutside
		}
		rest = link + "/" + rest
	}
	// The way to an opened folder is no way to what lies beside it.
	if use == publishing && t.opened != "" && !Within(target, t.opened) && !t.Lists(target) {
		return "", 0, ErrHidden
	}
	return target, mode, nil
}

// IsDir reports whether name is a folder that may be published.
func (t *Tree) IsDir(name string) bool {
	_, mode, err := t.resolve(name, publishing)
	return name != "" && err == nil && mode.IsDir()
}

// Find returns the path of the first of names that dir holds, in any letter
// case, or "". It sees dot files too.
func (t *Tree) Find(dir string, names ...string) string {
	target, _, err := t.resolve(dir, configuring)
	if err != nil {
		return ""
	}
	entries, _ := t.list(target) // a folder that cannot be listed holds nothing
	for _, name := range names {
		if _, err := t.find(target, name); err == nil {
			return join(dir, name)
		}
		if i := slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(e.name, name) }); i >= 0 {
			return join(dir, entries[i].name)
		}
		t.noteSetting(Input{Path: join(dir, name)})
	}
	return ""
}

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

func search(entries []entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}
