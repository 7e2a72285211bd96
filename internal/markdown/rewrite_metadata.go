package markdown

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// shownMetadata opens the page with the front matter that its site shows as content.
func (r *rewriter) shownMetadata(syntax Syntax, hasReference bool) {
	if syntax&MDX != 0 {
		for _, key := range []string{"openapi", "openapi-schema", "asyncapi"} {
			if operation := r.meta.Get(key).String(); operation != "" && !hasReference {
				r.paragraph(builtMarker("the API reference of " + operation))
			}
		}
		r.paragraph(CodeSpan(r.meta.Get("api").String()))
	}
	if syntax&Shortcodes != 0 {
		holder := holderOf(r.meta, "signatures")
		returns := holder.Get("returnType").String()
		for _, signature := range holder.Get("signatures").Strings() {
			if signature = joinWords(" returns ", CodeSpan(signature), CodeSpan(returns)); r.spend(len(signature)) {
				r.paragraph(signature)
			}
		}
	}
}

// withReference ends the page with the API reference that its front matter asks for.
func (r rewritten) withReference(f File) rewritten {
	if f.Reference != "" {
		if !isBlank(r.source) && !strings.HasSuffix(r.source, "\n\n") {
			r.source += "\n"
		}
		r.origins = append(r.origins, origin{int32(len(r.source)), 1, f.Path})
		r.source += strings.TrimRight(f.Reference, "\n") + "\n"
	}
	return r
}

// holderOf returns the mapping that has a key, at any depth. It follows no alias.
func holderOf(m FrontMatter, key string) FrontMatter {
	if m.node == nil || m.node.Kind != yaml.MappingNode {
		return FrontMatter{}
	}
	if m.Get(key).node != nil {
		return m
	}
	for pair := range slices.Chunk(m.node.Content, 2) {
		if holder := holderOf(FrontMatter{node: pair[1]}, key); holder.node != nil {
			return holder
		}
	}
	return FrontMatter{}
}
