package reader

import (
	"context"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// An offer is what decides which tools are listed, and with which arguments.
type offer struct {
	code, requireVersion bool
	// There is more than one of these:
	projects, versions, locales bool
}

func offerOf(snap *snapshot.Snapshot) offer {
	o := offer{requireVersion: snap.RequireVersion, projects: len(snap.Projects) > 1}
	for _, e := range snap.Editions {
		o.code = o.code || e.HasCode
		o.versions = o.versions || e.Version != e.Project.Editions[0].Version
		o.locales = o.locales || e.Locale.Name != snap.Editions[0].Locale.Name
	}
	return o
}

// offerTools registers the tools that a snapshot gives something to do.
func (s *Server) offerTools(snap *snapshot.Snapshot) {
	next := offerOf(snap)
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
	addTool(s, next.versions, getChangesTool, view.getChanges)
	addTool(s, next.projects, listProjectsTool, view.listProjects)
}

// addTool holds the rules that the public tools share: a call sees one
// snapshot, its pins are checked, and its reply says where it comes from.
func addTool[Args scoped, Reply stampable](s *Server, wanted bool, tool mcpserver.Tool, handle func(view, Args) (Reply, error)) {
	if !wanted {
		s.mcp.RemoveTools(tool.Name)
		return
	}
	if s.offered.requireVersion && (*new(Args)).scope().pinnable {
		tool.Require = []string{"version"}
	}
	if !s.offered.projects {
		tool.Omit = append(tool.Omit, "project")
	}
	if !s.offered.locales {
		tool.Omit = append(tool.Omit, "locale")
	}
	mcpserver.AddReadOnly(s.mcp, tool, func(_ context.Context, args *Args) (reply Reply, err error) {
		v, err := selectView(s.live.Current(), (*args).scope())
		if err != nil {
			return reply, err
		}
		if reply, err = handle(v, *args); err == nil && reply.uncited() {
			reply.cite(v, v.editions[0])
		}
		return reply, err
	})
}
