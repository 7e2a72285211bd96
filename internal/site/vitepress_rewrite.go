package site

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A pathRewrite moves a file, by two patterns in the syntax of path-to-regexp 6.
type pathRewrite struct {
	from *regexp.Regexp
	to   string // a template for from.Expand
}

// pathParameter is ":name", ":name(pattern)" or "(pattern)", with the
// separator before it and the modifier after it.
var pathParameter = regexp.MustCompile(`([/.]?)(?::(\w+)(?:\(([^()]*)\))?|\(([^()]*)\))([*+?]?)`)

type parameter struct{ separator, group, pattern, modifier string }

// convertPattern rewrites the text and the parameters of a pattern, each in its own way.
func convertPattern(pattern string, literal func(string) string, convert func(parameter) string) string {
	var out strings.Builder
	at, unnamed := 0, 0
	for _, span := range pathParameter.FindAllStringIndex(pattern, -1) {
		match := pathParameter.FindStringSubmatch(pattern[span[0]:span[1]])
		name := match[2]
		if name == "" {
			name = strconv.Itoa(unnamed)
			unnamed++
		}
		out.WriteString(literal(strings.ReplaceAll(pattern[at:span[0]], `\`, "")))
		out.WriteString(convert(parameter{match[1], "p" + name, cmp.Or(match[3], match[4], `[^/]+?`), match[5]}))
		at = span[1]
	}
	return out.String() + literal(strings.ReplaceAll(pattern[at:], `\`, ""))
}

func newPathRewrite(from, to string) (pathRewrite, error) {
	expression := from
	if !strings.HasPrefix(from, "^") {
		expression = "(?i)^" + convertPattern(from, regexp.QuoteMeta, parameter.expression) + "$"
	}
	compiled, err := regexp.Compile(expression)
	template := convertPattern(to, strings.NewReplacer("$", "$$").Replace, func(p parameter) string {
		// A plain regular expression has numbers for its groups, from 1.
		if n, err := strconv.Atoi(p.group[1:]); err == nil && expression == from {
			p.group = strconv.Itoa(n + 1)
		}
		return p.separator + "${" + p.group + "}"
	})
	return pathRewrite{compiled, template}, err
}

func (p parameter) expression() string {
	separator, pattern := regexp.QuoteMeta(p.separator), "(?:"+p.pattern+")"
	if p.modifier == "*" || p.modifier == "+" {
		pattern += "(?:" + separator + pattern + ")*"
	}
	expression := "(?:" + separator + "(?P<" + p.group + ">" + pattern + "))"
	if p.modifier == "*" || p.modifier == "?" {
		expression += "?"
	}
	return expression
}

func (r pathRewrite) apply(file string) (string, bool) {
	match := r.from.FindStringSubmatchIndex(file)
	if match == nil {
		return "", false
	}
	return path.Join("/", string(r.from.ExpandString(nil, r.to, file, match)))[1:], true
}
