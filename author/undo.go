package author

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/source"
)

const codeCannotUndo mcpserver.Code = "cannot_undo"

var undoTool = mcpserver.Tool{
	Name: "authoring_undo", Title: "Undo the last commit", Effect: mcpserver.Replaces,
	Description: "Add a commit that reverts a branch's last one. To go further back, call again with the reply's previous as commit. A merge cannot be undone.",
}

type undoArgs struct {
	Branch string `json:"branch" required:"true" max:"255" help:"An authoring branch."`
	Commit string `json:"commit" max:"64" help:"The commit to undo, from the reply that made it. It guards against undoing someone else's."`
}

type undoReply struct {
	written
	Undid string `json:"undid"`
	// Previous is the commit that a further undo would take back.
	Previous string `json:"previous,omitempty"`
	Note     string `json:"note,omitempty"`
}

var commitPrefix = regexp.MustCompile(`^([0-9a-f]{7,40})?$`)

func (s *Server) undo(ctx context.Context, args *undoArgs) (reply *undoReply, err error) {
	branch, named := strings.TrimSpace(args.Branch), strings.ToLower(strings.TrimSpace(args.Commit))
	if !commitPrefix.MatchString(named) {
		return nil, mcpserver.Invalid("Pass the commit that a write or authoring_status gave.", "commit must be 7 to 40 hexadecimal digits, not %q.", args.Commit)
	}
	err = s.advance(ctx, branch, func(tip string) error {
		h, err := s.historyOf(branchCommit{branch, tip})
		if err != nil {
			return err
		}
		target, err := h.choose(named)
		if err != nil {
			return err
		}
		// If another writer comes first, the next attempt must not take their commit for the last.
		named = target.Commit
		if h.undone[named] {
			reply = &undoReply{written: *writtenOf(plan{}), Undid: named, Previous: h.standing(0).Commit,
				Note: "That commit is undone already. To go further back, pass previous as commit; to redo it, pass the commit that undid it."}
			reply.branchCommit, reply.Unchanged = h.branchCommit, true
			return nil
		}
		done, err := s.revert(ctx, h.branchCommit, target)
		if err != nil {
			return err
		}
		reply = &undoReply{written: *done, Undid: named}
		if target == h.standing(0) {
			reply.Previous = h.standing(1).Commit
		}
		return nil
	})
	return reply, err
}

// A history is a branch's own commits, read as edits and undos of them.
type history struct {
	branchCommit
	log    []gitops.LogEntry // newest first
	stands []gitops.LogEntry // oldest first, without the undone ones and their undos
	undoes map[string]string
	undone map[string]bool
}

// reverts is the line that `git revert` writes too.
var reverts = regexp.MustCompile(`(?m)^This reverts commit ([0-9a-f]{40})\.$`)

func (s *Server) historyOf(branch branchCommit) (*history, error) {
	base, err := s.repo.Base()
	if err != nil {
		return nil, err
	}
	h := &history{branchCommit: branch, undoes: map[string]string{}, undone: map[string]bool{}}
	if h.log, err = s.repo.Log(base, branch.Commit); err != nil {
		return nil, err
	}
	parents := map[string]string{}
	for _, entry := range slices.Backward(h.log) {
		parents[entry.Commit] = entry.Parent
		// A message can say anything, so the files must agree.
		if match := reverts.FindStringSubmatch(entry.Message); match != nil && parents[match[1]] != "" {
			same, err := s.repo.SameFiles(entry.Commit, parents[match[1]])
			if err != nil {
				return nil, err
			}
			if target := match[1]; same {
				h.undoes[entry.Commit], h.undone[target] = target, true
				delete(h.undone, h.undoes[target]) // undoing an undo brings its commit back
				if h.standing(0).Commit == target {
					h.stands = h.stands[:len(h.stands)-1]
					continue
				}
			}
		}
		h.stands = append(h.stands, entry)
	}
	return h, nil
}

// standing returns the commit that is n before the last one still in effect, or the zero entry.
func (h *history) standing(n int) gitops.LogEntry {
	if n >= len(h.stands) {
		return gitops.LogEntry{}
	}
	return h.stands[len(h.stands)-1-n]
}

// choose returns the commit that a call means. With no name, a call after an undo is a repeat of that.
func (h *history) choose(named string) (gitops.LogEntry, error) {
	if len(h.log) == 0 {
		return gitops.LogEntry{}, refuse(codeCannotUndo, "To change what the base has, edit the pages.", "%s has no commit of its own to undo.", h.Branch)
	}
	if named == "" {
		named = h.undoes[h.Commit]
	}
	i := slices.IndexFunc(h.log, func(entry gitops.LogEntry) bool { return strings.HasPrefix(entry.Commit, named) })
	if i < 0 || i > 0 && h.log[i] != h.standing(0) && !h.undone[h.log[i].Commit] {
		return gitops.LogEntry{}, refuse(codeCannotUndo, "See the commits with authoring_status. Undo the later ones first, or edit the text back.",
			"%s is not the last commit on %s; that is %s, %q. Nothing was changed.", named, h.Branch, h.Commit, subjectOf(h.log[0]))
	}
	if h.log[i].Merge || h.log[i].Parent == "" {
		return gitops.LogEntry{}, refuse(codeCannotUndo, "Edit the text back, or start a new branch.",
			"%s is a merge, or has no parent. To revert it would make the pull request take back other people's work.", h.log[i].Commit)
	}
	return h.log[i], nil
}

// revert gives the branch the files of a commit's parent, under the guards of any write.
func (s *Server) revert(ctx context.Context, branch branchCommit, target gitops.LogEntry) (*written, error) {
	w, err := s.workspaceAt(branch.Branch, branch.Commit)
	if err != nil {
		return nil, err
	}
	changed, err := s.repo.Changed(w.commit, target.Parent)
	if err != nil {
		return nil, err
	}
	p := plan{modesFrom: target.Parent}
	for _, f := range changed {
		if name := w.outside(f); name != "" {
			return nil, refuse(codeForbiddenPath, "Ask the operator to run git revert.", "The commit changed %s, which is outside the docs.", name)
		}
		change := source.Change{Path: f.Path, Remove: f.Status == gitops.Deleted, MovedFrom: f.From}
		if !change.Remove {
			if change.Data, err = s.repo.Read(target.Parent, f.Path); err != nil {
				return nil, err
			}
		}
		if p.changes = append(p.changes, change); f.From != "" {
			p.changes = append(p.changes, source.Change{Path: f.From, Remove: true})
		}
	}
	done, err := w.commitPlan(ctx, p, fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.", subjectOf(target), target.Commit))
	if err == nil && done.Unchanged {
		return nil, refuse(codeCannotUndo, "Edit the text back, or ask the operator to run git revert.", "%s changed no file's text, so there is nothing to undo.", target.Commit)
	}
	return done, err
}
