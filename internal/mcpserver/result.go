package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// typedResultsSince is the first protocol version whose results have a resultType.
const typedResultsSince = "2026-07-28"

// A plainResult is the JSON of an [mcp.CallToolResult] that has one text. The
// SDK's own types are marshalers within marshalers, and encoding/json scans the
// output of each again, which costs more than a search.
type plainResult struct {
	mcp.ResultBase
	bulk
	IsError    bool   `json:"isError,omitempty"`
	ResultType string `json:"resultType,omitempty"`
}

// bulk is the part of a result that may be large.
type bulk struct {
	Content           []plainText `json:"content"`
	StructuredContent any         `json:"structuredContent,omitempty"`
}

type plainText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// plainResults is middleware that belongs outside any that reads a tool's
// result. It keeps what [Add] and [Refuse] put in one.
func plainResults(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		// A call that the tool itself makes, to a server in this process, is no part of this reply.
		w := replyWriterOf(ctx)
		result, err := next(withReplyWriter(ctx, nil), method, req)
		called, ok := result.(*mcp.CallToolResult)
		if err != nil || !ok || len(called.Content) != 1 {
			return result, err
		}
		content, ok := called.Content[0].(*mcp.TextContent)
		if !ok {
			return result, nil
		}
		plain := &plainResult{bulk: bulk{[]plainText{{"text", content.Text}}, called.StructuredContent}, IsError: called.IsError}
		if version, _ := req.GetParams().GetMeta()[mcp.MetaKeyProtocolVersion].(string); version >= typedResultsSince {
			plain.ResultType = "complete"
		}
		if w != nil {
			err, plain.bulk = w.hold(plain.bulk), bulk{}
		}
		return plain, err
	}
}
