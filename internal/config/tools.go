package config

import (
	"fmt"
	"maps"
	"slices"

	"github.com/docent-mcp/docent/internal/text"
)

// ToolNames are the public tools that docent.yaml may turn on or off. The reader's tests hold it complete.
var ToolNames = []string{
	"search_docs", "search_sections", "get_context", "read_page", "get_sections", "list_docs", "get_navigation",
	"get_code_examples", "query_docs_filesystem", "get_symbol", "get_diagnostic", "get_example", "get_openapi_spec",
	"get_changes", "list_projects", "submit_feedback", "search", "fetch",
}

// Tools turns tools on or off, by name.
type Tools map[string]bool

// Off reports whether a tool is turned off.
func (t Tools) Off(name string) bool {
	on, named := t[name]
	return named && !on
}

func (f *file) checkTools(tools Tools) {
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if slices.Contains(ToolNames, name) {
			continue
		}
		hint := fmt.Sprintf("the tools are %v", ToolNames)
		if near := text.Nearest(name, slices.Values(ToolNames), 1); len(near) > 0 {
			hint = fmt.Sprintf("did you mean %q?", near[0])
		}
		f.fault("tools."+name, "there is no such tool; "+hint)
	}
}
