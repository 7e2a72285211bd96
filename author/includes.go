package author

import (
	"cmp"
	"slices"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

// checkIncludes keeps an edit from publishing a file that is no documentation.
func (w *workspace) checkIncludes(changes []source.Change, after *snapshot.State) error {
	for _, change := range slices.Concat(changes, w.newPages(changes, after)) {
		if change.Remove || !markdown.IsFileName(change.Path) {
			continue
		}
		var had []string
		includes := after.Includes(change.Path)
		// What a draft or an unused partial includes is not published until that is.
		if was := cmp.Or(change.MovedFrom, change.Path); len(includes) > 0 && (shows(w.State, was) || !shows(after, change.Path)) {
			had = w.Includes(was)
		}
		for _, name := range includes {
			if slices.Contains(had, name) || w.mayInclude(name) {
				continue
			}
			if published, err := w.server.basePublishes(name); err != nil {
				return err
			} else if !published {
				return refuse(codeInclude, "Write the text into the page, or ask the operator to start the server with --allow-include and that file's folder.",
					"%s would include %s, which is outside the docs and not published yet.", change.Path, name)
			}
		}
	}
	return nil
}

func shows(state *snapshot.State, name string) bool {
	return state.PageOf(name) != nil || state.Publishes(name)
}

// newPages returns the files that a change of the configuration makes pages of, as in a book's table of contents.
func (w *workspace) newPages(changes []source.Change, after *snapshot.State) (pages []source.Change) {
	if !slices.ContainsFunc(changes, func(c source.Change) bool { return w.isSetting(c.Path) }) {
		return nil
	}
	for _, edition := range after.Editions {
		for _, page := range slices.Concat(edition.Pages, edition.Unlisted) {
			if w.PageOf(page.Path) == nil && w.Tree.Has(page.Path) {
				pages = append(pages, source.Change{Path: page.Path})
			}
		}
	}
	return pages
}

// mayInclude judges a file by where it is stored, since a link among the docs may lead anywhere.
func (w *workspace) mayInclude(name string) bool {
	_, input, _ := w.Tree.Read(name) // one that is missing has only its name
	name = cmp.Or(input.Target(), name)
	if source.Within(name, "..") {
		return false
	}
	// Where the content root is the whole repository, only its Markdown is documentation.
	if s := w.siteOf(name); s != nil && (s.Root != "." || markdown.IsFileName(name)) {
		return true
	}
	return slices.ContainsFunc(w.server.options.IncludeFolders, func(dir string) bool { return source.Within(name, dir) })
}

func (s *Server) basePublishes(name string) (bool, error) {
	base, err := s.workspace("")
	if err != nil {
		return false, err
	}
	return base.Publishes(name), nil
}
