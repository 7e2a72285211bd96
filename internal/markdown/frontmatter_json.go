package markdown

import (
	"encoding/json"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"
)

// maxJSONBytes stops aliases from making much of little.
const maxJSONBytes = 256 << 10

// JSON returns the value as YAML 1.2 reads it, with its keys in order. A date stays the text that it is.
func (m FrontMatter) JSON() (json.RawMessage, error) {
	out := m.appendJSON(nil)
	if len(out) > maxJSONBytes {
		return nil, errors.New("its front matter is larger than 256 KiB; shorten it")
	}
	return out, nil
}

func (m FrontMatter) appendJSON(out []byte) []byte {
	if m.node == nil || len(out) > maxJSONBytes {
		return append(out, "null"...)
	}
	switch m.node.Kind {
	case yaml.MappingNode:
		out = append(out, '{')
		for pair := range slices.Chunk(m.node.Content, 2) {
			key, _ := json.Marshal(pair[0].Value) // it is a string
			out = append(valueOf(pair[1]).appendJSON(append(append(out, key...), ':')), ',')
		}
		return closeJSON(out, '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range m.node.Content {
			out = append(valueOf(item).appendJSON(out), ',')
		}
		return closeJSON(out, ']')
	}
	var scalar any // a number, a boolean or null, on its way to JSON
	if slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null"}, m.node.ShortTag()) && m.node.Decode(&scalar) == nil {
		if encoded, err := json.Marshal(scalar); err == nil {
			return append(out, encoded...)
		}
	}
	encoded, _ := json.Marshal(m.node.Value) // it is a string
	return append(out, encoded...)
}

func closeJSON(out []byte, bracket byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, bracket)
}
