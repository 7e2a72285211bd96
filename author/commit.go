package author

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/forge"
	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A plan is what a tool makes of a workspace. Making one changes nothing,
// since it is made again if the branch moves meanwhile.
type plan struct {
	// subject is the commit's message, unless the call has one.
	subject string
	// changes have the file that the call is about first.
	changes []source.Change
	byHand  []string
	// modesFrom is the commit whose file modes an undo brings back.
	modesFrom string
}

// A planner checks a call's hashes with [workspace.guarded], and says what to change.
type planner func(*workspace) (plan, error)

// A written is the reply to a write.
type written struct {
	branchCommit
	// Unchanged is set if the branch was like this already, as after a repeated call.
	Unchanged bool `json:"unchanged,omitempty"`
	// Path and SHA256 are those of the first of Files that is not deleted.
	Path         string        `json:"path,omitempty"`
	SHA256       string        `json:"sha256,omitempty"`
	Files        []writtenFile `json:"files"`
	FilesOmitted int           `json:"filesOmitted,omitempty"`
	// Findings are those that the commit introduced, errors first.
	Findings        []doctor.Finding `json:"findings"`
	FindingsOmitted int              `json:"findingsOmitted,omitempty"`
	ByHand          []string         `json:"byHand,omitempty"`
}

type writtenFile struct {
	Path    string `json:"path"`
	SHA256  string `json:"sha256,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
}

const (
	maxWrittenFiles    = 50
	maxWrittenFindings = 20
)

// write commits what a planner makes of a branch's tip. The branch moves only
// from the commit that was planned on, so the planner's guards hold at that instant.
func (s *Server) write(ctx context.Context, to toBranch, makePlan planner) (*written, error) {
	branch := strings.TrimSpace(to.Branch)
	var reply *written
	err := s.advance(ctx, branch, func(tip string) error {
		w, err := s.workspaceAt(branch, tip)
		if err != nil {
			return err
		}
		p, err := makePlan(w)
		if stale, ok := errors.AsType[*staleError](err); ok {
			p, err = w.explainStale(stale, makePlan)
		}
		if err == nil {
			reply, err = w.commitPlan(ctx, p, cmp.Or(strings.TrimSpace(to.Message), p.subject))
		}
		return err
	})
	return reply, err
}

// advance calls move with the tip of an authoring branch, again and again while that returns gitops.ErrMoved.
func (s *Server) advance(ctx context.Context, branch string, move func(tip string) error) error {
	if _, err := s.tip(branch); err != nil {
		return err
	}
	held, _ := s.turns.LoadOrStore(branch, make(chan struct{}, 1))
	turn := held.(chan struct{}) //nolint:forcetypeassert // it holds nothing else
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for attempt := 0; ctx.Err() == nil; attempt++ {
		tip, err := s.tip(branch)
		if err == nil {
			err = move(tip)
		}
		if err == nil {
			s.followFeedback(ctx, branch, false)
		}
		if !errors.Is(err, gitops.ErrMoved) {
			return err
		}
		time.Sleep(rand.N(time.Millisecond << min(attempt, 6)))
	}
	return ctx.Err()
}

func (w *workspace) commitPlan(ctx context.Context, p plan, message string) (*written, error) {
	reply := writtenOf(p)
	changes, err := w.outstanding(p.changes)
	if reply.branchCommit, reply.Unchanged = w.at(), len(changes) == 0; err != nil || reply.Unchanged {
		return reply, err
	}
	after, err := w.With(changes)
	if err != nil {
		return nil, err
	}
	if err := w.checkBounds(changes, after); err != nil {
		return nil, err
	}
	findings, err := doctor.Introduced(ctx, w.State, after)
	if err != nil {
		return nil, err
	}
	edit := gitops.Edit{Branch: w.branch, Parent: w.commit, Message: forge.DefuseMessage(secret.Redact(message)), Changes: changes, Author: authorOf(ctx), ModesFrom: p.modesFrom}
	reply.Commit, err = w.server.repo.Commit(ctx, edit)
	if err != nil {
		return nil, err
	}
	w.server.workshop.Keep(reply.Commit, after)
	reply.Findings, reply.FindingsOmitted = firstOf(errorsFirst(findings), maxWrittenFindings)
	return reply, nil
}

// outstanding leaves out the changes that the commit has already.
func (w *workspace) outstanding(changes []source.Change) (left []source.Change, err error) {
	for _, change := range changes {
		data, err := w.server.repo.Read(w.commit, change.Path)
		absent := errors.Is(err, fs.ErrNotExist)
		if err != nil && !absent {
			return nil, err
		}
		if change.Remove != absent || !absent && !bytes.Equal(data, change.Data) {
			left = append(left, change)
		}
	}
	return left, nil
}

func writtenOf(p plan) *written {
	reply := &written{Findings: []doctor.Finding{}, ByHand: p.byHand}
	var files []writtenFile
	for _, change := range p.changes {
		file := writtenFile{Path: change.Path, Deleted: change.Remove}
		if !change.Remove {
			file.SHA256 = text.SHA256(change.Data)
			reply.Path, reply.SHA256 = cmp.Or(reply.Path, file.Path), cmp.Or(reply.SHA256, file.SHA256)
		}
		files = append(files, file)
	}
	reply.Files, reply.FilesOmitted = firstOf(files, maxWrittenFiles)
	return reply
}

func errorsFirst(findings []doctor.Finding) []doctor.Finding {
	order := []doctor.Severity{doctor.Error, doctor.Warning, doctor.Note}
	return slices.SortedStableFunc(slices.Values(findings), func(a, b doctor.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
}
