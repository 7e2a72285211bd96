package doctor

import (
	"context"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

// A subject is what is being examined. Checks run side by side and only read it.
type subject struct {
	ctx     context.Context
	options Options
	snap    *snapshot.Snapshot
	// tree has the source's files, and source its other refs. Both are nil for a snapshot file.
	tree   *source.Tree
	source source.Source
	// state is set in place of source where a change is judged. Then snap has no indexes.
	state *snapshot.State
	// scope, if set, is all that needs looking at.
	scope *snapshot.Difference

	judging   sync.Once
	allJudges []*snapshot.Judge

	mu    sync.Mutex
	lines map[string][]string
}

// judges are shared by all checks, since they remember what they have looked up.
func (s *subject) judges() []*snapshot.Judge {
	s.judging.Do(func() { s.allJudges = s.snap.Judges(s.tree) })
	return s.allJudges
}

// sourceLines returns a file's lines, or nil if it cannot be read.
func (s *subject) sourceLines(path string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, known := s.lines[path]
	if !known && s.tree != nil {
		if content, err := s.tree.Setting(path); err == nil {
			lines = strings.Split(content, "\n")
		}
		s.lines[path] = lines
	}
	return lines
}

// sourceLine returns one line of a file, or "".
func (s *subject) sourceLine(path string, line int) string {
	if lines := s.sourceLines(path); line >= 1 && line <= len(lines) {
		return lines[line-1]
	}
	return ""
}

// eachDocument calls do once for each page, on all cores.
func (s *subject) eachDocument(do func(*snapshot.Page)) {
	var pages []*snapshot.Page
	seen := map[string]bool{}
	add := func(some []*snapshot.Page) {
		for _, page := range some {
			if !seen[page.Path] {
				seen[page.Path], pages = true, append(pages, page)
			}
		}
	}
	if s.scope != nil {
		for _, j := range s.judges() {
			add(s.scope.Pages(j))
		}
	} else {
		for _, e := range s.snap.Editions {
			add(e.Pages)
			add(e.Unlisted)
		}
	}
	parallel.Each(len(pages), func(i int) { do(pages[i]) })
}

func subjectOf(ctx context.Context, state *snapshot.State, scope *snapshot.Difference) *subject {
	return &subject{ctx: ctx, snap: state.Snapshot, tree: state.Tree, state: state, scope: scope, lines: map[string][]string{}}
}
