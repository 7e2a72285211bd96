package shell

import (
	"errors"
	"iter"
	"slices"
	"strings"
)

// A File is a text at a path from the root.
type File struct {
	Path, Text string
	// Unlisted files can be read by their path, but are in no listing, glob or search.
	Unlisted bool
}

// A Tree is all that commands can see. It never changes, so calls share it.
type Tree struct{ root *node }

// A node is a file or a folder.
type node struct {
	name, text string
	parent     *node
	byName     map[string]*node // nil for a file
	children   []*node          // the listed ones, in the order of their names' bytes
	listed     bool
}

func (n *node) isDir() bool { return n.byName != nil }

// path is from the root.
func (n *node) path() string {
	if n.parent == n {
		return "/"
	}
	return join(n.parent.path(), n.name)
}

// NewTree shares the files' texts. Of two with one path the first stands, and
// a file that has the name of a folder is that folder's index.md.
func NewTree(files []File) *Tree {
	root := &node{name: "/", byName: map[string]*node{}}
	root.parent = root
	folders := make([]*node, len(files))
	for i, file := range files {
		folders[i] = root
		for name := range strings.SplitSeq(file.Path[:strings.LastIndexByte(file.Path, '/')+1], "/") {
			if name == "" {
				continue
			}
			if folders[i].byName[name] == nil {
				folders[i].byName[name] = &node{name: name, parent: folders[i], byName: map[string]*node{}}
			}
			folders[i] = folders[i].byName[name]
		}
	}
	for i, file := range files {
		folder, name := folders[i], file.Path[strings.LastIndexByte(file.Path, '/')+1:]
		for folder.byName[name] != nil && folder.byName[name].isDir() {
			folder, name = folder.byName[name], "index.md"
		}
		if folder.byName[name] != nil {
			continue
		}
		n := &node{name: name, text: file.Text, parent: folder}
		folder.byName[name] = n
		for ; !file.Unlisted && n != root && !n.listed; n = n.parent {
			n.listed, n.parent.children = true, append(n.parent.children, n)
		}
	}
	root.sort()
	return &Tree{root}
}

func (n *node) sort() {
	slices.SortFunc(n.children, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	for _, child := range n.children {
		child.sort()
	}
}

// These are worded as the C library words them.
//
//nolint:staticcheck // hence the capitals
var (
	errNoFile = errors.New("No such file or directory")
	errNotDir = errors.New("Not a directory")
	errIsDir  = errors.New("Is a directory")
)

// lookup finds a file or folder from the working directory.
func (p *process) lookup(name string) (*node, error) {
	p.spend(stepCost + len(name))
	if name == "" {
		return nil, errNoFile
	}
	at := p.dir
	if name[0] == '/' {
		at = p.root
	}
	for part := range strings.SplitSeq(name, "/") {
		switch {
		case !at.isDir():
			return nil, errNotDir
		case part == "..":
			at = at.parent
		case part != "" && part != ".":
			if at = at.byName[part]; at == nil {
				return nil, errNoFile
			}
		}
	}
	return at, nil
}

// join adds a name to a folder's path as it was typed. Under "", a name stands alone.
func join(folder, name string) string {
	if folder == "" || strings.HasSuffix(folder, "/") {
		return folder + name
	}
	return folder + "/" + name
}

// A visit is a step of a walk.
type visit struct {
	*node
	shown string // the path, beginning as the start was typed
	depth int    // 0 at the start
	prune bool   // set it to leave out what a folder holds
}

// walk visits start and all that is listed under it: a folder first, then what it holds, by name.
func (p *process) walk(start *node, shown string) iter.Seq[*visit] {
	return func(yield func(*visit) bool) { p.descend(&visit{node: start, shown: shown}, yield) }
}

func (p *process) descend(v *visit, yield func(*visit) bool) bool {
	p.spend(stepCost + len(v.shown))
	if !yield(v) {
		return false
	}
	for _, child := range v.children {
		if v.prune {
			break
		}
		if !p.descend(&visit{node: child, shown: join(v.shown, child.name), depth: v.depth + 1}, yield) {
			return false
		}
	}
	return true
}
