package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

var createBranchTool = mcpserver.Tool{
	Name: "authoring_create_branch", Title: "Start a branch", Effect: mcpserver.Adds,
	Description: "Make a branch to edit on, from the latest commit of the base. Use one for each pull request. A branch that exists is left as it is.",
}

var statusTool = mcpserver.Tool{
	Name: "authoring_status", Title: "List branches and changes",
	Description: "See the base, the authoring branches and whether publishing is enabled. With a branch, see its commits and the files that it changes.",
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

// A moved is the reply of a tool that takes a branch to the base.
type moved struct {
	at
	Unchanged bool       `json:"unchanged,omitempty"`
	Base      baseCommit `json:"base"`
	Note      string     `json:"note,omitempty"`
}

func (s *Server) createBranch(ctx context.Context, args *createBranchArgs) (*moved, error) {
	reply := &moved{at: at{Branch: strings.TrimSpace(args.Branch)}}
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

type statusArgs struct {
	Branch string `json:"branch" max:"255" help:"An authoring branch; all of them, in brief, if left out."`
	Offset int    `json:"offset" help:"Into the branch's files or, with no branch, into the branches."`
}

type statusReply struct {
	Base           baseCommit     `json:"base"`
	BranchPrefix   string         `json:"branchPrefix"`
	PublishEnabled bool           `json:"publishEnabled"`
	Branches       []branchStatus `json:"branches"`
	NextOffset     *int           `json:"nextOffset"`
}

type branchStatus struct {
	at
	// Behind is set if the base has commits that the branch has not.
	Behind bool `json:"behind"`
	// Commits are the branch's own, newest first.
	Commits        []commitSummary `json:"commits"`
	CommitsOmitted int             `json:"commitsOmitted,omitempty"`
	changedFiles
	// Problem says why the branch cannot be compared with the base.
	Problem string `json:"problem,omitempty"`
}

type commitSummary struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
}

type changedFiles struct {
	Files        []changedFile `json:"files"`
	FilesOmitted int           `json:"filesOmitted,omitempty"`
}

type changedFile struct {
	Path   string `json:"path"`
	Status string `json:"status"`
	From   string `json:"from,omitempty"`
}

func listChanged(changed []gitops.ChangedFile, most int) changedFiles {
	list := changedFiles{Files: []changedFile{}}
	changed, list.FilesOmitted = firstOf(changed, most)
	for _, f := range changed {
		list.Files = append(list.Files, changedFile{f.Path, f.Status, f.From})
	}
	return list
}

func subjectOf(entry gitops.LogEntry) string {
	subject, _, _ := strings.Cut(entry.Message, "\n")
	return text.Shorten(text.Printable(subject), 100)
}

// A detail says how much of a branch a status has.
type detail struct{ commits, files, skippedFiles int }

func (s *Server) status(_ context.Context, args *statusArgs) (*statusReply, error) {
	const maxBranches = 15
	base, err := s.base()
	if err != nil {
		return nil, err
	}
	reply := &statusReply{Base: base, BranchPrefix: s.options.BranchPrefix, PublishEnabled: s.options.AllowPublish, Branches: []branchStatus{}}
	if name := strings.TrimSpace(args.Branch); name != "" && name != base.Name {
		tip, err := s.tip(name)
		if err != nil {
			return nil, err
		}
		status, err := s.statusOf(at{name, tip}, base.Commit, detail{commits: 10, files: 80, skippedFiles: args.Offset})
		if reply.Branches = append(reply.Branches, status); status.FilesOmitted > 0 {
			reply.NextOffset = new(args.Offset + len(status.Files))
		}
		return reply, err
	}
	all := slices.DeleteFunc(s.repo.Branches(s.options.BranchPrefix), func(b gitops.Branch) bool { return s.checkBranch(b.Name) != nil })
	branches, left := firstOf(all[min(args.Offset, len(all)):], maxBranches)
	if left > 0 {
		reply.NextOffset = new(len(all) - left)
	}
	for _, b := range branches {
		status, err := s.statusOf(at{b.Name, b.Commit}, base.Commit, detail{commits: 1, files: 3})
		if refusal, ok := errors.AsType[*gitops.Refusal](err); ok {
			status.Problem = refusal.Message
		} else if err != nil {
			return nil, err
		}
		reply.Branches = append(reply.Branches, status)
	}
	return reply, nil
}

func (s *Server) statusOf(branch at, base string, want detail) (branchStatus, error) {
	status := branchStatus{at: branch, Commits: []commitSummary{}, changedFiles: listChanged(nil, 0)}
	start, err := s.repo.MergeBase(base, branch.Commit)
	if err != nil {
		return status, err
	}
	log, err := s.repo.Log(base, branch.Commit)
	if err != nil {
		return status, err
	}
	log, status.CommitsOmitted = firstOf(log, want.commits)
	for _, entry := range log {
		status.Commits = append(status.Commits, commitSummary{entry.Commit, subjectOf(entry)})
	}
	changed, err := s.repo.Changed(start, branch.Commit)
	status.Behind, status.changedFiles = start != base, listChanged(changed[min(want.skippedFiles, len(changed)):], want.files)
	return status, err
}
