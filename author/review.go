package author

import (
	"context"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/internal/mcpserver"
)

var runDoctorTool = mcpserver.Tool{
	Name: "authoring_run_doctor", Title: "Check a branch",
	Description: "List the problems that a branch has and its base has not, errors first: broken links and anchors, lost navigation, secrets, golden queries. " +
		"Mend the errors before you publish.",
}

type runDoctorArgs struct {
	onBranch
	Limit  int `json:"limit" default:"30" min:"1" max:"200"`
	Offset int `json:"offset"`
}

type runDoctorReply struct {
	branchCommit
	// OK is set if no new finding is an error.
	OK         bool             `json:"ok"`
	Findings   []doctor.Finding `json:"findings"`
	Total      int              `json:"total"`
	NextOffset *int             `json:"nextOffset"`
}

func (s *Server) runDoctor(ctx context.Context, args *runDoctorArgs) (*runDoctorReply, error) {
	w, err := s.workspace(args.Branch)
	if err != nil {
		return nil, err
	}
	findings, err := w.newFindings(ctx)
	if err != nil {
		return nil, err
	}
	reply := &runDoctorReply{branchCommit: w.at(), OK: len(findings) == 0 || findings[0].Severity != doctor.Error, Total: len(findings)}
	reply.Findings, reply.NextOffset = pageOf(findings, args.Offset, args.Limit)
	return reply, nil
}

// newFindings are those that the branch's own commits brought, errors first.
func (w *workspace) newFindings(ctx context.Context) ([]doctor.Finding, error) {
	start, err := w.forkPoint()
	if err != nil {
		return nil, err
	}
	findings, err := doctor.Introduced(ctx, start.State, w.State)
	return errorsFirst(findings), err
}
