package reader

import (
	"context"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// An offer is what decides which tools are listed, and with which arguments.
type offer struct {
	code           bool
	requireVersion bool
}

// offerTools registers the tools that a snapshot gives something to do.
func (s *Server) offerTools(snap *snapshot.Snapshot) {
	next := offer{code: snap.Edition.HasCode, requireVersion: snap.Site.Config.RequireVersion}
	if s.offered != nil && *s.offered == next {
		return
	}
	s.offered = &next
	addTool(s, true, searchDocsTool, view.searchDocs)
	addTool(s, true, searchSectionsTool, view.searchSections)
	addTool(s, true, getContextTool, view.getContext)
	addTool(s, true, readPageTool, view.readPage)
	addTool(s, true, getSectionsTool, view.getSections)
	addTool(s, true, listDocsTool, view.listDocs)
	addTool(s, true, getNavigationTool, view.getNavigation)
	addTool(s, next.code, getCodeExamplesTool, view.getCodeExamples)
}

// addTool holds the rules that the public tools share: a call sees one
// snapshot, its pins are checked, and its reply says where it comes from.
func addTool[Args scoped, Reply stampable](s *Server, wanted bool, tool mcpserver.Tool, handle func(view, Args) (Reply, error)) {
	if !wanted {
		s.mcp.RemoveTools(tool.Name)
		return
	}
	if s.offered.requireVersion {
		tool.Require = []string{"version"}
	}
	mcpserver.AddReadOnly(s.mcp, tool, func(_ context.Context, args *Args) (reply Reply, err error) {
		snap, wanted := s.live.Current(), (*args).scope()
		if snap.Site.Config.RequireVersion && wanted.Version == "" {
			return reply, versionRequired(snap)
		}
		v, err := selectView(snap, wanted)
		if err != nil {
			return reply, err
		}
		if reply, err = handle(v, *args); err == nil {
			reply.stamp(v.provenance())
		}
		return reply, err
	})
}
