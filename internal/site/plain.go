package site

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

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

var versionFolder = regexp.MustCompile(`^(?:[vV]\d+|\d+\.[\dx]+)(?:\.[\dx]+)*$`)

func (p plain) place(files []*markdown.File) []Placement {
	s := p.site
	var versions []string
	placements := placeEach(files, func(file *markdown.File) Placement {
		rel := source.Rel(file.Path, s.Root)
		placement := Placement{Address: "/" + stemOf(rel)}
		if isBoilerplate(rel) {
			placement.State = Partial
		}
		if top, _, nested := strings.Cut(rel, "/"); nested && s.Config.Versions == nil && versionFolder.MatchString(top) {
			if placement.Version = top; !slices.Contains(versions, top) {
				versions = append(versions, top)
			}
		}
		return placement
	})
	if len(versions) > 1 {
		slices.SortFunc(versions, func(a, b string) int { return compareNames(b, a) })
		for _, name := range versions {
			s.Versions = append(s.Versions, Variant{Name: name})
		}
		s.guess("versions", fmt.Sprintf("the folders %s are taken as versions", strings.Join(versions, ", ")))
	}
	return placements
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
