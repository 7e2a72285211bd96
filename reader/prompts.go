package reader

import (
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

func (s *Server) addPrompts() {
	s.addPrompt(mcp.Prompt{
		Name: "answer_from_docs", Title: "Answer from the docs", Description: "Answer a question from these docs alone, with citations.",
		Arguments: []*mcp.PromptArgument{{Name: "question", Description: "What you want to know.", Required: true}},
	}, `Answer the question below from the documentation of %s.

1. Look the question up. One call of get_context often settles it. Otherwise search with other words, and read the best hits. Use search_docs to search. Use get_sections or read_page to read.
2. Answer only from what you read, and cite the url or section id of each claim.
3. Name the version from the replies' provenance. If the docs do not cover the question, say so.`)

	s.addPrompt(mcp.Prompt{
		Name: "implement_with_docs", Title: "Implement with the docs", Description: "Carry out a coding task as these docs prescribe.",
		Arguments: []*mcp.PromptArgument{{Name: "task", Description: "What you want built or changed.", Required: true}},
	}, `Carry out the task below as the documentation of %s prescribes.

1. Find out which version the project uses, and compare it with the provenance of the docs' replies. Say so if they differ.
2. Find the relevant pages and read them, with their prerequisites, before you write code. Start with search_docs.
3. Take names, options and commands from the docs, not from memory.
4. Verify the result the way the docs describe, and list the urls that you relied on.`)
}

func (s *Server) addPrompt(prompt mcp.Prompt, steps string) {
	mcpserver.AddPrompt(s.mcp, prompt, func() string {
		about := s.live.About()
		return fmt.Sprintf(withoutToolsOff(steps, about.Tools), about.Name)
	})
}
