package markdown

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// shownMetadata opens the page with the front matter that its site shows as content.
func (r *rewriter) shownMetadata(syntax Syntax) {
	if syntax&MDX != 0 {
		for _, key := range []string{"openapi", "openapi-schema", "asyncapi"} {
			if operation := r.meta.Get(key).String(); operation != "" {
				r.paragraph(builtMarker("the API reference of " + operation))
			}
		}
		r.paragraph(codeSpan(r.meta.Get("api").String()))
	}
	if syntax&Shortcodes != 0 {
		holder := holderOf(r.meta, "signatures")
		returns := holder.Get("returnType").String()
		for _, signature := range holder.Get("signatures").Strings() {
			if signature = joinWords(" returns ", codeSpan(signature), codeSpan(returns)); r.spend(len(signature)) {
				r.paragraph(signature)
			}
		}
	}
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
