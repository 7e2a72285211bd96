package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/docent-mcp/docent/internal/text"
)

// Files lists the publishable files below dir that want accepts, in name
// order. A folder that cannot be read, or a link that is not followed, is
// left out and noted in Problems.
func (t *Tree) Files(dir string, want func(name string) bool) ([]string, error) {
	target, mode, err := t.resolve(dir, publishing)
	if err != nil {
		return nil, err
	}
	if !mode.IsDir() {
		return nil, errors.New("it is a file")
	}
	if _, err := t.list(target); err != nil {
		return nil, err
	}
	w := walk{tree: t, want: want, linked: map[string]bool{}}
	w.visit(dir, target)
	t.git.expect(target, func(name string) bool { return want(join(dir, Rel(name, target))) })
	return w.files, nil
}

type walk struct {
	tree   *Tree
	want   func(name string) bool
	linked map[string]bool // folders entered through a link
	files  []string
}

// visit walks the folder that is stored at target and reached as dir.
func (w *walk) visit(dir, target string) {
	entries, err := w.tree.list(target)
	if err != nil {
		w.tree.report(text.Problem{Path: dir, Message: fmt.Sprintf("the folder is left out: %v; make it readable", err)})
	}
	for _, e := range entries {
		name := join(dir, e.name)
		isLink := e.mode&fs.ModeSymlink != 0
		if unlisted(e.name) || !e.mode.IsDir() && !isLink && !w.want(name) || w.tree.withheld(target, e) != nil {
			continue
		}
		switch {
		case isLink:
			w.follow(name, join(target, e.name))
		case e.mode.IsDir():
			w.visit(name, join(target, e.name))
		case e.mode.IsRegular():
			w.files = append(w.files, name)
		}
	}
}

func (w *walk) follow(name, link string) {
	target, mode, err := w.tree.resolve(link, publishing)
	switch {
	case err != nil:
		if w.want(name) || path.Ext(name) == "" {
			// Without an extension it may be no folder of pages, or one that a build makes.
			w.tree.report(text.Problem{Path: name, Minor: Withholds(err) || !w.want(name),
				Message: fmt.Sprintf("the symbolic link is not followed: %v; point it at a published file, or remove it", err)})
		}
	case mode.IsRegular() && w.want(name):
		w.files = append(w.files, name)
	case mode.IsDir() && !Within(link, target) && !w.linked[target]:
		// Once per folder, or a few links could multiply the tree without end.
		w.linked[target] = true
		w.visit(name, target)
	}
}

// unlisted names the folders of other people's files, which no walk enters.
func unlisted(name string) bool { return name == "node_modules" || name == "__MACOSX" }
