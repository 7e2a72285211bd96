package author

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

var statusTool = mcpserver.Tool{
	Name: "authoring_status", Title: "List branches and changes",
	Description: "See the base, the authoring branches and whether publishing is enabled. With a branch, see its commits and the files that it changes.",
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
	branchCommit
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
		status, err := s.statusOf(branchCommit{name, tip}, base.Commit, detail{commits: 10, files: 80, skippedFiles: args.Offset})
		if reply.Branches = append(reply.Branches, status); status.FilesOmitted > 0 {
			reply.NextOffset = new(args.Offset + len(status.Files))
		}
		return reply, err
	}
	all := slices.DeleteFunc(s.repo.Branches(s.options.BranchPrefix), func(b gitops.Branch) bool { return s.checkBranch(b.Name) != nil })
	branches, next := pageOf(all, args.Offset, maxBranches)
	reply.NextOffset = next
	for _, b := range branches {
		status, err := s.statusOf(branchCommit{b.Name, b.Commit}, base.Commit, detail{commits: 1, files: 3})
		if refusal, ok := errors.AsType[*gitops.Refusal](err); ok {
			status.Problem = refusal.Message
		} else if err != nil {
			return nil, err
		}
		reply.Branches = append(reply.Branches, status)
	}
	return reply, nil
}

func (s *Server) statusOf(branch branchCommit, base string, want detail) (branchStatus, error) {
	status := branchStatus{branchCommit: branch, Commits: []commitSummary{}, changedFiles: listChanged(nil, 0)}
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
