package snapshot

import (
	"fmt"
	"slices"
	"sync"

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
	// settings is the tree as the sites see it, which knows the files that they read.
	settings *source.Tree
	// placing are the problems that no page's text has a part in.
	placing []text.Problem
	leads   *siteLeads
	specs   specFiles

	indexing   sync.Once
	searchable *Snapshot
}

// build makes the state of a tree, with what another state has parsed.
func (w *Workshop) build(tree *source.Tree, like *State) (*State, error) {
	settings := tree.Traced()
	plan, err := NewPlan(settings, "", nil)
	if err != nil {
		return nil, err
	}
	plan.Tree = settings.With(nil)
	b := Builder{pagesOnly: true}
	if like != nil {
		b.known, b.usedSpecs = like.contents(), like.specs
	}
	s := &State{Tree: plan.Tree, Snapshot: b.Build(plan), workshop: w, settings: settings, leads: &siteLeads{}}
	s.specs = b.usedSpecs
	s.placing = slices.Concat(s.Problems, settings.Problems())
	s.gatherProblems()
	for _, project := range s.Projects {
		t := project.table()
		for i, c := range t.contents {
			if c.isComposite() {
				t.composites = append(t.composites, i)
			}
		}
		// A site reads some files only when it is asked, and settings must know of all.
		t.rules = new(t.site.LinkRules(settings))
		t.site.Menu()
	}
	return s, nil
}

func (s *State) contents() map[string][]*content {
	byPath := make(map[string][]*content, s.Pages())
	for _, project := range s.Projects {
		for _, c := range project.table().contents {
			byPath[c.file.Path] = append(byPath[c.file.Path], c)
		}
	}
	return byPath
}

func (s *State) gatherProblems() {
	s.Problems = slices.Clone(s.placing)
	for _, project := range s.Projects {
		s.Problems = append(s.Problems, problemsOf(project.table().pages, project.table().contents)...)
	}
	s.arrange()
}

// With returns the state after some changes. If they break the configuration,
// the error is a text.Problem.
func (s *State) With(changes []source.Change) (*State, error) {
	tree := s.Tree.With(changes)
	if next := s.reworded(tree, changes); next != nil {
		return next, nil
	}
	next, err := s.workshop.build(tree, s)
	if err != nil {
		return nil, err
	}
	if len(s.Projects) == 1 && len(next.Projects) == 1 {
		if root := s.Projects[0].Site.Root; next.Projects[0].Site.Widens(next.Tree, root) {
			return nil, text.Problem{Path: root, Message: fmt.Sprintf(
				"without this folder, all Markdown files in %q would be served as the docs; keep a page in it", next.Projects[0].Site.Root)}
		}
	}
	return next, nil
}

// over returns the same pages with another tree, and its revision.
func (s *State) over(tree *source.Tree) *State {
	next := &State{Tree: tree, Snapshot: s.clone(), workshop: s.workshop, settings: s.settings, placing: s.placing, leads: s.leads, specs: s.specs}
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
	next.Projects, next.Editions, next.mounted = nil, nil, sync.OnceValue(next.mount)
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
		if page := project.table().byPath(path); page != nil {
			return page
		}
	}
	return nil
}
