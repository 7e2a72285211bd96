package amend

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	// Other is what only its own program understands: a YAML alias, or a value with a custom tag.
	Other Kind = iota
	Null
	String
	// Literal is a number, a date, true or false.
	Literal
	List
	Map
)

// A Node is a value in a Document, or one made to be put there. It stays
// valid through edits, until it is removed. A nil Node reads as empty.
type Node struct {
	Kind Kind
	// Key is set within a Map.
	Key      string
	Children []*Node

	text   string
	parent *Node
	doc    *Document
	alias  *Node // what a YAML alias stands for
	place
}

// A place is where and how a value is written.
type place struct {
	// entry is the offset of its key, of its dash, or else of its tag or anchor.
	// lead is the offset after the colon or dash. start and end hold the value alone.
	entry, lead, start, end int
	// bracketed is set for a collection that commas divide, and not lines.
	bracketed       bool
	quote, keyQuote byte
	// remark is the comment after a YAML item, which moves with it.
	remark string
	table  tomlTable
}

// Text makes a string.
func Text(s string) *Node { return &Node{Kind: String, text: s} }

// Number makes a number.
func Number(n float64) *Node { return &Node{Kind: Literal, text: strconv.FormatFloat(n, 'f', -1, 64)} }

// ListOf makes a list.
func ListOf(items ...*Node) *Node { return &Node{Kind: List, Children: items} }

// MapOf makes a mapping of values that Field has named.
func MapOf(fields ...*Node) *Node { return &Node{Kind: Map, Children: fields} }

// Field returns a copy of value with a key.
func Field(key string, value *Node) *Node {
	field := value.copy()
	field.Key = key
	return field
}

func (n *Node) copy() *Node {
	c := &Node{Kind: n.Kind, Key: n.Key, text: n.text, place: place{quote: n.quote, keyQuote: n.keyQuote, remark: n.remark}}
	for _, child := range n.Children {
		if child = child.copy(); n.Kind == List {
			child.Key = ""
		}
		c.add(child)
	}
	return c
}

// Resolved returns the value that a YAML alias stands for, and any other value itself.
func (n *Node) Resolved() *Node {
	if n != nil && n.alias != nil {
		return n.alias
	}
	return n
}

// Is reports whether there is a value of that kind, behind any alias.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Resolved().Kind == kind }

// Text returns a string or a literal.
func (n *Node) Text() string {
	if n.Is(String) || n.Is(Literal) {
		return n.Resolved().text
	}
	return ""
}

// Items returns the values in a list or a mapping. Edits do not change the result.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return slices.Clone(n.Resolved().Children)
}

// Get returns the value at a path of keys, or nil. Keys match in any letter
// case, of equal keys the last counts, and a YAML merge key is followed once.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		found := n.own(key)
		if merged := n.own("<<"); found == nil {
			for _, other := range append([]*Node{merged}, merged.Items()...) {
				if found == nil && (other == merged || merged.Is(List)) {
					found = other.own(key)
				}
			}
		}
		n = found
	}
	return n
}

func (n *Node) own(key string) *Node {
	if n.Is(Map) {
		for _, child := range slices.Backward(n.Resolved().Children) {
			if strings.EqualFold(child.Key, key) {
				return child
			}
		}
	}
	return nil
}

// All yields a value and all that is written within it.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return n == nil || yield(n) && !slices.ContainsFunc(slices.Clone(n.Children), func(child *Node) bool { return !child.walk(yield) })
}

// Parent returns the list or mapping that holds a value.
func (n *Node) Parent() *Node { return n.parent }

// Index returns a value's place in its parent, or -1.
func (n *Node) Index() int {
	if n.parent == nil {
		return -1
	}
	return slices.Index(n.parent.Children, n)
}

// File returns the name of a value's document.
func (n *Node) File() string { return n.doc.name }

// Line returns the line of its file on which a value's entry starts.
func (n *Node) Line() int { return 1 + strings.Count(n.doc.before+n.doc.text[:n.entry], "\n") }

func (n *Node) isCollection() bool { return n.Kind == List || n.Kind == Map }

func (n *Node) add(child *Node) {
	child.parent, n.Children = n, append(n.Children, child)
}

// child returns the value at an index, or nil.
func (n *Node) child(i int) *Node {
	if i < 0 || i >= len(n.Children) {
		return nil
	}
	return n.Children[i]
}
