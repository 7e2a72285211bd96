package markdown

import (
	"path"
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// An imported name stands for a file, or for one of its exports.
type imported struct {
	from   *scope
	target string
	export string // empty for the default
}

func (i imported) isMarkdown() bool {
	extension := strings.ToLower(path.Ext(i.target))
	return extension == ".md" || extension == ".mdx"
}

var (
	esmStart        = regexp.MustCompile(`^(?:import\s*[{*"']|import\s+(?:type\s|[\w$]+\s*(?:,|from\s*["']))|export\s*[{*]|export\s+(?:const|let|var|function|default|class|async)\b)`)
	importStatement = regexp.MustCompile(`\bimport\s+([\w$]+)?[\s,]*(?:\{([^{}]*)\})?\s*from\s*["']([^"'\n]{1,300})["']`)
	constantExport  = regexp.MustCompile("\\bexport\\s+(?:const|let|var)\\s+([\\w$]+)\\s*=\\s*(\"(?:[^\"\\\\\n]|\\\\.)*\"|'(?:[^'\\\\\n]|\\\\.)*'|`(?:[^`\\\\]|\\\\.)*`|[\\d.]+)[ \t]*(?:;|\n|$)")
)

// esm drops a block of imports and exports, and keeps the names that it defines.
func (r *rewriter) esm() bool {
	in := r.in
	rest := in.rest()
	if !in.has(MDX) || r.inParagraph || r.joined > 0 || in.nesting > 0 || r.budget < 0 ||
		!strings.HasPrefix(rest, "import") && !strings.HasPrefix(rest, "export") || !esmStart.MatchString(text.Head(rest, 200)) {
		return false
	}
	source := in.text
	if in.skipLine > in.at {
		source = source[:in.skipLine-1]
	}
	end, ok := skipScript(source, in.at, maxScriptDepth, true)
	if !ok {
		r.budget -= end - in.at
		r.syntaxProblem("an import or export is served as text, because it never ends; close its brackets and tags")
		return false
	}
	in.define(in.text[in.at:end])
	in.at = end
	return true
}

func (s *scope) define(code string) {
	if s.imports == nil {
		s.imports = map[string]imported{}
	}
	for _, match := range importStatement.FindAllStringSubmatch(code, -1) {
		s.imports[match[1]] = imported{from: s, target: match[3]}
		for item := range strings.SplitSeq(match[2], ",") {
			if words := strings.Fields(item); len(words) > 0 {
				s.imports[words[len(words)-1]] = imported{s, match[3], strings.TrimSuffix(words[0], "default")}
			}
		}
	}
	if !strings.Contains(code, "export") {
		return
	}
	for _, match := range constantExport.FindAllStringSubmatch(code, -1) {
		value, ok := stringLiteral(match[2])
		if !ok {
			value = match[2]
		}
		s.set(match[1], value)
	}
}

func (s *scope) set(name, value string) {
	if s.values == nil {
		s.values = map[string]string{}
	}
	s.values[name] = value
}

// lookup finds an import of this file or, as Mintlify allows, of one that includes it.
func (s *scope) lookup(name string) (imported, bool) {
	for ; s != nil && name != ""; s = s.parent {
		if i, ok := s.imports[name]; ok {
			return i, true
		}
	}
	return imported{}, false
}

// evaluate returns the value of an expression that is a string or names one.
func (r *rewriter) evaluate(code string) (string, bool) {
	if value, ok := stringLiteral(code); ok {
		return value, true
	}
	code = strings.TrimSpace(code)
	if key, ok := strings.CutPrefix(strings.Replace(code, "frontMatter.", "frontmatter.", 1), "frontmatter."); ok && r.spend(includeCost) {
		value := r.meta.Get(strings.Split(key, ".")...).String()
		return value, value != "" && r.spend(len(value))
	}
	if i, ok := r.in.lookup(code); ok && i.export != "" && i.isMarkdown() && r.muted == 0 {
		if _, known := r.in.values[code]; !known {
			r.in.set(code, r.exportOf(i))
		}
	}
	value, ok := r.in.values[strings.TrimPrefix(code, "props.")]
	return value, ok && r.spend(len(value))
}

// exportOf returns a constant of another file, or a marker.
func (r *rewriter) exportOf(i imported) string {
	in, marker := r.load(request{from: i.from, syntax: MDX, target: i.target, part: i.export})
	if in == nil {
		return marker
	}
	in.define(in.text)
	if value, ok := in.values[i.export]; ok {
		return value
	}
	return builtMarker(i.export)
}

// expression rewrites "{…}". One that is no more than a name with no known
// value stays as text, as do the braces of mathematics.
func (r *rewriter) expression() bool {
	in := r.in
	if !in.has(MDX) {
		return false
	}
	end, ok := skipScript(in.text, in.at, maxScriptDepth, false)
	r.budget -= end - in.at
	if !ok {
		if strings.HasPrefix(in.rest(), "{/*") {
			r.syntaxProblem("a comment is served as text, because it is never closed; end it with */}")
		}
		return false
	}
	code := strings.TrimSpace(in.text[in.at+1 : end-1])
	value, known := r.evaluate(code)
	switch {
	case known:
		r.words(strings.ReplaceAll(value, "\n", " "))
	case strings.HasPrefix(code, "/*") && strings.HasSuffix(code, "*/"), strings.HasPrefix(code, "//"):
	case in.parent != nil && strings.TrimPrefix(code, "props.") == "children": // they follow the partial
	case strings.HasPrefix(code, "<") && in.nesting < maxInputNesting:
		r.read(&input{scope: in.scope, text: code, line: r.from.line, nesting: in.nesting + 1}, "")
	case strings.Contains(code, "=>") || strings.Contains(code, "</") || strings.Contains(code, "/>"):
		r.addWords(builtMarker(code[:strings.IndexAny(code, "<(=/")] + "…"))
	default:
		return false
	}
	r.drop(end)
	return true
}

// attribute returns the value of the first of the named attributes that has
// one, as a line of text.
func (r *rewriter) attribute(t tag, names ...string) string {
	for _, name := range names {
		if a, ok := t.find(name); ok {
			if value := text.OneLine(r.valueOf(a)); value != "" {
				return value
			}
		}
	}
	return ""
}

var jsxTag = regexp.MustCompile(`</?(?:[A-Za-z](?:[^<>{}]|\{[^{}]*\}+)*)?>`)

func (r *rewriter) valueOf(a attribute) string {
	if !a.isScript {
		return r.fill(a.text())
	}
	if value, ok := r.evaluate(a.value); ok {
		return value
	}
	switch code := strings.TrimSpace(a.value); {
	case strings.HasPrefix(code, "<"):
		return jsxTag.ReplaceAllString(strings.NewReplacer("<code>", "`", "</code>", "`").Replace(code), "")
	case strings.HasPrefix(code, "[") && !strings.Contains(code, "{"):
		return strings.Join(stringsIn(code), ", ")
	case strings.HasPrefix(code, "require("):
		return strings.Join(stringsIn(code), "")
	case code == "true" || code == "false" || strings.Trim(code, "-.0123456789") == "":
		return code
	}
	return ""
}

// partial expands a component that is an imported Markdown file.
func (r *rewriter) partial(t tag) bool {
	i, ok := r.in.lookup(t.name)
	if !ok || !i.isMarkdown() {
		return false
	}
	in, marker := r.load(request{from: i.from, syntax: MDX, target: i.target})
	if in == nil {
		r.addWords(marker)
		return true
	}
	if i.export != "" && (strings.Contains(in.text, "const "+i.export) || strings.Contains(in.text, "function "+i.export)) {
		return false // a function, which only a build can run
	}
	for _, a := range t.attributes {
		in.set(a.name, text.OneLine(r.valueOf(a)))
	}
	r.read(in, "")
	return true
}
