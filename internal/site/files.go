package site

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// Folders are where the site's pages may be: the content root, and the
// folders of its other versions and locales.
func (s *Site) Folders() []string { return s.generator.folders() }

// Holds reports whether a file lies in one of the Folders, and docent.yaml does not withhold it.
func (s *Site) Holds(name string) bool {
	return !s.Excludes(name) && slices.ContainsFunc(s.Folders(), func(dir string) bool { return source.Within(name, dir) })
}

// Files lists the Markdown files that may be pages.
func (s *Site) Files(tree *source.Tree) ([]string, error) {
	var files []string
	for _, dir := range s.generator.folders() {
		switch {
		case !tree.IsDir(dir) && dir == s.Root:
			return nil, text.Problem{
				Path: cmp.Or(s.ConfigPath, s.GeneratorPath), Line: s.Config.Line("root"),
				Message: fmt.Sprintf(`the content root %s does not exist; set "root" in docent.yaml`, dir),
			}
		case !tree.IsDir(dir):
			continue
		}
		found, err := tree.Files(dir, func(name string) bool { return markdown.IsFileName(name) && !s.exclude.Match(name) })
		if err != nil {
			return nil, fmt.Errorf("cannot read the folder %s: %w", dir, err)
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Excludes reports whether docent.yaml withholds a file.
func (s *Site) Excludes(name string) bool { return s.exclude.Match(name) }

// Ignores reports whether the generator is told to leave a file out of the site.
func (s *Site) Ignores(name string) bool { return s.generator.ignores(name) }

// Serves reports whether a file lies in the part of the site that the operator named.
func (s *Site) Serves(name string) bool { return s.only == "" || source.Within(name, s.only) }

// Narrows reports whether a file is left out only because a folder within the site was asked for.
func (s *Site) Narrows(name string) bool {
	return s.only != "" && !source.Within(name, s.only) || s.Config.Root != "" && !source.Within(name, s.Root)
}

// SettingFiles returns the files that the site's configuration was read from, docent.yaml first.
func (s *Site) SettingFiles() []string {
	return slices.DeleteFunc(slices.Concat([]string{s.ConfigPath, s.GeneratorPath}, s.settingFiles), func(name string) bool { return name == "" })
}
