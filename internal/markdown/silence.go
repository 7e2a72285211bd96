package markdown

import (
	"regexp"
	"strings"
)

const silenceMark = "docent-ignore"

// A Silence is a comment that turns checks off for one line.
type Silence struct {
	Line int
	// Checks is empty for all of them.
	Checks []string
}

// The names end at the comment's end, or at " -- " before a reason.
var silenceComment = regexp.MustCompile(`(?:<!--|\{/\*|#|//)\s*` + silenceMark + `((?:[ \t,:]+[a-z]+(?:-[a-z]+)*)*)`)

// Silences finds the "docent-ignore" comments of a page or a configuration
// file. One that is alone on its line is about the next line with text.
func Silences(content string) (silences []Silence) {
	if !strings.Contains(content, silenceMark) {
		return nil
	}
	number, waiting := 0, 0
	for line := range strings.Lines(content) {
		number++
		line = strings.TrimSpace(line)
		match := silenceComment.FindStringSubmatchIndex(line)
		if match != nil {
			names := strings.FieldsFunc(strings.Clone(line[match[2]:match[3]]), func(r rune) bool { return strings.ContainsRune(" \t,:", r) })
			silences = append(silences, Silence{Checks: names})
		}
		if line != "" && (match == nil || match[0] > 0 || hasTextAfterComment(line)) {
			for ; waiting < len(silences); waiting++ {
				silences[waiting].Line = number
			}
		}
	}
	return silences
}

func hasTextAfterComment(line string) bool {
	_, html, _ := strings.Cut(line, "-->")
	_, mdx, _ := strings.Cut(line, "*/}")
	return html != "" || mdx != ""
}
