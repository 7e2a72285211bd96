package author

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/remedy"
)

const codeMerged mcpserver.Code = "already_merged"

// followLimit is how long an edit waits for a store that does not answer.
const followLimit = 5 * time.Second

var resolveFeedbackTool = mcpserver.Tool{
	Name: "authoring_resolve_feedback", Title: "Tie feedback to a branch", Effect: mcpserver.Adds,
	Description: "Say that a branch answers some reports. Its pull request lists them; they are resolved once its change is in the base, and reopen if it is dropped. " +
		"With query and expect, also commit a golden query, which doctor checks from then on.",
}

type resolveFeedbackArgs struct {
	Branch string   `json:"branch" required:"true" max:"255" help:"The authoring branch with the fix."`
	IDs    []string `json:"ids" required:"true" max:"100" help:"Of clusters or reports, from authoring_analyze_feedback."`
	Query  string   `json:"query" max:"200" help:"What a reader would search for, in your own words."`
	Expect string   `json:"expect" max:"2048" help:"The page, or page#anchor, that the query must find."`
}

type resolveFeedbackReply struct {
	branchCommit
	Status feedback.Status `json:"status"`
	// Reports counts those that this call tied. AlreadyResolved were named too, and stay as they are.
	Reports         int          `json:"reports"`
	AlreadyResolved int          `json:"alreadyResolved,omitempty"`
	GoldenQuery     *goldenReply `json:"goldenQuery,omitempty"`
	Note            string       `json:"note,omitempty"`
}

func (s *Server) resolveFeedback(ctx context.Context, args *resolveFeedbackArgs) (*resolveFeedbackReply, error) {
	branch := strings.TrimSpace(args.Branch)
	commit, err := s.tip(branch)
	if err != nil {
		return nil, err
	}
	reply := &resolveFeedbackReply{branchCommit: branchCommit{branch, commit}, Status: feedback.InProgress, Note: s.refreshFeedback(ctx)}
	reports, err := s.reportsOf(ctx, args.IDs)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, r := range reports {
		if r.Status != feedback.Resolved {
			ids = append(ids, r.ID)
		}
	}
	if reply.Reports, reply.AlreadyResolved = len(ids), len(reports)-len(ids); len(reports) == 0 {
		return nil, mcpserver.Invalid("Give ids from authoring_analyze_feedback.", "No report is named.")
	}
	// A query that would be refused is found before anything changes.
	golden, err := s.checkGolden(ctx, reply.branchCommit, args.Query, args.Expect)
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		reply.Status = feedback.Resolved
	} else if err := s.tracker().Tie(ctx, ids, branch); errors.Is(err, remedy.ErrMerged) {
		return nil, refuse(codeMerged, "Make a new branch for the fix. If the base has it already, ask the operator to run `docent feedback resolve`.",
			"What %s changed is in %s already.", branch, s.repo.BaseName())
	} else if err != nil {
		return nil, err
	}
	if golden != nil {
		written, err := s.write(ctx, toBranch{Branch: branch}, golden.plan)
		if err != nil {
			return nil, err
		}
		reply.branchCommit, reply.GoldenQuery = written.branchCommit, golden.reply(written)
	}
	return reply, nil
}

func (s *Server) tracker() remedy.Tracker {
	return remedy.Tracker{Store: s.store, Repo: s.repo}
}

// refreshFeedback brings the reports' progress up to date, and returns a note on what it could not.
func (s *Server) refreshFeedback(ctx context.Context) string {
	if s.store == nil {
		return ""
	}
	if err := s.tracker().Refresh(ctx, true); err != nil {
		return "The status of reports may be behind (" + shortLine(err.Error()) + ")."
	}
	return ""
}

// followFeedback notes where a branch stands, since it may be merged and deleted before the next
// refresh. A failing store must not fail an edit.
func (s *Server) followFeedback(ctx context.Context, branch string, final bool) {
	if s.store == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, followLimit)
	defer cancel()
	if err := s.tracker().Follow(ctx, branch, final); err != nil {
		s.options.Logger.Warn("cannot follow the branch's feedback", "branch", loggedBranch(branch), "error", err)
	}
}
