package text

import (
	"fmt"
	"strings"
)

// A Problem is something wrong with one file, in words for its author.
type Problem struct {
	Path string
	Line int // in the source file; 0 when it is about the whole file
	// Message gives the cause and then, after a semicolon, the remedy.
	Message string
	// Kind is the name of the doctor check that reports it; empty for a file that cannot be read.
	Kind string
	// Minor is set where the site may well be as its author meant. Doctor only warns of it.
	Minor bool
}

// The kinds of problem in a site's files.
const (
	KindAddresses   = "addresses"
	KindConfig      = "config"
	KindContracts   = "contracts"
	KindExamples    = "examples"
	KindFrontMatter = "front-matter"
	KindIncludes    = "includes"
	KindOpenAPI     = "openapi"
	KindProvenance  = "provenance"
	KindSkills      = "skills"
	KindSyntax      = "syntax"
)

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

// CutRemedy parts a problem's words into the cause and the remedy, which is empty if they have none.
func CutRemedy(message string) (cause, remedy string) {
	if cut := strings.LastIndex(message, "; "); cut >= 0 {
		return message[:cut], message[cut+len("; "):]
	}
	return message, ""
}
