package mcpserver

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// CacheHints is middleware that says how long results keep, and whether users may share them.
// The SDK would call every result public.
func CacheHints(private bool) mcp.Middleware {
	scope := "public"
	if private {
		scope = "private"
	}
	keepFor := func(d time.Duration) mcp.Cacheable {
		return mcp.Cacheable{TTLMs: int(d.Milliseconds()), CacheScope: scope}
	}
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if err != nil {
				return nil, err
			}
			switch result := result.(type) {
			// Prompts change only with the release.
			case *mcp.ListPromptsResult:
				result.Cacheable = keepFor(time.Hour)
			case *mcp.DiscoverResult:
				result.Cacheable = keepFor(time.Minute)
			// These follow the docs, and no change event would end their life early.
			case *mcp.ListToolsResult:
				result.Cacheable = keepFor(0)
			case *mcp.ListResourcesResult:
				result.Cacheable = keepFor(0)
			case *mcp.ListResourceTemplatesResult:
				result.Cacheable = keepFor(0)
			case interface{ complete(mcp.Cacheable) }:
				result.complete(keepFor(0))
			case *mcp.ReadResourceResult:
				result.Cacheable = keepFor(0)
			}
			return result, nil
		}
	}
}

// A CustomResult is part of the result of an extension's method. The SDK gives those neither a type nor cache hints.
type CustomResult struct {
	mcp.ResultBase
	mcp.Cacheable
	ResultType string `json:"resultType"`
}

func (r *CustomResult) complete(hints mcp.Cacheable) { r.ResultType, r.Cacheable = "complete", hints }
