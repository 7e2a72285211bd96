package markdown

import (
	"strings"
)

// CodeSpan returns text as inline code that nothing in it can close.
func CodeSpan(s string) string {
	switch {
	case s == "":
		return ""
	case strings.Contains(s, "`"):
		return "`` " + s + " ``"
	}
	return "`" + s + "`"
}

// Fenced returns code as a fenced block that nothing in the code can close.
func Fenced(info, code string) string {
	mark := "`"
	if strings.Contains(info, mark) {
		mark = "~"
	}
	longest, run := 2, 0
	for _, c := range []byte(code) {
		if run++; c != mark[0] {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat(mark, longest+1)
	return fence + info + "\n" + strings.TrimSuffix(code, "\n") + "\n" + fence + "\n"
}
