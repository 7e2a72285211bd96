package main

import (
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

var (
	toolName = regexp.MustCompile(`\b(?:search|list|get)_[a-z]+\b`)
	// A tool takes no project or locale where the docs have only one.
	needlessPin = regexp.MustCompile(`^Unknown argument .*"(project|locale)"`)
)

// forTerminal puts flags and commands in place of a next step that only an agent can take.
func forTerminal(tool string, failure mcpserver.Failure) error {
	pin, isUnserved := strings.CutPrefix(string(failure.Code), "unknown_")
	switch needless := needlessPin.FindStringSubmatch(failure.Message); {
	case needless != nil:
		failure.Message, failure.NextStep = "These docs have only one "+needless[1]+".", "Leave --"+needless[1]+" out."
	case isUnserved:
		failure.NextStep = "Give a candidate as --" + pin + "."
	case failure.Code != mcpserver.NotFound || !toolName.MatchString(failure.NextStep):
	case tool == "read_page":
		failure.NextStep = "Give a candidate, or find the page with docent search."
	default:
		failure.NextStep = "Give a candidate as --prefix, or leave that out."
	}
	return &failure
}
