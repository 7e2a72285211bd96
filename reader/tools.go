package reader

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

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

// An offeredTool is a tool that a snapshot may or may not give something to do.
type offeredTool struct {
	name   string
	wanted bool
	add    func(*Server) *mcp.Tool
}

func (o offer) tools() []offeredTool {
	return []offeredTool{
		offered(true, searchDocsTool, view.searchDocs),
		offered(true, searchSectionsTool, view.searchSections),
		offered(true, getContextTool, view.getContext),
		offered(true, readPageTool, view.readPage),
		offered(true, getSectionsTool, view.getSections),
		offered(true, listDocsTool, view.listDocs),
		offered(true, getNavigationTool, view.getNavigation),
		offered(o.code, getCodeExamplesTool, view.getCodeExamples),
		offered(o.versions, getChangesTool, view.getChanges),
		offered(o.projects, listProjectsTool, view.listProjects),
	}
}

func offered[Args scoped, Reply stampable](wanted bool, tool mcpserver.Tool, handle func(view, Args) (Reply, error)) offeredTool {
	return offeredTool{tool.Name, wanted, func(s *Server) *mcp.Tool {
		return addTool(s, tool, func(_ context.Context, v view, args Args) (Reply, error) { return handle(v, args) })
	}}
}

// ToolNames are the tools that a server of the snapshot lists.
func ToolNames(snap *snapshot.Snapshot) (names []string) {
	for _, tool := range offerOf(snap).tools() {
		if tool.wanted {
			names = append(names, tool.name)
		}
	}
	return names
}

// offerTools registers the tools that a snapshot gives something to do.
func (s *Server) offerTools(snap *snapshot.Snapshot) {
	next := offerOf(snap)
	if s.offered != nil && *s.offered == next {
		return
	}
	s.offered = &next
	var listed []*mcp.Tool
	for _, tool := range next.tools() {
		if tool.wanted {
			listed = append(listed, tool.add(s))
		} else {
			s.mcp.RemoveTools(tool.name)
		}
	}
	if s.inbox != nil {
		listed = append(listed, s.addSubmitFeedback())
	}
	s.tools.Store(&listed)
}

// addTool holds the rules that the public tools share: a call sees one
// snapshot, its pins are checked, and its reply says where it comes from.
func addTool[Args scoped, Reply stampable](s *Server, tool mcpserver.Tool, handle func(context.Context, view, Args) (Reply, error)) *mcp.Tool {
	if s.offered.requireVersion && (*new(Args)).scope().pinnable {
		tool.Require = []string{"version"}
	}
	if !s.offered.projects {
		tool.Omit = append(tool.Omit, "project")
	}
	if !s.offered.locales {
		tool.Omit = append(tool.Omit, "locale")
	}
	return mcpserver.Add(s.mcp, tool, func(ctx context.Context, args *Args) (reply Reply, err error) {
		v, err := s.view().selected((*args).scope())
		if err != nil {
			return reply, err
		}
		if reply, err = handle(ctx, v, *args); err == nil && reply.uncited() {
			reply.cite(v, v.editions[0])
		}
		return reply, err
	})
}
