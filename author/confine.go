package author

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// confine returns the one spelling of a path that an agent wrote, if it names a documentation file.
func (w *workspace) confine(written string) (string, error) {
	name := cleanPath(written)
	if w.isDoc(name) && !w.isSetting(name) {
		return name, nil
	}
	failure := refuse(codeForbiddenPath, fmt.Sprintf("Give the path, from the repository's root, of a Markdown file in %s.", strings.Join(foldersOf(w.State), " or ")),
		"%q is not a documentation file.", text.Shorten(written, 200))
	switch {
	case fs.ValidPath(name) && w.isSetting(name):
		failure.Message = name + " is the site's configuration, which is not read or edited directly."
		failure.NextStep = "Change navigation with authoring_place_doc, and redirects with authoring_move_doc or authoring_delete_doc."
	case w.Publishes(name):
		failure.Message = name + " is included by a page, but is not itself a documentation file."
		failure.NextStep = "Tell the user what to change in it. authoring_preview_doc shows its text, in the page that includes it."
	case strings.Contains(written, "://"): // cleaning would break a URL
		failure.Candidates = w.candidates(strings.TrimSpace(written))
	default:
		failure.Candidates = w.candidates(name)
	}
	return "", failure
}

func cleanPath(written string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
}

func (w *workspace) mayChange(name string) bool { return w.isDoc(name) || w.isSetting(name) }

// isDoc reports whether a clean path is that of a Markdown file among the docs. It need not exist.
func (w *workspace) isDoc(name string) bool {
	return markdown.IsFileName(name) && fs.ValidPath(name) && !strings.ContainsFunc(name, unicode.IsControl) && w.siteOf(name) != nil && w.Tree.Lists(name)
}

func (w *workspace) isSetting(name string) bool {
	return slices.ContainsFunc(w.Projects, func(p *snapshot.Project) bool { return p.Site.IsSetting(w.Tree, name) })
}

// siteOf returns the innermost site whose folders hold a file, or nil.
func (w *workspace) siteOf(name string) (found *site.Site) {
	for _, project := range w.Projects {
		if project.Site.Holds(name) && (found == nil || len(project.Site.Root) > len(found.Root)) {
			found = project.Site
		}
	}
	return found
}

func foldersOf(state *snapshot.State) (folders []string) {
	for _, project := range state.Projects {
		folders = append(folders, project.Site.Root)
	}
	return folders
}

// checkBounds is the last guard before any commit, whichever tool planned it.
func (w *workspace) checkBounds(changes []source.Change, after *snapshot.State) error {
	for _, change := range changes {
		if !w.mayChange(change.Path) {
			return refuse(codeForbiddenPath, "Make this change by hand.", "The change would reach %s, which is outside the docs.", change.Path)
		}
	}
	// Detection follows the files. If it moved, the next edit could reach what is no documentation.
	if before, now := foldersOf(w.State), foldersOf(after); !slices.Equal(before, now) {
		return refuse(codeForbiddenPath, `Keep the content root as it is, or ask the operator to set "root" in docent.yaml. `+w.server.commitFirst(),
			"The change would move the content root from %s to %s.", strings.Join(before, ", "), strings.Join(now, ", "))
	}
	return w.checkIncludes(changes, after)
}
