package snapshot

import (
	"slices"
	"sync"

	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/source"
)

// keptStates is enough for the base and a few branches that are edited in turn.
const keptStates = 6

// A Workshop gives the docs as they are at any commit of one repository. It is
// safe for concurrent use.
type Workshop struct {
	commits *source.Commits

	building sync.Mutex // so that a commit is built once, from all that is known

	mu      sync.Mutex
	kept    []keptState     // the last used first
	indexes []*search.Index // the last built, whose segments the next ones share
}

type keptState struct {
	commit string
	state  *State
}

// NewWorkshop takes a folder in a work tree, or a bare repository.
func NewWorkshop(dir string) (*Workshop, error) {
	commits, err := source.OpenCommits(dir)
	if err != nil {
		return nil, err
	}
	return &Workshop{commits: commits}, nil
}

// At returns the docs at a commit, given by its whole id.
func (w *Workshop) At(commit string) (*State, error) {
	if s, found := w.recall(commit); found {
		return s, nil
	}
	w.building.Lock()
	defer w.building.Unlock()
	last, found := w.recall(commit)
	if found {
		return last, nil
	}
	tree, err := w.commits.Open(commit)
	if err != nil {
		return nil, err
	}
	s, err := w.build(tree, last)
	if err == nil {
		w.remember(commit, s)
	}
	return s, err
}

// Keep says that a state which With made is that of a commit, so that At need not build it.
func (w *Workshop) Keep(commit string, s *State) {
	// If the commit cannot be read, At will say why.
	if tree, err := w.commits.OpenLike(commit, s.Tree); err == nil {
		w.remember(commit, s.over(tree))
	}
}

// recall returns a commit's state if it is kept, else the last used one, if any.
func (w *Workshop) recall(commit string) (_ *State, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.kept) == 0 {
		return nil, false
	}
	if i := slices.IndexFunc(w.kept, func(k keptState) bool { return k.commit == commit }); i > 0 {
		w.kept = slices.Concat(w.kept[i:i+1], w.kept[:i], w.kept[i+1:])
	}
	return w.kept[0].state, w.kept[0].commit == commit
}

func (w *Workshop) remember(commit string, s *State) {
	w.mu.Lock()
	defer w.mu.Unlock()
	others := slices.DeleteFunc(w.kept, func(k keptState) bool { return k.commit == commit })
	w.kept = slices.Concat([]keptState{{commit, s}}, others[:min(len(others), keptStates-1)])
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
