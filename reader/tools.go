package reader

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// A publicTool is a tool that a snapshot may or may not give something to do.
type publicTool struct {
	name   string
	wanted func(*snapshot.Snapshot) bool
	add    func(*Server) *mcp.Tool
}

func publicTools() []publicTool {
	return []publicTool{
		offered(always, searchDocsTool, view.searchDocs),
		offered(always, searchSectionsTool, view.searchSections),
		offered(always, getContextTool, view.getContext),
		offered(always, readPageTool, view.readPage),
		offered(always, getSectionsTool, view.getSections),
		offered(always, listDocsTool, view.listDocs),
		offered(always, getNavigationTool, view.getNavigation),
		offeredWithContext(always, queryDocsFilesystemTool, view.queryFilesystem),
		offered(anyEdition(func(e *snapshot.Edition) bool { return e.HasCode }), getCodeExamplesTool, view.getCodeExamples),
		offered(anyEdition((*snapshot.Edition).HasSymbols), getSymbolTool, view.getSymbol),
		offered(anyEdition((*snapshot.Edition).HasDiagnostics), getDiagnosticTool, view.getDiagnostic),
		offered(anyEdition(hasExamples), getExampleTool, view.getExample),
		offered(anyEdition(func(e *snapshot.Edition) bool { return e.Version != e.Project.Editions[0].Version }), getChangesTool, view.getChanges),
		offered(anyEdition(hasSpecs), getOpenAPISpecTool, view.getOpenAPISpec),
		offered(hasProjects, listProjectsTool, view.listProjects),
		offered(wantsConnector, searchTool, view.search),
		offered(wantsConnector, fetchTool, view.fetch),
	}
}

func always(*snapshot.Snapshot) bool { return true }

func hasProjects(snap *snapshot.Snapshot) bool { return len(snap.Projects) > 1 }

// asksForConnector takes either name for both, since neither is of use alone.
func asksForConnector(about snapshot.About) bool {
	return about.Tools[searchTool.Name] || about.Tools[fetchTool.Name]
}

func wantsConnector(snap *snapshot.Snapshot) bool { return asksForConnector(snap.About) }

func anyEdition(has func(*snapshot.Edition) bool) func(*snapshot.Snapshot) bool {
	return func(snap *snapshot.Snapshot) bool { return slices.ContainsFunc(snap.Editions, has) }
}

func offered[Args scoped, Reply stampable](wanted func(*snapshot.Snapshot) bool, tool mcpserver.Tool, handle func(view, Args) (Reply, error)) publicTool {
	return offeredWithContext(wanted, tool, func(v view, _ context.Context, args Args) (Reply, error) { return handle(v, args) })
}

// offeredWithContext is for a tool that may take long enough to be cancelled.
func offeredWithContext[Args scoped, Reply stampable](wanted func(*snapshot.Snapshot) bool, tool mcpserver.Tool, handle func(view, context.Context, Args) (Reply, error)) publicTool {
	return publicTool{tool.Name, wanted, func(s *Server) *mcp.Tool {
		return addTool(s, tool, func(ctx context.Context, v view, args Args) (Reply, error) { return handle(v, ctx, args) })
	}}
}

// ToolNames are the tools that a server of the snapshot lists, besides the one for feedback. It is for Docent's own checks.
func ToolNames(snap *snapshot.Snapshot) (names []string) {
	for _, tool := range publicTools() {
		if !snap.Tools.Off(tool.name) && tool.wanted(snap) {
			names = append(names, tool.name)
		}
	}
	return names
}

// An offer is what decides which tools are listed, and with which arguments.
type offer struct {
	names          []string
	unlisted       []string // callable all the same
	requireVersion bool
	switches       config.Tools
	// There is more than one of these:
	projects, locales bool
}

// offerTools registers the tools that a snapshot gives something to do.
func (s *Server) offerTools(snap *snapshot.Snapshot) {
	next := &offer{names: ToolNames(snap), projects: hasProjects(snap)}
	next.locales = slices.ContainsFunc(snap.Editions, func(e *snapshot.Edition) bool { return e.Locale.Name != snap.Editions[0].Locale.Name })
	s.offering.Lock()
	defer s.offering.Unlock()
	s.promised = slices.DeleteFunc(s.promised, snap.Tools.Off)
	s.register(next, snap.About)
}

// register needs the lock offering.
func (s *Server) register(next *offer, about snapshot.About) {
	next.requireVersion, next.switches = about.RequireVersion, about.Tools
	next.unlisted = slices.DeleteFunc(slices.Clone(s.promised), func(name string) bool { return slices.Contains(next.names, name) })
	if s.inbox != nil && !about.Tools.Off(submitFeedbackTool.Name) {
		next.names = append(next.names, submitFeedbackTool.Name)
	}
	if reflect.DeepEqual(s.offered, next) {
		return
	}
	s.offered = next
	var listed []*mcp.Tool
	for _, tool := range append(publicTools(), publicTool{name: submitFeedbackTool.Name, add: (*Server).addSubmitFeedback}) {
		switch {
		case slices.Contains(next.names, tool.name):
			listed = append(listed, tool.add(s))
		case slices.Contains(next.unlisted, tool.name):
			tool.add(s)
		default:
			s.mcp.RemoveTools(tool.name)
		}
	}
	s.offerSpecResource(slices.Contains(next.names, getOpenAPISpecTool.Name))
	s.tools.Store(&listed)
}

// addTool holds the rules that the public tools share: a call sees one
// snapshot, its pins are checked, and its reply says where it comes from.
func addTool[Args scoped, Reply stampable](s *Server, tool mcpserver.Tool, handle func(context.Context, view, Args) (Reply, error)) *mcp.Tool {
	tool.Description = cmp.Or(withoutToolsOff(tool.Description, s.offered.switches), tool.Title)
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
