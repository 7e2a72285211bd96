package snapshot

import (
	"slices"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// Includes returns, in order, the files that a file's text asks to include, at
// any depth, whether or not it gets them and whether or not it is a page. For
// a request that no file answers, it has each file that would.
func (s *State) Includes(path string) []string {
	data, _, err := s.Tree.Read(path)
	if err != nil || len(s.Projects) == 0 {
		return nil
	}
	around := surroundings{s.Tree, s.Projects[0].table(), &Page{Path: path, Address: "/"}}
	for _, project := range s.Projects {
		if page := project.table().byPath(path); page != nil {
			around.table, around.page = project.table(), page
			break
		} else if source.Within(path, project.Site.Root) {
			around.table = project.table()
		}
	}
	asked := &requests{recorder: recorder{around, &content{}}}
	markdown.Parse(markdown.Open(path, data), around.table.site.Dialect, asked)
	slices.Sort(asked.files)
	return slices.Compact(asked.files)
}

// requests notes the files that a text asks for.
type requests struct {
	recorder
	files []string
}

func (r *requests) Include(request markdown.Include) (string, []byte, error) {
	name, data, err := r.recorder.Include(request)
	for _, candidate := range r.table.site.IncludePaths(request) {
		// The site's own build takes the first that exists, even one that is withheld here.
		if err != nil || r.tree.Has(candidate) {
			r.files = append(r.files, candidate)
		}
		if candidate == name {
			break
		}
	}
	for _, in := range r.content.includes {
		if in.Target() != "" {
			r.files = append(r.files, in.Target())
		}
	}
	r.content.includes = nil
	return name, data, err
}

// Publishes reports whether some page includes a file, or a part of it.
func (s *Snapshot) Publishes(name string) bool {
	for _, project := range s.Projects {
		for _, page := range project.table().pages {
			if slices.ContainsFunc(page.content.includes, func(in include) bool {
				return !in.withheld && in.Target() != "" && (in.Path == name || in.Target() == name)
			}) {
				return true
			}
		}
	}
	return false
}
