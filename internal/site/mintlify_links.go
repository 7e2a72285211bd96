package site

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
)

func (m *mintlify) linkRules() LinkRules {
	return LinkRules{
		FromRoot: true, ShowsFolders: true, ServesMarkdown: true, Static: []string{m.dir, path.Join(m.dir, "public")}, Anchors: []string{"page-title", "content-area"},
		OlderID: func(heading markdown.Section, id string) bool {
			return mintlifyDropped.ReplaceAllString(id, "") == heading.Anchor
		},
		made: append([]string{"mcp", "skill.md", "login", "logout"}, m.menu.generated...),
	}
}

// mintlifyOperation is an entry such as "GET /users", whose page a build makes.
var mintlifyOperation = regexp.MustCompile(`(^|\s)([A-Z]+|webhook) `)

func (m *mintlify) writtenMenu() (menu Menu) {
	for _, slug := range slices.Sorted(maps.Keys(m.menu.pages)) {
		if !mintlifyOperation.MatchString(slug) && !strings.Contains(slug, ":/") {
			menu.Entries = append(menu.Entries, MenuEntry{Written: slug, Address: "/" + slug})
		}
	}
	return menu
}
