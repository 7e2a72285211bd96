package author

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

func (s *Server) addTools() {
	addTool(s, statusTool, s.status)
	addTool(s, createBranchTool, s.createBranch)
	addTool(s, searchTool, s.search)
	addTool(s, readDocTool, s.readDoc)
	addTool(s, editDocsTool, s.editDocs)
	addTool(s, writeDocTool, s.writeDoc)
	addTool(s, moveDocTool, s.moveDoc)
	addTool(s, renameHeadingTool, s.renameHeading)
	addTool(s, deleteDocTool, s.deleteDoc)
	addTool(s, placeDocTool, s.placeDoc)
	addTool(s, previewDocTool, s.previewDoc)
	addTool(s, runDoctorTool, s.runDoctor)
	addTool(s, diffTool, s.diff)
	addTool(s, undoTool, s.undo)
	addTool(s, syncBranchTool, s.syncBranch)
	addTool(s, analyzeFeedbackTool, s.analyzeFeedback)
	if s.store != nil {
		addTool(s, resolveFeedbackTool, s.resolveFeedback)
	}
	if s.options.AllowPublish {
		addTool(s, publishTool, s.publish)
	}
}

// addTool holds the rules that the authoring tools share.
func addTool[Args, Reply any](s *Server, tool mcpserver.Tool, handle func(context.Context, *Args) (Reply, error)) {
	s.tools = append(s.tools, mcpserver.Add(s.mcp, tool, func(ctx context.Context, args *Args) (Reply, error) {
		reply, err := handle(ctx, args)
		return reply, asFailure(err)
	}))
}

// changes reports whether a tool writes or publishes.
func (s *Server) changes(name string) bool {
	return slices.ContainsFunc(s.tools, func(tool *mcp.Tool) bool { return tool.Name == name && !tool.Annotations.ReadOnlyHint })
}

// onBranch is the argument of a tool that reads.
type onBranch struct {
	Branch string `json:"branch" max:"255" help:"An authoring branch; the base if left out."`
}

// toBranch are the arguments of a tool that commits.
type toBranch struct {
	Branch  string `json:"branch" required:"true" max:"255" help:"A branch from authoring_create_branch."`
	Message string `json:"message" max:"2000" help:"The commit's message: what changes, and why."`
}

// A branchCommit says which commit a reply is about.
type branchCommit struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

func (b branchCommit) header() string { return "branch: " + b.Branch + "\ncommit: " + b.Commit + "\n" }
