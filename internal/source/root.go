package source

import (
	"fmt"
	"path/filepath"
	"strings"
)

// RootPrefix starts a path from the root of the git work tree, as it does for git.
const RootPrefix = ":/"

// WorkRoot returns the root of the git work tree around the current folder or, outside git, that folder.
func WorkRoot() (dir string, inGit bool, err error) {
	if dir, err = realDir("."); err != nil {
		return "", false, err
	}
	if repo := findRepository(dir); repo != nil {
		return repo.workTree, true, nil
	}
	return dir, false, nil
}

// FromRoot resolves a location that starts with RootPrefix, and returns any other as it is.
func FromRoot(location string) (string, error) {
	rest, ok := strings.CutPrefix(location, RootPrefix)
	if !ok {
		return location, nil
	}
	root, inGit, err := WorkRoot()
	if err == nil && !inGit {
		err = fmt.Errorf("%s is a path from the git root, but %s is in no git repository; run this in the project, or give the folder's own path", location, root)
	}
	return filepath.Join(root, filepath.FromSlash(rest)), err
}
