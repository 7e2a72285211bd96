package openapi

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

type kind uint8

const (
	object kind = iota
	array
	str
	literal // a number, a boolean or null, as JSON writes it
)

// A node is a JSON value whose keys keep their order. A nil node is an absent value.
type node struct {
	kind  kind
	text  string
	keys  []string // of an object, one for each of items
	items []*node
	size  int // of its JSON, in bytes
}

func newString(s string) *node  { return &node{kind: str, text: s, size: quotedSize(s)} }
func newLiteral(s string) *node { return &node{kind: literal, text: s, size: len(s)} }
func newContainer(k kind) *node { return &node{kind: k, size: len("{}")} }
func newObject() *node          { return newContainer(object) }
func newRef(ref string) *node   { return newObject().add("$ref", newString(ref)) }

// add appends a value, if there is one. An array ignores the key.
func (n *node) add(key string, value *node) *node {
	if value == nil {
		return n
	}
	if n.kind == object {
		n.keys, n.size = append(n.keys, key), n.size+quotedSize(key)+len(":")
	}
	n.items, n.size = append(n.items, value), n.size+value.size+len(",")
	return n
}

func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		if n == nil {
			return nil
		}
		i := slices.Index(n.keys, key)
		if i < 0 {
			return nil
		}
		n = n.items[i]
	}
	return n
}

// all yields the members of an object, or with empty keys those of an array.
func (n *node) all() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		for i, item := range n.list() {
			if !yield(n.key(i), item) {
				return
			}
		}
	}
}

func (n *node) key(i int) string {
	if n.kind != object {
		return ""
	}
	return n.keys[i]
}

func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) string() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) isTrue() bool   { return strings.EqualFold(n.string(), "true") }
func (n *node) isObject() bool { return n != nil && n.kind == object }
func (n *node) ref() string    { return n.get("$ref").string() }

// filtered returns a container with the members that keep accepts.
func (n *node) filtered(keep func(key string, value *node) bool) *node {
	if n == nil {
		return nil
	}
	kept := newContainer(n.kind)
	for key, value := range n.all() {
		if keep(key, value) {
			kept.add(key, value)
		}
	}
	return kept
}

func (n *node) json() string {
	var out bytes.Buffer
	n.write(&out)
	return out.String()
}

func (n *node) write(out *bytes.Buffer) {
	switch n.kind {
	case str:
		writeQuoted(out, n.text)
	case literal:
		out.WriteString(n.text)
	case object, array:
		out.WriteByte("{["[n.kind])
		for i, item := range n.items {
			if i > 0 {
				out.WriteByte(',')
			}
			if n.kind == object {
				writeQuoted(out, n.keys[i])
				out.WriteByte(':')
			}
			item.write(out)
		}
		out.WriteByte("}]"[n.kind])
	}
}

func writeQuoted(out *bytes.Buffer, s string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	out.Truncate(out.Len() - len("\n"))
}

// quotedSize is at least the size of a string in JSON.
func quotedSize(s string) int {
	size := len(s) + len(`""`)
	for _, r := range s {
		switch {
		case r == '"', r == '\\', r == '\n', r == '\t':
			size++
		case r < ' ', r == '\u2028', r == '\u2029', r == '\uFFFD':
			size += len(`u0000`)
		}
	}
	return size
}

var (
	escapeToken   = strings.NewReplacer("~", "~0", "/", "~1", "%", "%25").Replace
	unescapeToken = strings.NewReplacer("~1", "/", "~0", "~").Replace
)
