package snapshot

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/source"
)

// keptStates is enough for the base and a few branches that are edited in turn.
const keptStates = 6

// A Workshop gives the docs as they are at any commit of one repository. It is
// safe for concurrent use.
type Workshop struct {
	commits *source.Commits
	kept    *lru.Cache[string, *State] // by commit

	building sync.Mutex // so that a commit is built once, from all that is known

	mu      sync.Mutex
	indexes []*search.Index // the last built, whose segments the next ones share
}

// NewWorkshop takes a folder in a work tree, or a bare repository.
func NewWorkshop(dir string) (*Workshop, error) {
	commits, err := source.OpenCommits(dir)
	if err != nil {
		return nil, err
	}
	kept, err := lru.New[string, *State](keptStates)
	return &Workshop{commits: commits, kept: kept}, err
}

// At returns the docs at a commit, given by its whole id.
func (w *Workshop) At(commit string) (*State, error) {
	if s, found := w.kept.Get(commit); found {
		return s, nil
	}
	w.building.Lock()
	defer w.building.Unlock()
	if s, found := w.kept.Get(commit); found {
		return s, nil
	}
	tree, err := w.commits.Open(commit)
	if err != nil {
		return nil, err
	}
	s, err := w.build(tree, w.lastUsed())
	if err == nil {
		w.kept.Add(commit, s)
	}
	return s, err
}

// Keep says that a state which With made is that of a commit, so that At need not build it.
func (w *Workshop) Keep(commit string, s *State) {
	// If the commit cannot be read, At will say why.
	if tree, err := w.commits.OpenLike(commit, s.Tree); err == nil {
		w.kept.Add(commit, s.over(tree))
	}
}

// lastUsed returns nil before the first state is built.
func (w *Workshop) lastUsed() *State {
	if states := w.kept.Values(); len(states) > 0 {
		return states[len(states)-1]
	}
	return nil
}

// index gives editions their indexes.
func (w *Workshop) index(editions []*Edition) {
	w.mu.Lock()
	b := Builder{indexes: slices.Clone(w.indexes)}
	w.mu.Unlock()
	earlier := len(b.indexes)
	b.index(editions)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.indexes = slices.Clone(b.indexes[earlier:])
}
