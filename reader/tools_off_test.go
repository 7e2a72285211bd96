package reader_test

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

// advice is all that a server tells an agent before its first call.
func advice(t *testing.T, settings string) string {
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, fixture.Files{"docent.yaml": settings})
	s := serveWith(t, reader.Options{Source: dir, Feedback: &reader.Feedback{}})
	all := s.InitializeResult().Instructions
	for prompt, err := range s.Prompts(t.Context(), nil) {
		fixture.Must(t, err)
		got, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{prompt.Arguments[0].Name: "Fire it"}})
		fixture.Must(t, err)
		steps, _ := got.Messages[0].Content.(*mcp.TextContent)
		contains(t, steps.Text, "\n1. ", "\n2. ", "\n3. ")
		all += "\n" + steps.Text
	}
	for _, tool := range s.tools() {
		equal(t, tool.Name+" has a description", tool.Description != "", true)
		all += "\n" + tool.Description
	}
	return all
}

func TestNoAdviceNamesAToolThatIsOff(t *testing.T) {
	contains(t, advice(t, ""), "call of get_context", "Start with search_docs", "Use get_sections or read_page", "submit_feedback")
	for _, name := range config.ToolNames {
		if !strings.Contains(name, "_") {
			continue // "search" and "fetch" are also plain words
		}
		if got := advice(t, "tools: {"+name+": false}\n"); strings.Contains(got, name) {
			t.Errorf("%s is off, yet named in:\n%s", name, got)
		}
	}
	contains(t, advice(t, "tools: {get_context: false}\n"), "Use search_docs to search.")
}
