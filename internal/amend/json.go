package amend

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// parseJSON allows comments and final commas.
func parseJSON(s string) (*Node, error) {
	value, err := hujson.Parse([]byte(s + "\n"))
	if err != nil {
		return nil, err
	}
	return jsonNode(value), nil
}

func jsonNode(value hujson.Value) *Node {
	n := &Node{place: place{entry: value.StartOffset, start: value.StartOffset, end: value.EndOffset}}
	switch v := value.Value.(type) {
	case *hujson.Object:
		n.Kind, n.bracketed = Map, true
		for _, member := range v.Members {
			child := jsonNode(member.Value)
			child.Key, child.entry = jsonNode(member.Name).text, member.Name.StartOffset
			n.add(child)
		}
	case *hujson.Array:
		n.Kind, n.bracketed = List, true
		for _, element := range v.Elements {
			n.add(jsonNode(element))
		}
	case hujson.Literal:
		switch v.Kind() {
		case '"':
			n.Kind, n.text = String, v.String()
		case 'n':
			n.Kind = Null
		default:
			n.Kind, n.text = Literal, string(v)
		}
	}
	return n
}

// jsonLength returns the length of the value that s starts with, or of all of s if that is faulty.
func jsonLength(s string) int {
	decoder := json.NewDecoder(strings.NewReader(s))
	if decoder.Decode(new(json.RawMessage)) != nil {
		return len(s)
	}
	return int(decoder.InputOffset())
}
