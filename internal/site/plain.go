package site

import (
	"path"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

const plainName = "plain"

// plain is a tree that no generator describes.
type plain struct{ defaults }

func loadPlain(s *Site, tree *source.Tree, dir string) generator {
	if s.Root = tree.Find(dir, "docs"); !tree.IsDir(s.Root) {
		s.Root = dir
	}
	return plain{defaults{s}}
}

func (p plain) place(files []*markdown.File) []Placement {
	return placeEach(files, func(file *markdown.File) Placement {
		rel := source.Rel(file.Path, p.site.Root)
		placement := Placement{Address: "/" + stemOf(rel)}
		if isBoilerplate(rel) {
			placement.State = Partial
		}
		return placement
	})
}

// isBoilerplate recognises a repository's paperwork. Only capitals count:
// "contributing.md" is usually a real page.
func isBoilerplate(name string) bool {
	switch stemOf(path.Base(name)) {
	case "CONTRIBUTING", "CODE_OF_CONDUCT", "CODE-OF-CONDUCT", "LICENSE", "LICENCE", "COPYING", "PULL_REQUEST_TEMPLATE", "ISSUE_TEMPLATE":
		return true
	}
	return path.Base(path.Dir(name)) == "ISSUE_TEMPLATE"
}

func (p plain) linkRules() LinkRules {
	return LinkRules{Repository: true, ShowsFolders: true, Static: []string{p.site.Root, "."}, Anchors: []string{"readme", "user-content-"}}
}
