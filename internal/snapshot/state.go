package snapshot

import (
	"fmt"
	"slices"
	"sync"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A State is the docs at a commit, or as some changes to one would leave them.
// It is never changed. Its snapshot has no indexes and no BuildHash, and its
// pages only the dates that their front matter gives.
type State struct {
	Tree *source.Tree
	*Snapshot

	workshop *Workshop
	contents []*content // of every file that may be a page

	indexing   sync.Once
	searchable *Snapshot
}

// build makes the state of a tree, with what another state has parsed.
func (w *Workshop) build(tree *source.Tree, like *State) (*State, error) {
	plan, err := NewPlan(tree, "", nil)
	if err != nil {
		return nil, err
	}
	b := Builder{pagesOnly: true}
	if like != nil {
		b.known = make(map[string][]*content, len(like.contents))
		for _, c := range like.contents {
			b.known[c.file.Path] = append(b.known[c.file.Path], c)
		}
	}
	s := &State{Tree: tree, Snapshot: b.Build(plan), workshop: w}
	for _, contents := range b.used {
		s.contents = append(s.contents, contents...)
	}
	return s, nil
}

// With returns the state after some changes. If they break the configuration,
// the error is a text.Problem.
func (s *State) With(changes []source.Change) (*State, error) {
	next, err := s.workshop.build(s.Tree.With(changes), s)
	if err != nil {
		return nil, err
	}
	if len(s.Projects) == 1 && len(next.Projects) == 1 {
		if root := s.Projects[0].Site.Root; widens(next.Projects[0].Site, next.Tree, root) {
			return nil, text.Problem{Path: root, Message: fmt.Sprintf(
				"without this folder, all Markdown files in %q would be served as the docs; keep a page in it", next.Projects[0].Site.Root)}
		}
	}
	return next, nil
}

// over returns the same state on a commit's tree that has the same files.
func (s *State) over(tree *source.Tree) *State {
	next := &State{Tree: tree, Snapshot: s.clone(), workshop: s.workshop, contents: s.contents}
	for _, e := range next.Editions {
		remote := e.Revision.Remote
		e.Revision = tree.Revision(nil)
		e.Revision.Remote = remote
	}
	return next
}

// clone returns a snapshot whose projects and editions are its own.
func (s *Snapshot) clone() *Snapshot {
	next := *s
	next.Projects, next.Editions = nil, nil
	for _, project := range s.Projects {
		own := &Project{Name: project.Name, Description: project.Description, Site: project.Site}
		for _, e := range project.Editions {
			edition := *e
			edition.Project, own.Editions = own, append(own.Editions, &edition)
		}
		next.Projects, next.Editions = append(next.Projects, own), append(next.Editions, own.Editions...)
	}
	return &next
}

// Searchable returns the state's snapshot with its indexes and its BuildHash.
func (s *State) Searchable() *Snapshot {
	s.indexing.Do(func() {
		s.searchable = s.clone()
		s.workshop.index(s.searchable.Editions)
		s.searchable.BuildHash = buildHash(s.searchable)
	})
	return s.searchable
}

// PageOf returns the page that a source file is, or nil.
func (s *State) PageOf(path string) *Page {
	for _, project := range s.Projects {
		if page := project.table().byPath[path]; page != nil {
			return page
		}
	}
	return nil
}

func (p *Project) table() *addresses { return p.Editions[0].addresses }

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
		if page := project.table().byPath[path]; page != nil {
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
