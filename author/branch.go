package author

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

var createBranchTool = mcpserver.Tool{
	Name: "authoring_create_branch", Title: "Start a branch", Effect: mcpserver.Adds,
	Description: "Make a branch to edit on, from the latest commit of the base. Use one for each pull request. A branch that exists is left as it is.",
}

// A baseCommit says where the base stands.
type baseCommit struct {
	Name string `json:"name"`
	// Ref is what was read, such as origin/main.
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

func (s *Server) base() (baseCommit, error) {
	ref, commit, err := s.repo.BaseRef()
	return baseCommit{s.repo.BaseName(), ref, commit}, err
}

// latestBase fetches the base. If it cannot, the note says what stands in for it.
func (s *Server) latestBase(ctx context.Context) (base baseCommit, note string, err error) {
	failure := s.repo.Fetch(ctx)
	switch base, err = s.base(); {
	case failure == nil || err != nil:
		return base, "", err
	case base.Ref == base.Name:
		note = "it was never fetched, so this uses the local %s, which may have commits that are not pushed."
	default:
		note = "this uses %s as it was last fetched."
	}
	return base, fmt.Sprintf("The base could not be fetched (%v); ", failure) + fmt.Sprintf(note, base.Ref), ctx.Err()
}

type createBranchArgs struct {
	Branch string `json:"branch" required:"true" max:"255" help:"A new name that starts with the server's branch prefix."`
}

// A baseReply is the reply of a tool that takes a branch to the base.
type baseReply struct {
	branchCommit
	Unchanged bool       `json:"unchanged,omitempty"`
	Base      baseCommit `json:"base"`
	Note      string     `json:"note,omitempty"`
}

func (s *Server) createBranch(ctx context.Context, args *createBranchArgs) (*baseReply, error) {
	reply := &baseReply{branchCommit: branchCommit{Branch: strings.TrimSpace(args.Branch)}}
	if err := s.checkBranch(reply.Branch); err != nil {
		return nil, err
	}
	_, err := s.repo.Tip(reply.Branch)
	if errors.Is(err, gitops.ErrNoBranch) {
		if reply.Base, reply.Note, err = s.latestBase(ctx); err != nil {
			return nil, err
		}
		s.followFeedback(ctx, reply.Branch, true) // an earlier branch of this name does not pass its reports on
		if reply.Commit, err = reply.Base.Commit, s.repo.Create(ctx, reply.Branch, reply.Base.Commit); err == nil {
			return reply, nil
		}
	}
	if err != nil && !errors.Is(err, gitops.ErrMoved) {
		return nil, err
	}
	if reply.Commit, err = s.tip(reply.Branch); err != nil {
		return nil, err
	}
	if reply.Base, err = s.base(); err != nil {
		return nil, err
	}
	own, err := s.repo.Log(reply.Base.Commit, reply.Commit)
	reply.Unchanged, reply.Note = true, "The branch exists already, with "+text.Count(len(own), "commit")+" of its own."
	if reply.Commit != reply.Base.Commit {
		reply.Note += " See it with authoring_status, or choose another name to start afresh."
	}
	return reply, err
}
