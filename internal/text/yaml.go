package text

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	yamlPlace = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?`)
	// The library counts lines from 0 for these faults of its parser, and from 1 for all others.
	yamlGrammar = regexp.MustCompile(`^did not find expected (?:key|node content|'-' indicator|<document start>|',' or '([]}])')`)
	yamlLayout  = regexp.MustCompile(`(?m)^[ \x{a0}-]*(?:[\w.-]+:[ \x{a0}]+)?`)
)

// PlainYAMLSpaces replaces the no-break spaces that come with YAML pasted
// from a web page, where they stand for layout and not within a value.
func PlainYAMLSpaces(content string) string {
	if !strings.Contains(content, "\u00a0") {
		return content
	}
	return yamlLayout.ReplaceAllStringFunc(content, func(layout string) string { return strings.ReplaceAll(layout, "\u00a0", " ") })
}

// YAMLError explains an error of the YAML library, which has no type for it:
// the line of content (0 if it names none), and the cause with its remedy.
func YAMLError(err error, content string) (line int, message string) {
	message, _, _ = strings.Cut(yamlPlace.ReplaceAllString(err.Error(), ""), "\n")
	if match := yamlPlace.FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	if match := yamlGrammar.FindStringSubmatch(message); match != nil && line > 0 {
		lines := strings.Split(strings.TrimRight(content, "\n"), "\n")
		line = min(line+1, len(lines))
		if match[1] != "" && !strings.ContainsAny(lines[line-1], "[{") {
			line = 1 // it names the line of the open bracket, unless that is the first
		}
	}
	// The library leaves out the number of the first line, and has none for these faults.
	if line == 0 && !strings.Contains(message, "anchor") && !strings.Contains(message, "control characters") {
		line = 1
	}
	switch {
	case strings.HasPrefix(content, "```"):
		return 1, "it starts with a code fence; remove the ``` lines"
	case strings.Contains("\n"+content, "\n\t"):
		return line, message + "; indent with spaces, not tabs"
	}
	return line, message + "; check the indentation, and quote values that hold a colon or start with a symbol"
}
