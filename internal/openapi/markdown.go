package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/text"
)

// The bounds of one list of fields, and of a page.
const (
	maxListBytes = 12_000
	maxPageBytes = 60_000
	maxDepth     = 6
)

type page struct {
	strings.Builder
	spec *Spec
}

// Markdown describes an operation: its parameters, body and responses.
func (s *Spec) Markdown(op *Operation) string {
	p, whole := &page{spec: s}, s.whole(op)
	p.paragraph(join(" ", code(op.Name), labelled("operationId", op.ID), when(op.Deprecated, "**Deprecated.**")))
	p.paragraph(prose(whole.get("summary")))
	p.paragraph(prose(whole.get("description")))
	servers := []string{code(whole.get("host").string() + whole.get("basePath").string())}
	for _, server := range first(whole.get("servers").list(), 10) {
		servers = append(servers, code(server.get("url").string()))
	}
	if list := join(", ", servers...); list != "" {
		p.paragraph("Servers: " + list)
	}
	p.security(whole)
	var bodies, parameters []*node
	for _, parameter := range whole.get("parameters").list() {
		if parameter = s.resolve(parameter); parameter.get("in").string() == "body" {
			bodies = append(bodies, parameter)
		} else if parameter.get("name") != nil {
			parameters = append(parameters, parameter)
		}
	}
	if len(parameters) > 0 {
		p.paragraph("## Parameters")
		p.list(func(l *fieldList) {
			for _, parameter := range parameters {
				notes := join(", ", brief(parameter.get("in")), when(parameter.get("required").isTrue(), "required"))
				l.field(0, parameter.get("name").string(), notes, parameter, cmp.Or(parameter.get("schema"), parameter))
			}
		})
	}
	if body := s.resolve(whole.get("requestBody")); body != nil {
		bodies = append(bodies, body)
	}
	for _, body := range first(bodies, 1) {
		p.paragraph("## Request body")
		p.paragraph(when(body.get("required").isTrue(), "Required."))
		p.payload(body)
	}
	if responses := whole.get("responses"); len(responses.list()) > 0 {
		p.paragraph("## Responses")
		for status, response := range responses.all() {
			if !strings.HasPrefix(status, "x-") && p.Len() < maxPageBytes {
				p.paragraph("### " + text.OneLine(status))
				p.payload(s.resolve(response))
			}
		}
	}
	p.paragraph(when(p.Len() >= maxPageBytes, "The rest is in the OpenAPI document."))
	return p.String()
}

// SchemaMarkdown describes the schema at a reference.
func (s *Spec) SchemaMarkdown(ref string) string {
	p := &page{spec: s}
	p.paragraph(prose(s.resolve(newRef(ref)).get("description")))
	p.schema("", newRef(ref))
	return p.String()
}

// Keywords is what a search should find an operation by, as Markdown.
func (s *Spec) Keywords(op *Operation) string {
	words := []string{code(op.Name), code(op.ID), brief(op.own.get("description"))}
	whole := s.whole(op)
	for _, tag := range first(whole.get("tags").list(), 10) {
		words = append(words, brief(tag))
	}
	for _, parameter := range first(whole.get("parameters").list(), 50) {
		words = append(words, code(s.resolve(parameter).get("name").string()))
	}
	for _, media := range first(s.resolve(whole.get("requestBody")).get("content").list(), 1) {
		if properties := s.resolve(media.get("schema")).get("properties"); properties != nil {
			for _, name := range first(properties.keys, 50) {
				words = append(words, code(name))
			}
		}
	}
	return "# " + text.Shorten(cmp.Or(op.Summary, op.Name), 120) + "\n\n" + join(" ", words...) + "\n"
}

func (p *page) paragraph(s string) {
	if s != "" {
		p.WriteString(strings.TrimRight(s, "\n") + "\n\n")
	}
}

func (p *page) security(whole *node) {
	var choices []string
	for _, requirement := range first(whole.get("security").list(), 10) {
		var needs []string
		for name, scopes := range requirement.all() {
			scheme := p.spec.resolve(whole.get("securitySchemes", name))
			facts := join(" ", brief(scheme.get("type")), brief(scheme.get("scheme")), brief(scheme.get("in")), code(scheme.get("name").string()))
			facts = join(", ", facts, when(len(scopes.items) > 0, "scopes "+code(scopes.json())))
			if needs = append(needs, join(": ", code(name)+when(facts != "", " ("+facts+")"), brief(scheme.get("description")))); len(needs) == 10 {
				break
			}
		}
		choices = append(choices, "- "+cmp.Or(join(" and ", needs...), "None"))
	}
	if len(choices) > 0 {
		p.paragraph("## Authorization")
		p.paragraph(when(len(choices) > 1, "One of:"))
		p.paragraph(strings.Join(choices, "\n"))
	}
}

// payload describes a request body or a response.
func (p *page) payload(n *node) {
	p.paragraph(prose(n.get("description")))
	p.list(func(l *fieldList) {
		for name, header := range n.get("headers").all() {
			header = p.spec.resolve(header)
			l.field(0, name, "header", header, cmp.Or(header.get("schema"), header))
		}
	})
	p.schema("", n.get("schema"))
	for mediaType, media := range n.get("content").all() {
		if p.Len() >= maxPageBytes {
			return
		}
		p.schema(mediaType, media.get("schema"))
		example := media.get("example")
		for _, named := range first(media.get("examples").list(), 1) {
			example = p.spec.resolve(named).get("value")
		}
		if example != nil && example.size < 2000 {
			p.paragraph(markdown.Fenced("json", example.json()))
		}
	}
}

func (p *page) schema(mediaType string, schema *node) {
	p.paragraph(join(": ", code(mediaType), join(", ", p.spec.typeOf(schema, 0), constraints(p.spec.resolve(schema)))))
	p.list(func(l *fieldList) { l.members(0, schema) })
}

// list writes fields to the greatest depth at which they fit.
func (p *page) list(write func(*fieldList)) {
	var best *fieldList
	for depth := 1; depth <= maxDepth; depth++ {
		l := &fieldList{spec: p.spec, depth: depth}
		if write(l); best == nil || !l.full() {
			best = l
		}
		if l.full() || !l.deeper {
			break
		}
	}
	p.paragraph(best.String())
	p.paragraph(when(best.full() || best.deeper, "Further fields are in the OpenAPI document."))
}

type fieldList struct {
	strings.Builder
	spec   *Spec
	depth  int
	deeper bool    // fields below depth were left out
	open   []*node // the schemas that are being written
	steps  int
}

func (l *fieldList) full() bool { return l.Len() > maxListBytes || l.steps > maxListBytes }

func (l *fieldList) field(level int, name, notes string, described, schema *node) {
	if level >= l.depth {
		l.deeper = true
	}
	if level >= l.depth || l.full() {
		return
	}
	target := l.spec.resolve(schema)
	facts := join(", ", l.spec.typeOf(schema, 0), notes, when(described != target && described.get("deprecated").isTrue(), "deprecated"), constraints(target))
	label := join(" ", code(name), when(facts != "" && name != "", "("+facts+")"), when(name == "", facts))
	fmt.Fprintf(l, "%s- %s\n", strings.Repeat("  ", level), join(": ", label, brief(cmp.Or(described.get("description"), target.get("description")))))
	l.members(level+1, schema)
}

func (l *fieldList) members(level int, schema *node) {
	schema = l.spec.resolve(schema)
	if l.steps++; !schema.isObject() || l.full() || len(l.open) > maxChain || slices.Contains(l.open, schema) {
		return
	}
	l.open = append(l.open, schema)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	for _, part := range schema.get("allOf").list() {
		l.members(level, part)
	}
	required := map[string]bool{}
	for _, name := range schema.get("required").list() {
		required[name.text] = true
	}
	for name, property := range schema.get("properties").all() {
		l.field(level, name, when(required[name], "required"), property, property)
	}
	if items := schema.get("items"); items != nil {
		l.members(level, items)
	}
	if values := schema.get("additionalProperties"); len(values.list()) > 0 {
		l.field(level, "", "under any other key", values, values)
	}
	for _, keyword := range []string{"oneOf", "anyOf"} {
		for i, option := range schema.get(keyword).list() {
			l.field(level, "", fmt.Sprintf("option %d", i+1), option, option)
		}
	}
}

func (s *Spec) typeOf(schema *node, depth int) string {
	name := ""
	if ref := schema.ref(); ref != "" {
		name = code(unescapeToken(ref[strings.LastIndexByte(ref, '/')+1:]))
	}
	schema = s.resolve(schema)
	types := []string{brief(schema.get("type"))}
	for _, one := range first(schema.get("type").list(), 7) {
		types = append(types, brief(one))
	}
	written := join(" or ", types...)
	if items := schema.get("items"); items != nil && depth < maxDepth {
		written = join(" of ", cmp.Or(written, "array"), s.typeOf(items, depth+1))
	}
	return join(" ", written, name)
}

func constraints(schema *node) string {
	var facts []string
	for _, key := range []string{"deprecated", "nullable", "readOnly", "writeOnly"} {
		facts = append(facts, when(schema.get(key).isTrue(), key))
	}
	for _, key := range []string{"format", "enum", "const", "default", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern"} {
		switch value := schema.get(key); {
		case value == nil:
		case value.size > maxListBytes:
			facts = append(facts, "a long "+key)
		case value.kind == str:
			facts = append(facts, labelled(key, value.text))
		default:
			facts = append(facts, labelled(key, value.json()))
		}
	}
	return join(", ", facts...)
}

// prose returns a description, which is Markdown, so that it cannot swallow what follows it.
func prose(n *node) string {
	s, open := strings.TrimSpace(text.Head(n.string(), maxListBytes)), ""
	for line := range strings.Lines(s) {
		line = strings.TrimSpace(line)
		if open != "" && strings.HasPrefix(line, open) && strings.Trim(line, open[:1]) == "" {
			open = ""
		} else if open == "" && (strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")) {
			open = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		}
	}
	return join("\n", s, open)
}

func brief(n *node) string { return text.Shorten(text.OneLine(text.Head(n.string(), 2000)), 1000) }

func code(s string) string {
	if s = text.Shorten(text.OneLine(text.Head(s, 2000)), 1000); s == "" {
		return ""
	}
	return markdown.CodeSpan(s)
}

func labelled(label, value string) string { return when(value != "", label+" "+code(value)) }

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
