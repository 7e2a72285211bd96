package shell

import (
	"slices"
	"strings"
)

// A treeDrawer is the command tree.
type treeDrawer struct {
	*process
	depth, folders, files                                 int
	all, onlyFolders, foldersFirst, fullPaths, flat, mark bool
	wanted, ignored                                       []func(string) bool
}

func drawTree(p *process) (status int) {
	o := p.parse("L= a d f F i I= P= dirsfirst noreport")
	t := &treeDrawer{
		process: p, depth: p.number(o, "L", -1), wanted: p.wildcards(o.values("P")), ignored: p.wildcards(o.values("I")),
		all: o.has("a"), onlyFolders: o.has("d"), foldersFirst: o.has("dirsfirst"), fullPaths: o.has("f"), flat: o.has("i"), mark: o.has("F"),
	}
	if t.depth == 0 {
		p.fail(1, "Invalid level, must be greater than 0.")
	}
	if len(o.operands) == 0 {
		o.operands = []string{"."}
	}
	for _, name := range o.operands {
		n, err := p.lookup(name)
		if err != nil {
			p.warn("%s: %v", name, err)
			status = 2
			continue
		}
		p.print(name, "\n")
		t.draw(visit{node: n, shown: name}, "")
	}
	if o.has("noreport") {
		return status
	}
	p.printf("\n%d %s", t.folders, plural(t.folders, "directory", "directories"))
	if !t.onlyFolders {
		p.printf(", %d %s", t.files, plural(t.files, "file", "files"))
	}
	p.print("\n")
	return status
}

func plural(n int, one, others string) string {
	if n == 1 {
		return one
	}
	return others
}

func (p *process) wildcards(lists []string) (all []func(string) bool) {
	for _, list := range lists {
		for text := range strings.SplitSeq(list, "|") {
			p.hold(stringCost)
			all = append(all, p.wildcard(text, false))
		}
	}
	return all
}

func (t *treeDrawer) draw(v visit, indent string) {
	if !v.isDir() {
		t.files++
		return
	}
	if t.folders++; v.depth == t.depth {
		return
	}
	children := t.shownIn(v.node)
	for i, child := range children {
		branch, below := "├── ", "│   "
		if i == len(children)-1 {
			branch, below = "└── ", "    "
		}
		name, shown := child.name, join(v.shown, child.name)
		if t.fullPaths {
			name = shown
		}
		if t.mark && child.isDir() {
			name += "/"
		}
		if !t.flat {
			t.print(indent, branch)
		}
		t.print(name, "\n")
		t.draw(visit{node: child, shown: shown, depth: v.depth + 1}, indent+below)
	}
}

func (t *treeDrawer) shownIn(folder *node) (shown []*node) {
	var later []*node
	for _, child := range folder.children {
		t.spend(stepCost + len(t.ignored) + len(t.wanted))
		named := func(matches func(string) bool) bool { return matches(child.name) }
		switch {
		case isHidden(child) && !t.all, slices.ContainsFunc(t.ignored, named):
		case !child.isDir() && (t.onlyFolders || len(t.wanted) > 0 && !slices.ContainsFunc(t.wanted, named)):
		case !child.isDir() && t.foldersFirst:
			later = append(later, child)
		default:
			shown = append(shown, child)
		}
	}
	return append(shown, later...)
}
