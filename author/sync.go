package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/forge"
	"github.com/docent-mcp/docent/internal/mcpserver"
)

const codeConflict mcpserver.Code = "merge_conflict"

var syncBranchTool = mcpserver.Tool{
	Name: "authoring_sync_branch", Title: "Bring in the base", Effect: mcpserver.Adds,
	Description: "Fetch the base and merge it into a branch. If both changed the same lines, the files are named and nothing changes.",
}

type syncBranchArgs struct {
	Branch string `json:"branch" required:"true" max:"255" help:"An authoring branch."`
}

type syncBranchReply struct {
	baseReply
	// These are the files that came in, whose hashes are new.
	changedFiles
}

func (s *Server) syncBranch(ctx context.Context, args *syncBranchArgs) (*syncBranchReply, error) {
	reply := &syncBranchReply{}
	reply.Branch = strings.TrimSpace(args.Branch)
	_, err := s.tip(reply.Branch)
	if err == nil {
		reply.Base, reply.Note, err = s.latestBase(ctx)
	}
	if err != nil {
		return nil, err
	}
	var before string
	err = s.advance(ctx, reply.Branch, func(tip string) (err error) {
		before = tip
		edit := gitops.Edit{Branch: reply.Branch, Parent: tip, Author: authorOf(ctx), Message: forge.DefuseMessage(fmt.Sprintf("Merge %s into %s", reply.Base.Name, reply.Branch))}
		reply.Commit, err = s.repo.Merge(ctx, edit, reply.Base.Commit)
		return err
	})
	if conflict, ok := errors.AsType[*gitops.ConflictError](err); ok {
		return nil, conflictFailure(reply.baseReply, conflict.Paths)
	} else if err != nil {
		return nil, err
	}
	changed, err := s.repo.Changed(before, reply.Commit)
	reply.Unchanged, reply.changedFiles = reply.Commit == before, listChanged(changed, maxWrittenFiles)
	return reply, err
}

func conflictFailure(m baseReply, paths []string) error {
	paths, left := firstOf(paths, maxWrittenFiles)
	if left > 0 {
		paths = append(paths, fmt.Sprintf("%d more", left))
	}
	return refuse(codeConflict,
		"Read each file without branch to see the base's text. Where both changed the same lines, give the branch the base's text, sync again, "+
			"and then make your change anew. Or start a new branch.",
		"%s and %s have changes that conflict, in %s. Nothing was changed.", m.Branch, m.Base.Ref, cmp.Or(strings.Join(paths, ", "), "the names of their folders"))
}
