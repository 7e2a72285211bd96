package author

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture/golden"
	"github.com/docent-mcp/docent/internal/fixture/toolcheck"
)

func TestManualListsEveryTool(t *testing.T) {
	s := &Server{mcp: mcp.NewServer(&mcp.Implementation{}, nil), options: Options{AllowPublish: true}, store: &feedback.Store{}}
	s.addTools()
	golden.Part(t, "../docs/reference/authoring-tools.md", "tools", toolcheck.Reference(s.tools))
}
