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
	for _, change := range changes {
		if change.Remove || !markdown.IsFileName(change.Path) {
			continue
		}
		var had []string
		// What a draft includes is not published until the draft is.
		if was := cmp.Or(change.MovedFrom, change.Path); w.PageOf(was) != nil || after.PageOf(change.Path) == nil {
			had = w.Includes(was)
		}
		for _, name := range after.Includes(change.Path) {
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
