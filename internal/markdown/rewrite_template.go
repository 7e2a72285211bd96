package markdown

import (
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// enclosed returns what stands between an opener that starts s and its
// closer, and the length of all three, or 0.
func enclosed(s, opener, closer string) (inner string, length int) {
	if !strings.HasPrefix(s, opener) {
		return "", 0
	}
	inner, _, found := strings.Cut(s[len(opener):min(len(s), maxDirective)], closer)
	if !found {
		return "", 0
	}
	return inner, len(opener) + len(inner) + len(closer)
}

// variableAt returns the value of the "{{name}}" that starts s, and its length or 0.
func (r *rewriter) variableAt(s string) (value string, length int) {
	name, length := enclosed(s, "{{", "}}")
	if length == 0 || r.in.raw {
		return "", 0
	}
	value, ok := r.site.Variable(strings.TrimSpace(name))
	if !ok || !r.spend(len(value)) {
		return "", 0
	}
	return text.OneLine(value), length
}

func (r *rewriter) variable() bool {
	in := r.in
	value, length := r.variableAt(in.rest())
	if length > 0 {
		r.words(value)
	} else if name, n := enclosed(in.rest(), "{{", "}}"); n > 0 && (in.has(Templates) || in.has(ArrowIncludes) && r.top().element) && !in.raw {
		r.addWords(builtMarker(name))
		length = n
	}
	in.at += length
	return length > 0
}

// statementAt returns the words of the "{% … %}" that starts s, and its length or 0.
// Within "raw" only the end of that is one.
func (in *input) statementAt(s string) (words []string, length int) {
	inner, length := enclosed(s, "{%", "%}")
	words = strings.Fields(strings.Trim(inner, "-+"))
	if !in.has(Templates) || len(words) == 0 || in.raw && words[0] != "endraw" {
		return nil, 0
	}
	in.raw = words[0] == "raw"
	return words, length
}

// template rewrites a statement or a comment of Jinja or Liquid.
func (r *rewriter) template() bool {
	in := r.in
	if in.has(Templates) && !in.raw && strings.HasPrefix(in.rest(), "{# ") {
		end := r.find(in.at, "#}")
		r.drop(max(end, in.at))
		return end >= 0
	}
	words, length := in.statementAt(in.rest())
	if length == 0 {
		return false
	}
	r.drop(in.at + length)
	switch name := words[0]; {
	case name == "for" || name == "macro" || name == "comment":
		if name == "for" {
			r.addWords(builtMarker(strings.Join(words, " ")))
		}
		r.skipStatement(name)
	case strings.HasPrefix(name, "include") && len(words) > 1:
		r.include(request{syntax: Templates, target: strings.Trim(words[1], `"'`)})
	case name == "if" || name == "elif" || name == "else":
		r.addWords("[The site's build decides: " + CodeSpan(strings.Join(words, " ")) + "]")
	case name != "raw" && name != "set" && !strings.HasPrefix(name, "end"):
		r.addWords(builtMarker(strings.Join(words, " ")))
	}
	return true
}

// skipStatement passes over the body of a statement, if it has an end.
func (r *rewriter) skipStatement(name string) {
	in := r.in
	for at, open := r.find(in.at, "{%"), 1; at >= 0; at = r.find(at, "{%") {
		inner, length := enclosed(in.text[at-len("{%"):], "{%", "%}")
		switch word, _, _ := strings.Cut(strings.Trim(inner, "-+ "), " "); word {
		case name:
			open++
		case "end" + name:
			if open--; open == 0 {
				in.at = at - len("{%") + length
				return
			}
		}
	}
}

// fill replaces what a build replaces even in code: variables, props and shortcodes.
func (r *rewriter) fill(s string) string {
	var out strings.Builder
	done := 0
	for at := 0; ; {
		n := strings.IndexByte(s[at:], '{')
		if n < 0 {
			break
		}
		at += n
		if r.in.has(HashIncludes) && at > done && strings.HasPrefix(s[at-1:], `\{{#`) {
			out.WriteString(s[done : at-1])
			done = at
		}
		value, length := r.filling(s[at:])
		if length > 0 {
			out.WriteString(s[done:at])
			out.WriteString(value)
			done = at + length
		}
		at += max(length, 1)
	}
	rest := s[done:]
	if r.in.has(Shortcodes) && strings.Contains(rest, "*/") {
		rest = literalClosers.Replace(rest)
	}
	return out.String() + rest
}

func (r *rewriter) filling(s string) (value string, length int) {
	in := r.in
	if in.has(Shortcodes) && (strings.HasPrefix(s, "{{<") || strings.HasPrefix(s, "{{%")) {
		return r.shortcodeInCode(s)
	}
	if words, length := in.statementAt(s); length > 0 && strings.HasSuffix(words[0], "raw") {
		return "", length
	}
	if end := skip(s, 1, isNameByte); in.parent != nil && strings.HasPrefix(s[end:], "}") {
		if value, ok := in.values[strings.TrimPrefix(s[1:end], "props.")]; ok && r.spend(len(value)) {
			return text.OneLine(value), end + 1
		}
	}
	return r.variableAt(s)
}
