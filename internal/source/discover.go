package source

import (
	"path"
	"path/filepath"
)

// Discover chooses the source when none is named: the nearest folder, from
// dir up to the git root, that is configured; else that root if it has a
// docs folder; else dir. Outside git it never looks upward.
func Discover(dir string, configured func(t *Tree, dir string) bool) (string, error) {
	tree, err := NewFolder(dir, false).Open()
	if err != nil {
		return "", err
	}
	defer tree.Close()
	found, err := realDir(dir)
	if err != nil {
		return "", err
	}
	chosen, ok := DiscoverIn(tree, tree.Dir, configured)
	if !ok {
		return dir, nil
	}
	for below := tree.Dir; below != chosen; below = path.Dir(below) {
		found = filepath.Dir(found)
	}
	return found, nil
}

// DiscoverIn is Discover for a folder of a tree. If it finds nothing, it returns that folder.
func DiscoverIn(tree *Tree, dir string, configured func(t *Tree, dir string) bool) (_ string, found bool) {
	for candidate := range Upward(dir) {
		if configured(tree, candidate) || candidate == "." && tree.IsDir(tree.Find(".", "docs")) {
			return candidate, true
		}
	}
	return dir, false
}
