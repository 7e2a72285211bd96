package site

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/config"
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

// arrange lets docent.yaml replace the detected variants, and choose or name the default.
func arrange(detected []Variant, configured []config.Variant, preferred, fallback string) []Variant {
	variants := slices.Clone(detected)
	if configured != nil {
		variants = nil
		for _, v := range configured {
			variants = append(variants, Variant{Name: v.Name})
		}
	}
	if i := slices.IndexFunc(variants, func(v Variant) bool { return v.Name == preferred }); i >= 0 {
		return moveFirst(variants, i)
	}
	if len(variants) == 0 || len(variants) == 1 && preferred != "" && configured == nil {
		return []Variant{{Name: cmp.Or(preferred, fallback)}}
	}
	return variants
}

// variantOf returns a file's version or locale: that of the innermost
// configured folder, else the detected one, else none.
func variantOf(file, detected string, variants []Variant, configured []config.Variant) (name string) {
	depth := -1
	for _, v := range configured {
		if source.Within(file, v.Path) && len(v.Path) > depth {
			name, depth = v.Name, len(v.Path)
		}
	}
	if name == "" && slices.ContainsFunc(variants, func(v Variant) bool { return v.Name == detected }) {
		return detected
	}
	return name
}

// withDefault puts the named variant first, and adds it if it is missing.
func withDefault(variants []Variant, name string) []Variant {
	if i := slices.IndexFunc(variants, func(v Variant) bool { return v.Name == name }); i >= 0 {
		return moveFirst(variants, i)
	}
	return append([]Variant{{Name: name}}, variants...)
}

// moveFirst returns items with the one at i, if there is one, at the front.
func moveFirst[T any](items []T, i int) []T {
	if i <= 0 {
		return items
	}
	return slices.Concat(items[i:i+1], items[:i], items[i+1:])
}
