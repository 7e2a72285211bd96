package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/webguard"
)

// A Tool describes a tool, apart from its arguments.
type Tool struct {
	Name, Title, Description string
	// Omit names the arguments that this server has no use for.
	Omit []string
	// Require names further arguments that the schema calls required. The
	// handler checks those, since it can say which values there are.
	Require []string
	Effect  Effect
}

// An Effect is what a call does to the world. Clients decide by it when to ask their user.
type Effect uint8

// The effects. Repeating a call adds to none of them.
const (
	Reads Effect = iota
	// Adds stores something, and loses nothing.
	Adds
	// Replaces changes or removes what was there.
	Replaces
	// Publishes sends something to another service.
	Publishes
)

func (e Effect) annotations() *mcp.ToolAnnotations {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: e == Reads, IdempotentHint: true, OpenWorldHint: new(e == Publishes)}
	if e != Reads {
		hints.DestructiveHint = new(e == Replaces)
	}
	return hints
}

// A Markdowner is a reply that is content. Its text form is Markdown, where
// that of any other reply is its JSON.
type Markdowner interface {
	Markdown() string
}

// Add registers a tool. Its schema comes from
// the fields of Args; see parameter for their tags.
func Add[Args, Reply any](server *mcp.Server, tool Tool, handle func(context.Context, *Args) (Reply, error)) *mcp.Tool {
	parameters := parametersOf(reflect.TypeFor[Args](), tool.Omit)
	definition := &mcp.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description,
		InputSchema: parameters.schema(tool.Require),
		Annotations: tool.Effect.annotations(),
	}
	server.AddTool(definition, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		started, outcome := time.Now(), Internal
		defer func() { webguard.ToolCalled(ctx, tool.Name, string(outcome), time.Since(started)) }()
		var args Args
		if failure := parameters.decode(req.Params.Arguments, reflect.ValueOf(&args).Elem()); failure != nil {
			outcome = failure.Code
			return failure.result(), nil
		}
		reply, err := handle(ctx, &args)
		if failure, ok := errors.AsType[*Failure](err); ok {
			outcome = failure.Code
			return failure.result(), nil
		} else if err != nil {
			return nil, unexpected{err}
		}
		outcome = "ok"
		return result(reply), nil
	})
	return definition
}

func result(reply any) *mcp.CallToolResult {
	content := &mcp.TextContent{}
	if m, ok := reply.(Markdowner); ok {
		content.Text = m.Markdown()
	} else {
		content.Text = JSON(reply)
	}
	return &mcp.CallToolResult{StructuredContent: reply, Content: []mcp.Content{content}}
}

// JSON encodes a reply for a model to read: compact, with "<" and "&" as they are.
func JSON(reply any) string {
	var out strings.Builder
	if err := newEncoder(&out).Encode(reply); err != nil {
		panic(err) // replies are plain structs
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}
