package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// checks are all there are, in the order of the report.
func checks() []*check {
	return slices.Concat(
		configChecks,
		linkChecks,
		contentChecks,
		liveChecks,
	)
}

// A check is one kind of fault that doctor looks for.
type check struct {
	// name is stable: docent.yaml, comments and reports use it.
	name string
	// summary says in one sentence what is wrong when it reports. The manual has it too.
	summary string
	// severity and hint are those of its findings, unless one has its own.
	severity Severity
	hint     string
	// applies, if set, says whether there is anything to check.
	applies func(*subject) bool
	// timeless is set if it has no meaning for an earlier commit, so that
	// --since keeps all of its findings.
	timeless bool
	// ofLayout is set if run judges where pages are, and never their text.
	ofLayout bool
	// run reports findings. An error means that the check could not do its
	// work. Problems of the snapshot whose Kind is name are reported besides,
	// so a check of only those has no run.
	run func(*pass) error
}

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

// A pass is one run of one check.
type pass struct {
	*subject
	check *check

	reporting sync.Mutex
	findings  []Finding
}

// report records a finding, from any goroutine. Its message must not hold
// line numbers or suggestions, since --since pairs findings by it. Repeats are dropped.
func (p *pass) report(f Finding) {
	p.reporting.Lock()
	defer p.reporting.Unlock()
	p.findings = append(p.findings, f)
}

// reportProblem makes a finding of a problem, whose remedy becomes the hint.
func (p *pass) reportProblem(problem text.Problem) {
	f := Finding{Path: problem.Path, Line: problem.Line, Message: problem.Message, secret: strings.Contains(problem.Message, config.OperatorsKey)}
	if problem.Minor {
		f.Severity = Warning
	}
	if cut := strings.LastIndex(f.Message, "; "); cut >= 0 {
		f.Message, f.Hint = f.Message[:cut], f.Message[cut+len("; "):]
	}
	p.report(f)
}
