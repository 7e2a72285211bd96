package author

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/text"
)

// operatorKey marks the context of a client on stdio. A call with neither that nor a principal is refused.
type operatorKey struct{}

// scopesOf are those that a tool needs beyond ScopeAuthor.
func (s *Server) scopesOf(tool string) []string {
	if tool == publishTool.Name && s.options.AllowPublish {
		return []string{ScopePublish}
	}
	return nil
}

// accountable is middleware that checks the caller's right to a tool, and audits the call however it ends.
func (s *Server) accountable(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		call, isCall := req.(*mcp.CallToolRequest)
		if !isCall || call.Params == nil {
			return next(ctx, method, req)
		}
		defer func() { s.audit(ctx, call.Params.Name, call.Params.Arguments, s.outcomeOf(call.Params.Name, result)) }()
		if ctx.Value(operatorKey{}) == nil {
			if denial := s.gate.Deny(ctx, s.scopesOf(call.Params.Name)...); denial != nil {
				return mcpserver.Refuse(method, refuse(mcpserver.Code(denial.Code), "Ask the user to sign in again, with an account that has the right.", "%s", denial.Message))
			}
		}
		return next(ctx, method, req)
	}
}

// An outcome has the code of a failure, or else a commit.
type outcome struct{ code, commit, url string }

func (b branchCommit) outcome() outcome { return outcome{commit: b.Commit} }

func (p *publishReply) outcome() outcome { return outcome{commit: p.Commit, url: p.URL} }

func (s *Server) outcomeOf(tool string, result mcp.Result) outcome {
	if result, ok := result.(*mcp.CallToolResult); ok && result != nil {
		switch reply := result.StructuredContent.(type) {
		case *mcpserver.Failure:
			return outcome{code: string(reply.Code)}
		case interface{ outcome() outcome }:
			return reply.outcome()
		}
	}
	if tool == publishTool.Name && !s.options.AllowPublish {
		return outcome{code: string(mcpserver.NotFound)}
	}
	return outcome{code: string(mcpserver.Internal)}
}

// audit logs a call of a tool that changes something. Of its arguments it has only the branch.
func (s *Server) audit(ctx context.Context, tool string, arguments json.RawMessage, o outcome) {
	if !s.changes(tool) && tool != publishTool.Name {
		return
	}
	fields := []any{"via", "stdio", "who", "operator"}
	if p, ok := auth.PrincipalOf(ctx); ok {
		fields = []any{"via", "http", "who", loggedSubject(p.Subject)}
	}
	var named map[string]json.RawMessage
	var branch string
	if json.Unmarshal(arguments, &named) == nil {
		_ = json.Unmarshal(named["branch"], &branch) // a call without one is logged too
	}
	fields = append(fields, "tool", tool, "branch", loggedBranch(branch))
	if o.code != "" {
		fields = append(fields, "code", o.code)
	} else {
		fields = append(fields, "commit", o.commit)
	}
	if o.url != "" {
		fields = append(fields, "url", o.url)
	}
	s.options.Logger.InfoContext(ctx, "audit", fields...)
}

// loggedSubject quotes a subject that could pass for further fields of a line.
func loggedSubject(subject string) string {
	if subject = shortLine(subject); strings.Contains(subject, " ") {
		return strconv.Quote(subject)
	}
	return subject
}

// loggedBranch keeps out of the log an argument that could pass for further fields, or that holds a credential.
func loggedBranch(name string) string {
	if name = strings.TrimSpace(name); strings.Contains(shortLine(name), " ") || shortLine(name) != name || len(secret.Find(name)) > 0 {
		return "(invalid)"
	}
	return name
}

// authorOf returns nil where the operator is the author: on stdio, and with the static token.
func authorOf(ctx context.Context) *gitops.Person {
	p, ok := auth.PrincipalOf(ctx)
	if !ok || p.Shared() {
		return nil
	}
	return &gitops.Person{Name: cmp.Or(shortLine(p.Name), shortLine(p.Subject)), Email: shortLine(p.Email)}
}

// shortLine makes a claim one short line.
func shortLine(claim string) string { return text.Shorten(text.Inert(claim), 255) }
