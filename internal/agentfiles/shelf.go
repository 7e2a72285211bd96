package agentfiles

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/snapshot"
)

const shelfFolder = "/llms/"

// A shelf is what one llms.txt and one llms-full.txt cover. The first has the
// default edition of every project, and each other edition has its own.
type shelf struct {
	folder, title string
	editions      []*snapshot.Edition
}

var unsafeInSlug = regexp.MustCompile(`[^a-z0-9.]+`)

func shelvesOf(snap *snapshot.Snapshot) []*shelf {
	shelves, taken := []*shelf{{title: snap.Name}}, map[string]bool{}
	for _, e := range snap.Editions {
		if e == e.Project.Editions[0] {
			shelves[0].editions = append(shelves[0].editions, e)
			continue
		}
		names := distinctions(e)
		if len(snap.Projects) > 1 {
			names = slices.Insert(names, 0, e.Project.Name)
		}
		slug := strings.Trim(unsafeInSlug.ReplaceAllString(strings.ToLower(strings.Join(names, "-")), "-"), "-.")
		folder := shelfFolder + "@" + slug
		for n := 2; taken[folder]; n++ {
			folder = fmt.Sprintf("%s@%s~%d", shelfFolder, slug, n)
		}
		taken[folder] = true
		shelves = append(shelves, &shelf{folder, TitleOf(snap, e), []*snapshot.Edition{e}})
	}
	return shelves
}

// distinctions are an edition's version and locale, where its project has several.
func distinctions(e *snapshot.Edition) (names []string) {
	if slices.ContainsFunc(e.Project.Editions, func(other *snapshot.Edition) bool { return other.Version.Name != e.Version.Name }) {
		names = append(names, e.Version.Name)
	}
	if slices.ContainsFunc(e.Project.Editions, func(other *snapshot.Edition) bool { return other.Locale.Name != e.Locale.Name }) {
		names = append(names, cmp.Or(e.Locale.Name, "default"))
	}
	return names
}

// TitleOf names an edition, with its version and locale where they tell it apart.
func TitleOf(snap *snapshot.Snapshot, e *snapshot.Edition) string {
	name := snap.Name
	if len(snap.Projects) > 1 {
		name = e.Project.Name
	}
	if names := distinctions(e); len(names) > 0 {
		return name + " (" + strings.Join(names, ", ") + ")"
	}
	return name
}
