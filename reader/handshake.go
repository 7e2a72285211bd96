package reader

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// steps are left out where a tool that they name is turned off.
const steps = `1. Search: get_context answers a question in one call; search_docs finds pages and search_sections finds sections. Use the docs' own words and exact identifiers, and try other words if the hits are poor.
2. Read: get_sections or read_page before you rely on a snippet. Pass nextOffset or nextCursor back to continue.
3. Cite the url or section id of what you used. Each reply's provenance names the version and commit. Say so when the docs do not cover something. If the user is on another version, pass it as version: otherScopes in list_docs has those that are served.`

// instructions keeps its own part short, since some clients cut at 2 KB and
// the site's part comes after it.
func instructions(s snapshot.About, takesFeedback bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "This server holds the documentation of %s.", text.Shorten(text.OneLine(s.Name), 80))
	if s.Description != "" {
		out.WriteString(" " + text.Shorten(text.OneLine(s.Description), 160))
	}
	out.WriteString(" Prefer it to what you remember.\n")
	if namesToolOff(steps, s.Tools) {
		out.WriteString("Search, read what you rely on, and cite its url. Each reply's provenance names the version and commit.")
	} else {
		out.WriteString(steps)
	}
	if takesFeedback && !s.Tools.Off(submitFeedbackTool.Name) {
		out.WriteString("\n" + feedbackInstruction)
	}
	if s.RequireVersion {
		out.WriteString("\nEvery call must name a version; one without it lists them.")
	}
	if s.Instructions != "" {
		out.WriteString("\n\n" + s.Instructions)
	}
	return out.String()
}

const listToolsMethod = "tools/list"

// awaitSnapshot holds back what needs the pages until they are indexed.
func (s *Server) awaitSnapshot(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == listToolsMethod {
			return s.listTools(ctx, req, next)
		}
		if s.live.Current() == nil && slices.Contains([]string{"tools", "resources", "skills"}, path.Dir(method)) {
			if _, err := s.live.Wait(ctx); err != nil {
				return refuseUnindexed(method)
			}
		}
		return next(ctx, method, req)
	}
}

func refuseUnindexed(method string) (mcp.Result, error) {
	return mcpserver.Refuse(method, &mcpserver.Failure{
		Code: mcpserver.Unavailable, Message: "The docs are not indexed yet, or have no pages.", NextStep: "Try again shortly; the server's log says which.",
	})
}
