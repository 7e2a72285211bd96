package author

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/source"
)

var diffTool = mcpserver.Tool{
	Name: "authoring_diff", Title: "Show a branch's changes",
	Description: "See all that a branch changes against the base, new files too, as a unified diff. Pass nextOffset as offset to go on.",
}

type diffArgs struct {
	Branch string `json:"branch" required:"true" max:"255" help:"An authoring branch."`
	Path   string `json:"path" max:"1024" help:"Only this file or folder, from the repository's root."`
	window
}

type diffReply struct {
	branchCommit
	// Since is the newest commit of the base that the branch has.
	Since string `json:"since"`
	changedFiles
	Diff string `json:"diff"`
	part
}

func (s *Server) diff(_ context.Context, args *diffArgs) (*diffReply, error) {
	w, err := s.workspace(args.Branch)
	if err != nil {
		return nil, err
	}
	reply := &diffReply{branchCommit: w.at()}
	if reply.Since, err = s.forkPoint(w.commit); err != nil {
		return nil, err
	}
	changed, err := s.repo.Changed(reply.Since, w.commit)
	if err == nil && strings.TrimSpace(args.Path) != "" {
		changed, err = w.changesBelow(args.Path, changed)
	}
	if err != nil {
		return nil, err
	}
	var whole strings.Builder
	for _, f := range changed {
		// The operator may have committed anything to the branch.
		patch := fmt.Sprintf("%q is %s, and not shown: it is no documentation file.\n", f.Path, f.Status)
		if w.outside(f) == "" {
			if patch, err = s.repo.Patch(f); err != nil {
				return nil, err
			}
		}
		whole.WriteString(patch)
	}
	if reply.changedFiles = listChanged(nil, 0); args.Offset == 0 {
		reply.changedFiles = listChanged(changed, maxWrittenFiles)
	}
	reply.Diff, reply.part, err = args.of(whole.String())
	return reply, err
}

// changesBelow keeps the changes to a file or folder. A name that is neither is a mistake, not an empty diff.
func (w *workspace) changesBelow(written string, changed []gitops.ChangedFile) ([]gitops.ChangedFile, error) {
	name := cleanPath(written)
	changed = slices.DeleteFunc(changed, func(f gitops.ChangedFile) bool {
		return !source.Within(f.Path, name) && (f.From == "" || !source.Within(f.From, name))
	})
	if len(changed) == 0 && !w.isSetting(name) && !slices.ContainsFunc(w.files(), func(file string) bool { return source.Within(file, name) }) {
		return nil, w.noSuchFile(name)
	}
	return changed, nil
}

// outside returns the path of a change that is not among the docs and their configuration, if it has one.
func (w *workspace) outside(f gitops.ChangedFile) string {
	for _, name := range pathsOf(f) {
		if f.Irregular || !w.mayChange(name) {
			return name
		}
	}
	return ""
}

func (r *diffReply) Markdown() string {
	out := r.header() + "since: " + r.Since + "\n"
	if r.Characters == 0 {
		return out + "\nNo changes."
	}
	for _, f := range r.Files {
		out += f.Status + ": " + strings.TrimPrefix(f.From+" -> ", " -> ") + f.Path + "\n"
	}
	if r.FilesOmitted > 0 {
		out += fmt.Sprintf("filesOmitted: %d\n", r.FilesOmitted)
	}
	return out + "\n" + markdown.Fenced("diff", r.Diff) + r.footer()
}
