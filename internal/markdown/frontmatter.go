package markdown

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/text"
)

// FrontMatter is a page's metadata, or one value within it. Keys match in
// any letter case, and a missing value reads as empty.
type FrontMatter struct {
	node *yaml.Node
}

// Get returns the value at a path of keys.
func (m FrontMatter) Get(keys ...string) FrontMatter {
	for _, key := range keys {
		values := m.all(key)
		if len(values) == 0 {
			return FrontMatter{}
		}
		m = values[len(values)-1]
	}
	return m
}

func (m FrontMatter) all(key string) (values []FrontMatter) {
	if m.node == nil || m.node.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(m.node.Content, 2) {
		if strings.EqualFold(strings.TrimSpace(pair[0].Value), key) {
			values = append(values, valueOf(pair[1]))
		}
	}
	return values
}

func valueOf(node *yaml.Node) FrontMatter {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return FrontMatter{node}
}

// String returns a single value as it is written, on one line.
func (m FrontMatter) String() string { return text.OneLine(m.Text()) }

// Text returns a single value with its lines.
func (m FrontMatter) Text() string {
	if m.node == nil || m.node.Kind != yaml.ScalarNode || m.node.Tag == "!!null" {
		return ""
	}
	return strings.TrimSpace(m.node.Value)
}

// Keys returns the keys of a mapping, as they are written.
func (m FrontMatter) Keys() (keys []string) {
	if m.node != nil && m.node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(m.node.Content, 2) {
			keys = append(keys, pair[0].Value)
		}
	}
	return keys
}

// Exists reports whether there is a value, even an empty one.
func (m FrontMatter) Exists() bool { return m.node != nil }

// Items returns the items of a list, or any other value as a list of one.
func (m FrontMatter) Items() (items []FrontMatter) {
	switch {
	case m.node == nil || m.node.Tag == "!!null":
		return nil
	case m.node.Kind != yaml.SequenceNode:
		return []FrontMatter{m}
	}
	for _, item := range m.node.Content {
		items = append(items, valueOf(item))
	}
	return items
}

// Strings returns the Items that are single values.
func (m FrontMatter) Strings() (values []string) {
	for _, item := range m.Items() {
		if value := item.String(); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Number returns the value if it is one.
func (m FrontMatter) Number() (float64, bool) {
	if m.node == nil {
		return 0, false // as most are, and an error costs an allocation
	}
	n, err := strconv.ParseFloat(m.String(), 64)
	return n, err == nil
}

// True reports whether the value is a way of writing true.
func (m FrontMatter) True() bool { return m.is("true", "yes", "y", "on", "1") }

// False reports whether the value is a way of writing false.
func (m FrontMatter) False() bool { return m.is("false", "no", "n", "off", "0") }

func (m FrontMatter) is(words ...string) bool {
	return slices.Contains(words, strings.ToLower(m.String()))
}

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
