package source

import (
	"io/fs"
	"path"
	"path/filepath"
)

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

// RealPath makes a path on disk absolute and follows its links, as far as it exists.
func RealPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if found, err := filepath.EvalSymlinks(name); err == nil {
		return found, nil
	}
	if filepath.Dir(name) == name {
		return name, nil
	}
	above, err := RealPath(filepath.Dir(name))
	return filepath.Join(above, filepath.Base(name)), err
}
