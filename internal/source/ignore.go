package source

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/text"
)

// ignores applies git's ignore rules. They hold outside a repository too: a
// copy of a work tree without its .git folder has the same private files.
type ignores struct {
	tree     *Tree
	outer    Patterns // the user's and the repository's exclude files
	foldCase bool

	mu    sync.Mutex
	rules map[string]folderRules
}

type folderRules struct {
	patterns Patterns // weakest first
	ignored  bool     // the folder itself is, so nothing in it can be brought back
}

func newIgnores(tree *Tree, excludes string, foldCase bool) *ignores {
	ig := &ignores{tree: tree, foldCase: foldCase, rules: map[string]folderRules{}}
	ig.outer = ParsePatterns(ig.fold(excludes), ".")
	return ig
}

func (ig *ignores) match(dir string, e entry) bool {
	ig.mu.Lock()
	rules := ig.rulesOf(dir)
	ig.mu.Unlock()
	return ig.matchIn(rules, dir, e.name, e.mode.IsDir())
}

func (ig *ignores) matchIn(rules folderRules, dir, name string, isDir bool) bool {
	return rules.ignored || len(rules.patterns) > 0 && rules.patterns.match(ig.fold(join(dir, name)), isDir)
}

func (ig *ignores) rulesOf(dir string) folderRules {
	if rules, ok := ig.rules[dir]; ok {
		return rules
	}
	rules := folderRules{patterns: ig.outer}
	if dir != "." {
		parent := path.Dir(dir)
		rules = ig.rulesOf(parent)
		rules.ignored = ig.matchIn(rules, parent, path.Base(dir), true)
	}
	if e, err := ig.tree.find(dir, ".gitignore"); err == nil && e.mode.IsRegular() {
		name := join(dir, e.name)
		data, _, err := ig.tree.store.read(name)
		if err != nil {
			// Without its rules, any untracked file here could be private.
			ig.tree.report(text.Problem{Path: name, Message: "untracked files beside it are left out, because it cannot be read: " + err.Error() + "; make it readable"})
			rules.ignored = true
		}
		rules.patterns = slices.Concat(rules.patterns, ParsePatterns(ig.fold(text.Decode(data)), ig.fold(dir)))
	}
	ig.rules[dir] = rules
	return rules
}

func (ig *ignores) fold(s string) string {
	if ig.foldCase {
		return strings.ToLower(s)
	}
	return s
}
