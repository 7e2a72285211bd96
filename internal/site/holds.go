package site

import (
	"slices"

	"github.com/docent-mcp/docent/internal/source"
)

// Folders are where the site's pages may be: the content root, and the
// folders of its other versions and locales.
func (s *Site) Folders() []string { return s.generator.folders() }

// Holds reports whether a file lies in one of the Folders, and docent.yaml does not withhold it.
func (s *Site) Holds(name string) bool {
	return !s.Excludes(name) && slices.ContainsFunc(s.Folders(), func(dir string) bool { return source.Within(name, dir) })
}
