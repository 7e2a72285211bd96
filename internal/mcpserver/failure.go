package mcpserver

import (
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Code is the kind of a failure, for programs to branch on.
type Code string

// The codes that any tool may give.
const (
	InvalidArgument Code = "invalid_argument"
	NotFound        Code = "not_found"
	Unavailable     Code = "unavailable"
	Internal        Code = "internal"
)

// A Failure is a tool's answer that it could not do what was asked. It is the
// only kind of error whose words reach a client.
type Failure struct {
	Code     Code   `json:"code"`
	Message  string `json:"message"`
	NextStep string `json:"nextStep"`
	// Candidates are values that the caller may have meant.
	Candidates []string `json:"candidates,omitzero"`
	// RedirectsTo is where an address leads, if that is outside the docs.
	RedirectsTo string `json:"redirectsTo,omitempty"`
	// RetryAfterSeconds is the wait that NextStep names.
	RetryAfterSeconds int `json:"retryAfterSeconds,omitempty"`
	// CurrentSHA256 and Diff say what has become of a file since the caller read it.
	CurrentSHA256 string `json:"currentSha256,omitempty"`
	Diff          string `json:"diff,omitempty"`
}

var errInternal = &Failure{Code: Internal, Message: "The server failed on this request.", NextStep: "Try another request; the server's log has the cause."}

// Invalid refuses an argument.
func Invalid(nextStep, format string, values ...any) *Failure {
	return &Failure{Code: InvalidArgument, Message: fmt.Sprintf(format, values...), NextStep: nextStep}
}

// Error gives everything that the structured form has, since some clients
// show only the text of a failure.
func (f *Failure) Error() string {
	message := fmt.Sprintf("%s: %s %s", f.Code, f.Message, f.NextStep)
	if len(f.Candidates) > 0 {
		message += "\nCandidates:\n- " + strings.Join(f.Candidates, "\n- ")
	}
	if f.CurrentSHA256 != "" {
		message += "\ncurrentSha256: " + f.CurrentSHA256
	}
	if f.Diff != "" {
		message += "\nWhat changed:\n" + f.Diff
	}
	return message
}

func (f *Failure) result() *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, StructuredContent: f, Content: []mcp.Content{&mcp.TextContent{Text: f.Error()}}}
}

// unexpected marks a tool's error that is no Failure. Its words may hold paths
// or secrets, so they go to the log only.
type unexpected struct{ error }
