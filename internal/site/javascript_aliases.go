package site

import (
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

// An importAlias is one of "paths" in tsconfig.json. Each side may have a star.
type importAlias struct{ pattern, target string }

func readAliases(tree *source.Tree, dir string) (aliases []importAlias) {
	file := tree.Find(dir, "tsconfig.json", "jsconfig.json")
	if file == "" {
		return nil
	}
	// If it cannot be read, the includes that need it are reported.
	config, _ := script.Read(file, dir, tree.Setting)
	options := config.Default.Get("compilerOptions")
	for pattern, targets := range options.Get("paths").Fields() {
		for _, target := range targets.Strings() {
			aliases = append(aliases, importAlias{pattern, path.Join(dir, options.Get("baseUrl").Text(), target)})
		}
	}
	return aliases
}

// aliased returns the files that the project's aliases make of an import.
func (g scripted) aliased(name string) (paths []string) {
	for _, alias := range g.aliases {
		prefix, _, starred := strings.Cut(alias.pattern, "*")
		if rest, ok := strings.CutPrefix(name, prefix); ok && (starred || rest == "") {
			paths = append(paths, path.Clean(strings.Replace(alias.target, "*", rest, 1)))
		}
	}
	return paths
}
