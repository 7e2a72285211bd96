package reader

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/config"
)

var (
	toolName = regexp.MustCompile(`[a-z]+_[a-z_]+`)
	sentence = regexp.MustCompile(` ?[^.\n]+\.`)
)

func namesToolOff(advice string, tools config.Tools) bool {
	return slices.ContainsFunc(toolName.FindAllString(advice, -1), tools.Off)
}

// withoutToolsOff drops each sentence that would send an agent to a tool that is turned off.
func withoutToolsOff(advice string, tools config.Tools) string {
	return strings.TrimSpace(sentence.ReplaceAllStringFunc(advice, func(s string) string {
		if namesToolOff(s, tools) {
			return ""
		}
		return s
	}))
}
