package site

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

var versionFolder = regexp.MustCompile(`^(?:[vV]\d+|\d+\.[\dx]+)(?:\.[\dx]+)*$`)

// guessVersions takes sibling folders such as v1 and v2 as versions, where
// nothing declares any. They must hold most of the pages: an API's v1 and v2
// within larger docs are both current. At the top of a plain tree, any do.
func (s *Site) guessVersions(files []*markdown.File, placements []Placement) {
	type family struct {
		names map[string]bool
		pages int
	}
	families := map[string]*family{} // by the folder that holds them
	parents, names := make([]string, len(files)), make([]string, len(files))
	pages, largest := 0, ""
	for i, file := range files {
		if placements[i].State >= Partial {
			continue
		}
		pages++
		if parents[i], names[i] = s.versionFolderOf(file.Path); names[i] == "" {
			continue
		}
		f := families[parents[i]]
		if f == nil {
			f = &family{names: map[string]bool{}}
			families[parents[i]] = f
		}
		f.names[names[i]] = true
		if f.pages++; len(f.names) > 1 && (largest == "" || f.pages > families[largest].pages) {
			largest = parents[i]
		}
	}
	if largest == "" || 2*families[largest].pages <= pages && (largest != s.Root || s.GeneratorPath != "") {
		return
	}
	versions := slices.SortedFunc(maps.Keys(families[largest].names), func(a, b string) int { return compareNames(b, a) })
	for _, name := range versions {
		s.Versions = append(s.Versions, Variant{Name: name})
	}
	for i := range placements {
		if parents[i] == largest {
			placements[i].Version = names[i]
		}
	}
	s.guess("versions", fmt.Sprintf("the folders %s are taken as versions", strings.Join(versions, ", ")))
}

// versionFolderOf returns the outermost folder above a file that is named like a version.
func (s *Site) versionFolderOf(file string) (parent, name string) {
	for dir := path.Dir(file); dir != s.Root && source.Within(dir, s.Root); dir = path.Dir(dir) {
		if base := path.Base(dir); strings.ContainsAny(base[:1], "vV0123456789") && versionFolder.MatchString(base) {
			parent, name = path.Dir(dir), base
		}
	}
	return parent, name
}
