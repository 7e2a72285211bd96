package amend

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlTable says where a table that has no braces takes a new key.
type tomlTable struct {
	// last is the end of its last line, be that its header, or 0 if it has none.
	last int
	// dotted is what the keys on that line have before their last part.
	dotted string
}

func parseTOML(s string) (*Node, error) {
	// The parser alone accepts a key that is defined twice.
	if err := toml.Unmarshal([]byte(s), &map[string]any{}); err != nil {
		return nil, err
	}
	root := &Node{Kind: Map}
	r, table := tomlReader{s, map[tomlName]*Node{}}, root
	var parser unstable.Parser
	for parser.Reset([]byte(s)); parser.NextExpression(); {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			r.keyValue(table, expression)
			continue
		}
		keys := tomlKeys(expression)
		if table = r.descend(root, keys); expression.Kind == unstable.ArrayTable {
			list := r.named[tomlName{r.descend(root, keys[:len(keys)-1]), string(keys[len(keys)-1].Data)}]
			list.Kind, table = List, &Node{Kind: Map}
			list.add(table)
		}
		table.entry, table.end = strings.LastIndexByte(s[:keys[0].Raw.Offset], '\n')+1, rawEnd(keys[len(keys)-1])
		table.table = tomlTable{last: table.end}
	}
	return root, parser.Error()
}

type tomlName struct {
	table *Node
	key   string
}

type tomlReader struct {
	text  string
	named map[tomlName]*Node
}

func tomlKeys(n *unstable.Node) (keys []*unstable.Node) {
	for parts := n.Key(); parts.Next(); {
		keys = append(keys, parts.Node())
	}
	return keys
}

func rawEnd(n *unstable.Node) int { return int(n.Raw.Offset + n.Raw.Length) }

// descend returns the table that keys name, which in an array of tables is the last.
func (r tomlReader) descend(table *Node, keys []*unstable.Node) *Node {
	for _, key := range keys {
		name := tomlName{table, string(key.Data)}
		if r.named[name] == nil {
			r.named[name] = &Node{Kind: Map, Key: name.key, place: place{entry: int(key.Raw.Offset), end: rawEnd(key)}}
			table.add(r.named[name])
		}
		if table = r.named[name]; table.Kind == List {
			table = table.Children[len(table.Children)-1]
		}
	}
	return table
}

func (r tomlReader) keyValue(table *Node, pair *unstable.Node) *Node {
	keys := tomlKeys(pair)
	first, last := int(keys[0].Raw.Offset), keys[len(keys)-1]
	n := r.value(pair.Value(), skip(r.text, rawEnd(last), "="))
	n.Key, n.entry, n.keyQuote = string(last.Data), first, quoteAt(r.text, int(last.Raw.Offset))
	r.descend(table, keys[:len(keys)-1]).add(n)
	for i, key := range keys {
		holder := r.descend(table, keys[:i])
		if holder.table = (tomlTable{n.end, r.text[first:key.Raw.Offset]}); !holder.bracketed {
			holder.end = n.end
		}
	}
	return n
}

func (r tomlReader) value(value *unstable.Node, start int) *Node {
	n := &Node{Kind: Literal, text: string(value.Data), place: place{entry: start, start: start, end: rawEnd(value)}}
	switch value.Kind {
	case unstable.String:
		n.Kind, n.quote = String, quoteAt(r.text, start)
	case unstable.Array, unstable.InlineTable:
		n.Kind, n.text, n.bracketed = List, "", true
		if value.Kind == unstable.InlineTable {
			n.Kind = Map
		}
		at := start + 1
		for children := value.Children(); children.Next(); {
			if n.Kind == Map {
				at = r.keyValue(n, children.Node()).end
				continue
			}
			child := r.value(children.Node(), skip(r.text, at, ","))
			n.add(child)
			at = child.end
		}
		n.end = skip(r.text, at, ",") + 1
	}
	return n
}

func quoteAt(s string, at int) byte {
	if at < len(s) && (s[at] == '"' || s[at] == '\'') {
		return s[at]
	}
	return 0
}

// insertInTable adds a line to a table, or a table to the file.
func (d *Document) insertInTable(table, value *Node) []splice {
	if isTable := value.Kind == Map && len(value.Children) > 0; !isTable && table.table.last > 0 {
		end := lineEnd(d.text, table.table.last)
		return []splice{{end, end, "\n" + d.indentAt(table.table.last) + table.table.dotted + d.keyOf(value, table) + d.inline(value)}}
	} else if !isTable && table.parent == nil {
		return []splice{{0, 0, d.keyOf(value, table) + d.inline(value) + "\n"}}
	}
	var header []string
	for above := table; above.parent != nil; above = above.parent {
		header = append(header, d.key(above))
	}
	slices.Reverse(header)
	fields := []*Node{value}
	for len(fields) == 1 && fields[0].Kind == Map {
		header, fields = append(header, d.key(fields[0])), fields[0].Children
	}
	lines := "[" + strings.Join(header, ".") + "]"
	for _, field := range fields {
		lines += "\n" + d.key(field) + " = " + d.inline(field)
	}
	if d.text != "" {
		lines = "\n" + lines
	}
	return []splice{d.atEnd(lines)}
}
