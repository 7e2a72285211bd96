package author

import (
	"context"
	"strings"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/forge"
	"github.com/docent-mcp/docent/internal/mcpserver"
)

var publishTool = mcpserver.Tool{
	Name: "authoring_publish_draft_pr", Title: "Open a draft pull request", Effect: mcpserver.Publishes,
	Description: "Push a branch and open a draft pull request for it, once the user agrees. The changed pages, the doctor's result and the commit are added to the body. " +
		"After a failure or further edits, call it again: it updates the same pull request.",
}

type publishArgs struct {
	Branch       string `json:"branch" required:"true" max:"255" help:"An authoring branch."`
	Confirm      bool   `json:"confirm" required:"true" help:"Must be true: the user has agreed to publish."`
	Title        string `json:"title" required:"true" max:"200"`
	Body         string `json:"body" max:"25000" help:"What changes and why, in Markdown. Mentions, closing keywords and slash commands have no effect. If left out, the last one stays."`
	AcceptErrors bool   `json:"acceptErrors" help:"Publish in spite of new doctor errors, which the pull request then lists."`
}

type publishReply struct {
	branchCommit
	URL    string `json:"url"`
	Number int    `json:"number"`
	// Draft is false only if a person marked the request ready.
	Draft          bool   `json:"draft"`
	Created        bool   `json:"created"`
	Base           string `json:"base"`
	ChangedFiles   int    `json:"changedFiles"`
	AcceptedErrors int    `json:"acceptedErrors"`
}

// A proposal is one commit of a branch, checked for publishing.
type proposal struct {
	*workspace
	changed []gitops.ChangedFile
	// errors and warnings are those that the branch introduced.
	errors, warnings []doctor.Finding
	// reports are the feedback that it answers.
	reports []feedback.Report
}

func (s *Server) publish(ctx context.Context, args *publishArgs) (*publishReply, error) {
	if !args.Confirm {
		return nil, mcpserver.Invalid("Show the user authoring_diff and, once they agree, call again with confirm: true.", "Nothing is published unless confirm is true.")
	}
	// From here on only this commit counts, however the branch moves.
	branch := strings.TrimSpace(args.Branch)
	commit, err := s.tip(branch)
	if err != nil {
		return nil, err
	}
	// What the agent can mend is said before what the operator must.
	var credential gitops.Credential
	target, unreachable := s.locate(ctx)
	if unreachable == nil {
		credential = gitops.Credential(target.Credential)
	}
	unfetched := s.repo.FetchWith(ctx, credential)
	p, err := s.propose(ctx, branch, commit)
	switch {
	case err != nil:
		return nil, err
	case len(p.errors) > 0 && !args.AcceptErrors:
		return nil, p.refuseErrors()
	case unreachable != nil:
		return nil, unreachable
	}
	if err := s.checkBaseIsPublic(unfetched); err != nil {
		return nil, err
	}
	if p.reports, err = s.answered(ctx, branch); err != nil {
		return nil, err
	}
	draft := forge.Draft{Base: s.repo.BaseName(), Branch: branch, Commit: commit, Title: args.Title, Summary: args.Body, Sections: p.sections()}
	result, err := target.Publish(ctx, draft, func() error { return s.repo.Push(ctx, branch, commit, credential) })
	if err != nil {
		return nil, err
	}
	return &publishReply{p.at(), result.URL, result.Number, result.Draft, result.Created, draft.Base, len(p.changed), len(p.errors)}, nil
}

func (s *Server) locate(ctx context.Context) (*forge.Target, error) {
	remotes, err := s.repo.Remotes(ctx)
	if err != nil {
		return nil, err
	}
	return s.forge.Locate(ctx, forge.RemoteURL(remotes.Base.Written, remotes.Base.URL), forge.RemoteURL(remotes.Push.Written, remotes.Push.URL))
}

// checkBaseIsPublic refuses a base that is only known locally: its commits would be pushed unchecked.
func (s *Server) checkBaseIsPublic(unfetched error) error {
	name, _, err := s.repo.BaseRef()
	if err != nil || name != s.repo.BaseName() {
		return err
	}
	return refuse("no_base", "Ask the operator to push or fetch the base, then call again.", "The remote's %s has never been fetched (%v).", name, unfetched)
}
