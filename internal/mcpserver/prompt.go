package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/markdown"
)

// AddPrompt registers a prompt: its steps, then each argument in a fence of its own.
func AddPrompt(server *mcp.Server, prompt mcp.Prompt, steps func() string) {
	server.AddPrompt(&prompt, func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		message := steps()
		for _, argument := range prompt.Arguments {
			switch value := strings.TrimSpace(req.Params.Arguments[argument.Name]); {
			case value != "":
				message += "\n\n" + argument.Name + ":\n" + markdown.Fenced("text", value)
			case argument.Required:
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("Argument %q is empty. %s", argument.Name, argument.Description)}
			}
		}
		return &mcp.GetPromptResult{
			Description: prompt.Description,
			Messages:    []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: message}}},
		}, nil
	})
}
