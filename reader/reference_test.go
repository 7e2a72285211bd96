package reader

import (
	"log/slog"
	"testing"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
	"github.com/docent-mcp/docent/internal/fixture/toolcheck"
	"github.com/docent-mcp/docent/internal/snapshot"
)

func TestManualListsEveryTool(t *testing.T) {
	s, err := newServer(Options{Place: Place{Endpoint: EndpointPath}}, nil, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	s.register(&offer{names: config.ToolNames, projects: true, locales: true}, snapshot.About{})
	golden.Part(t, "../docs/reference/public-tools.md", "tools", toolcheck.Reference(*s.tools.Load(), "project", "version", "locale", "sourceRevision"))
}
