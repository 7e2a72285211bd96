package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Patterns are rules in the syntax of a .gitignore file; later ones win.
// go-git has a matcher too, but it lets files through that git ignores: it
// misses "[!a]" and "**.md", and "!*/" brings back every file in a folder.
type Patterns []pattern

type pattern struct {
	dir      string
	glob     string
	anchored bool // matched against the path from dir, not just the last name
	dirOnly  bool
	negated  bool
}

var literalBraces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// ParsePatterns reads one rule per line, for the files below dir.
func ParsePatterns(lines, dir string) Patterns {
	var patterns Patterns
	for line := range strings.SplitSeq(lines, "\n") {
		if line = strings.TrimRight(line, " "); line == "" || line[0] == '#' {
			continue
		}
		if strings.HasSuffix(line, `\`) {
			line += " " // the space was escaped
		}
		p := pattern{dir: dir}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		p.glob = literalBraces.Replace(strings.TrimPrefix(line, "/"))
		if strings.HasSuffix(p.glob, "/**") {
			p.glob += "/*" // everything inside, but not the folder itself
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// Match reports whether the rules select a file, or a folder above it. The
// name is a path from the project's root.
func (ps Patterns) Match(name string) bool {
	if len(ps) == 0 {
		return false
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if ps.match(dir, true) {
			return true
		}
	}
	return ps.match(name, false)
}

func (ps Patterns) match(name string, isDir bool) bool {
	for _, p := range slices.Backward(ps) {
		if p.dirOnly && !isDir || name == p.dir || !Within(name, p.dir) {
			continue
		}
		subject := path.Base(name)
		if p.anchored {
			subject = Rel(name, p.dir)
		}
		// As in git, a malformed pattern matches nothing.
		if ok, _ := doublestar.Match(p.glob, subject); ok {
			return !p.negated
		}
	}
	return false
}
