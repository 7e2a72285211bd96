// Package mcpserver is the MCP plumbing that Docent's servers share: how
// arguments are read, how replies and failures look, and the two transports.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// CallDeadline bounds the time that any one request may take.
const CallDeadline = 60 * time.Second

// New returns a server that survives a handler's panic and announces no
// change events, which would hold a stream open for each HTTP client.
// The middleware runs within those guards.
func New(identity *mcp.Implementation, logger *slog.Logger, middleware ...mcp.Middleware) *mcp.Server {
	server := mcp.NewServer(identity, &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{
		Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}, Prompts: &mcp.PromptCapabilities{},
	}})
	server.AddReceivingMiddleware(append([]mcp.Middleware{plainResults, guard(logger)}, middleware...)...)
	return server
}

func guard(logger *slog.Logger) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
			ctx, cancel := context.WithTimeout(ctx, CallDeadline)
			defer cancel()
			defer func() {
				if cause := recover(); cause != nil {
					err = unexpected{fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
				}
				if _, ok := errors.AsType[unexpected](err); ok {
					logger.Error("a handler failed: "+err.Error(), "method", method)
					result, err = Refuse(method, errInternal)
				}
			}()
			return next(ctx, method, req)
		}
	}
}

// Refuse answers any request with a failure: a tool call with a result that
// the model sees, anything else with a protocol error.
func Refuse(method string, failure *Failure) (mcp.Result, error) {
	if method == "tools/call" {
		return failure.result(), nil
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: failure.Error()}
}

// Instructions is middleware that gives the handshake of either protocol era its instructions.
func Instructions(current func() string) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if err != nil {
				return nil, err
			}
			switch result := result.(type) {
			case *mcp.InitializeResult:
				result.Instructions = current()
			case *mcp.DiscoverResult:
				result.Instructions = current()
			}
			return result, nil
		}
	}
}
