package reader

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// listPatience is how long after the start a list of tools waits for the index.
// Clients count that wait against their start-up time-out, which may be 10 s.
const listPatience = 3 * time.Second

// listTools gives the exact list if the docs are indexed in time, and else the tools that they may call for.
func (s *Server) listTools(ctx context.Context, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	patient, cancel := context.WithDeadline(ctx, s.started.Add(listPatience))
	defer cancel()
	if s.live.Current() == nil {
		if _, err := s.live.Wait(patient); errors.Is(err, context.DeadlineExceeded) {
			s.offerEarly()
		} else if err != nil {
			return refuseUnindexed(listToolsMethod)
		}
	}
	s.offering.Lock()
	defer s.offering.Unlock()
	result, err := next(ctx, listToolsMethod, req)
	if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
		list.Tools = slices.DeleteFunc(list.Tools, func(tool *mcp.Tool) bool { return !slices.Contains(s.offered.names, tool.Name) })
	}
	return result, err
}

// offerEarly registers every tool that only the pages could rule out. A client
// keeps its first list, so these stay callable when later lists leave them out.
func (s *Server) offerEarly() {
	s.offering.Lock()
	defer s.offering.Unlock()
	if s.offered != nil {
		return
	}
	about, outlook := s.live.About(), s.live.Outlook()
	expected := map[string]bool{
		getExampleTool.Name: outlook.Examples, listProjectsTool.Name: outlook.Projects,
		searchTool.Name: asksForConnector(about), fetchTool.Name: asksForConnector(about),
	}
	for _, tool := range publicTools() {
		if wanted, known := expected[tool.name]; (wanted || !known) && !about.Tools.Off(tool.name) {
			s.promised = append(s.promised, tool.name)
		}
	}
	s.register(&offer{names: slices.Clone(s.promised), projects: outlook.Projects, locales: outlook.Locales}, about)
}
