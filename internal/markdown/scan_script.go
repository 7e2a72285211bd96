package markdown

import "strings"

// maxScriptDepth limits JSX and template strings within one another.
const maxScriptDepth = 40

// skipScript passes over JavaScript from start: up to the bracket that closes
// the one there or, if statements is set, up to a blank line outside brackets.
// If it fails, end says how far it looked.
func skipScript(s string, start, room int, statements bool) (end int, ok bool) {
	depth, last := 0, byte('(') // last is the latest byte of code
	for at := start; at < len(s); {
		c, next := s[at], at+1
		opensValue := strings.IndexByte("([{,;:=>?&|!", last) >= 0 || last == 'n' && strings.HasSuffix(s[:at], "return ")
		switch ok = true; {
		case c == '\n' && statements && depth == 0 && isBlank(s[next:endOfLine(s, next)]):
			return at, true
		case isSpace(c):
			at++
			continue
		case strings.HasPrefix(s[at:], "//") && last != ':':
			at = endOfLine(s, at)
			continue
		case strings.HasPrefix(s[at:], "/*"):
			inner, _, closed := strings.Cut(s[at+2:], "*/")
			if at += len(inner) + len("/**/"); !closed {
				return len(s), false
			}
			continue
		case c == '\\':
			next++
		case c == '"' || c == '\'' || c == '/' && opensValue:
			next = skipQuoted(s, at)
		case c == '`':
			next, ok = skipTemplateString(s, at, room-1)
		case c == '<' && opensValue && next < len(s) && (isASCIILetter(s[next]) || s[next] == '>'):
			next, ok = skipElement(s, at, room-1)
			c = ')'
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 || depth == 0 && !statements {
				return next, depth == 0 && c == '}'
			}
		}
		if !ok {
			return next, false
		}
		at, last = next, c
	}
	return len(s), statements && depth == 0
}

// skipQuoted passes over a string or a regular expression. A quote that its
// line does not close is an apostrophe.
func skipQuoted(s string, start int) int {
	for at := start + 1; at < len(s) && s[at] != '\n'; at++ {
		switch s[at] {
		case '\\':
			at++
		case s[start]:
			return at + 1
		}
	}
	return start + 1
}

func skipTemplateString(s string, start, room int) (end int, ok bool) {
	for at := start + 1; at < len(s) && room > 0; {
		switch {
		case s[at] == '`':
			return at + 1, true
		case s[at] == '\\':
			at += 2
		case strings.HasPrefix(s[at:], "${"):
			if at, ok = skipScript(s, at+1, room, false); !ok {
				return at, false
			}
		default:
			at++
		}
	}
	return len(s), false
}

// skipElement passes over a JSX element, in whose text quotes mean nothing.
func skipElement(s string, start, room int) (end int, ok bool) {
	for at, open := start, 0; at < len(s) && room > 0; {
		switch s[at] {
		case '{':
			if at, ok = skipScript(s, at, room, false); !ok {
				return at, false
			}
		case '<':
			t, ok := scanTag(s, at, room)
			if t.closing {
				open--
			} else if !t.selfClosing {
				open++
			}
			if at = t.end; !ok || open <= 0 {
				return at, ok
			}
		default:
			at++
		}
	}
	return len(s), false
}

var stringEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\\`, `\`, `\"`, `"`, `\'`, `'`, "\\`", "`", `\$`, "$", `\{`, "{", `\}`, "}", "\\\n", "")

// stringLiteral returns the value of code that is one string.
func stringLiteral(code string) (value string, ok bool) {
	end := 0
	switch code = strings.TrimSpace(code); {
	case len(code) < 2:
		return "", false
	case code[0] == '`':
		if end, ok = skipTemplateString(code, 0, maxScriptDepth); !ok {
			return "", false
		}
	case code[0] == '"' || code[0] == '\'':
		end = skipQuoted(code, 0)
	}
	if end != len(code) {
		return "", false
	}
	return stringEscapes.Replace(code[1 : end-1]), true
}

// stringsIn returns the strings in code, such as the items of a list.
func stringsIn(code string) (values []string) {
	for at := 0; at < len(code); at++ {
		switch code[at] {
		case '\\':
			at++
		case '"', '\'':
			end := skipQuoted(code, at)
			if value, ok := stringLiteral(code[at:end]); ok {
				values, at = append(values, value), end-1
			}
		}
	}
	return values
}
