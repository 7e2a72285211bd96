package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/forge"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// The codes of this server's own failures.
const (
	codeStale          mcpserver.Code = "stale_sha"
	codeForbiddenPath  mcpserver.Code = "forbidden_path"
	codeForbiddenRef   mcpserver.Code = "forbidden_branch"
	codeInclude        mcpserver.Code = "forbidden_include"
	codeShrink         mcpserver.Code = "would_shrink"
	codeInvalidContent mcpserver.Code = "invalid_content"
	codeNoDocs         mcpserver.Code = "no_docs"
)

func refuse(code mcpserver.Code, nextStep, format string, values ...any) *mcpserver.Failure {
	return &mcpserver.Failure{Code: code, Message: fmt.Sprintf(format, values...), NextStep: nextStep}
}

// asFailure lets through the errors whose words are meant for an agent.
func asFailure(err error) error {
	if refusal, ok := errors.AsType[*forge.Refusal](err); ok {
		return &mcpserver.Failure{Code: mcpserver.Code(refusal.Code), Message: refusal.Message, NextStep: refusal.NextStep}
	}
	if refusal, ok := gitops.AsRefusal(err); ok {
		return &mcpserver.Failure{Code: mcpserver.Code(refusal.Code), Message: refusal.Message, NextStep: refusal.NextStep}
	}
	if invalid, ok := errors.AsType[*gitops.PathError](err); ok {
		failure := mcpserver.Invalid("Choose another path.", "%s.", invalid)
		if invalid.Existing != "" {
			failure.NextStep, failure.Candidates = "Use the spelling of the candidate, or choose another name.", []string{invalid.Existing}
		}
		return failure
	}
	if errors.Is(err, source.ErrTooLarge) {
		return problemFailure(codeInvalidContent, text.Problem{Message: "The file cannot be read: " + source.ErrTooLarge.Error() + " by hand"})
	}
	if problem, ok := errors.AsType[text.Problem](err); ok {
		return problemFailure(mcpserver.InvalidArgument, problem)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return refuse(mcpserver.Unavailable, "Call authoring_status to see where the branch stands, then repeat the call.", "The call ran out of time.")
	}
	return err
}

func problemFailure(code mcpserver.Code, problem text.Problem) *mcpserver.Failure {
	cause, remedy := text.CutRemedy(strings.TrimPrefix(problem.Error(), ": "))
	remedy = cmp.Or(remedy, "correct it, and repeat the call")
	first, size := utf8.DecodeRuneInString(remedy)
	return refuse(code, string(unicode.ToUpper(first))+remedy[size:]+".", "%s.", cause)
}

// storeFailure gives the cause to the log alone, since it may name the database.
func (s *Server) storeFailure(err error, message string) error {
	s.options.Logger.Error("the feedback store cannot be read", "error", err)
	return refuse(mcpserver.Unavailable, "Try again; if it lasts, tell the operator, whose log has the cause.", "%s", message)
}
