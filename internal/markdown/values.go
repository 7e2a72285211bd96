package markdown

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

// ValueOf lets a site's configuration be read as front matter is.
func ValueOf(node *yaml.Node) FrontMatter { return FrontMatter{node} }

// Entries yields the keys and values of a mapping in their order.
func (m FrontMatter) Entries() iter.Seq2[string, FrontMatter] {
	return func(yield func(string, FrontMatter) bool) {
		if m.node == nil || m.node.Kind != yaml.MappingNode {
			return
		}
		for pair := range slices.Chunk(m.node.Content, 2) {
			if !yield(pair[0].Value, valueOf(pair[1])) {
				return
			}
		}
	}
}

// Lines returns the Items that are single values, each on a line of its own
// and with its own line breaks kept.
func (m FrontMatter) Lines() string {
	var lines []byte
	for _, item := range m.Items() {
		if item.String() != "" {
			lines = append(append(lines, item.node.Value...), '\n')
		}
	}
	return string(lines)
}

// Tag returns the value's YAML tag, such as "!!str" or "!relative".
func (m FrontMatter) Tag() string {
	if m.node == nil {
		return ""
	}
	return m.node.ShortTag()
}
