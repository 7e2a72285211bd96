package source

import (
	"cmp"
	"iter"
	"path"
	"path/filepath"
	"strings"
)

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// Rel returns name, which lies below dir, as a path from dir.
func Rel(name, dir string) string {
	if dir == "." {
		return name
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, dir), "/")
}

// RelativeTo returns the way from a folder to a name.
func RelativeTo(dir, name string) string {
	up := ""
	for ; dir != "/" && !Within(name, dir); dir = path.Dir(dir) {
		up += "../"
	}
	return cmp.Or(up+Rel(name, dir), ".")
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// Upward yields dir and each folder above it, ending with ".".
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." {
			dir = path.Dir(dir)
		}
	}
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
