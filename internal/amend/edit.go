package amend

import (
	"slices"
	"strings"
)

// editable reports whether a value is still in a document that no edit has failed in.
func (n *Node) editable() bool {
	if n == nil || n.doc == nil || n.doc.err != nil {
		return false
	}
	for ; n.parent != nil; n = n.parent {
		if n.Index() < 0 {
			return false
		}
	}
	return n == n.doc.Root
}

// Set replaces a value by a copy of another. A string keeps its quotes where it can.
func (n *Node) Set(value *Node) {
	if !n.editable() || n.Kind == value.Kind && !n.isCollection() && n.text == value.text {
		return
	}
	d, value := n.doc, value.copy()
	value.quote = n.quote
	splices := []splice{{n.start, n.end, d.inline(value)}}
	switch {
	case n.parent == nil || n.isCollection() && !n.bracketed:
		d.refuse(n.entry)
		return
	case d.format == yamlFormat && !n.parent.bracketed:
		splices = d.setInBlock(n, value)
	case d.format == jsonFormat && d.startsLine(n.entry):
		splices[0].text = d.spread(value, d.indentAt(n.entry), d.step(n.parent))
	}
	n.Kind, n.text, n.Children, n.alias = value.Kind, value.text, value.Children, nil
	for _, child := range n.Children {
		child.parent = n
	}
	d.apply(n.entry, splices)
}

// Insert puts a copy of a value at an index of a list or, if Field has named it, of a mapping.
func (n *Node) Insert(index int, value *Node) {
	if n = n.Resolved(); !n.editable() {
		return
	}
	d, value := n.doc, value.copy()
	if n.Kind == List {
		value.Key = ""
	}
	if !n.isCollection() || n.Kind == Map && slices.ContainsFunc(n.Children, func(c *Node) bool { return c.Key == value.Key }) {
		d.refuse(n.entry)
		return
	}
	if n.parent != nil || n.Kind == List { // the keys of a whole file have little in common
		value.quoteLike(n.child(max(index-1, 0)))
	}
	var splices []splice
	switch {
	case d.format == yamlFormat && len(n.Children) == 0 && n.parent != nil && !n.parent.bracketed:
		splices = d.setInBlock(n, &Node{Kind: n.Kind, Children: []*Node{value}})
	case n.bracketed:
		splices = d.insertInBrackets(n, index, value)
	case d.format == tomlFormat:
		splices = d.insertInTable(n, value)
	default:
		splices = d.insertInBlock(n, index, value)
	}
	value.parent, n.Children = n, slices.Insert(n.Children, index, value)
	d.apply(n.entry, splices)
}

// Remove takes a value, with its key, out of its list or mapping.
func (n *Node) Remove() {
	if !n.editable() {
		return
	}
	d := n.doc
	var splices []splice
	switch {
	case n.parent == nil:
		d.refuse(n.entry)
		return
	case n.parent.bracketed:
		splices = d.removeFromBrackets(n)
	default:
		splices = d.removeLines(n)
	}
	n.parent.Children = slices.Delete(n.parent.Children, n.Index(), n.Index()+1)
	d.apply(n.entry, splices)
}

// Put sets the value at a path of keys, and makes the mappings on the way.
func (n *Node) Put(value *Node, keys ...string) {
	if len(keys) == 0 {
		n.Set(value)
		return
	}
	if child := n.Get(keys[0]); child != nil {
		child.Put(value, keys[1:]...)
		return
	}
	for _, key := range slices.Backward(keys[1:]) {
		value = MapOf(Field(key, value))
	}
	if n.Is(Null) {
		n.Set(MapOf(Field(keys[0], value)))
	} else {
		n.Insert(len(n.Items()), Field(keys[0], value))
	}
}

// Add adds a Field to the end of the mapping at a path of keys, which is made if it is missing.
func (n *Node) Add(field *Node, keys ...string) {
	if mapping := n.Get(keys...); mapping == nil || mapping.Is(Null) {
		n.Put(MapOf(field), keys...)
	} else {
		mapping.Insert(len(mapping.Items()), field)
	}
}

// Append adds a value to the list at a path of keys. A missing list is made,
// and a single string becomes its first item.
func (n *Node) Append(value *Node, keys ...string) {
	switch list := n.Get(keys...); {
	case list == nil || list.Is(Null):
		n.Put(ListOf(value), keys...)
	case list.Is(String):
		list.Set(ListOf(list.Resolved(), value))
	case list.Is(List):
		list.Insert(len(list.Items()), value)
	case list.editable():
		list.doc.refuse(list.entry)
	}
}

// quoteLike gives a new value the quotes of its neighbour, where that has them by choice.
func (n *Node) quoteLike(other *Node) {
	if other == nil {
		return
	}
	chosen := func(s string) bool { return other.doc.format == tomlFormat || isPlain(s) }
	if n.quote == 0 && chosen(other.text) {
		n.quote = other.quote
	}
	if n.keyQuote == 0 && isPlain(other.Key) {
		n.keyQuote = other.keyQuote
	}
	for i, child := range n.Children {
		if n.Kind == other.Kind {
			child.quoteLike(other.child(i))
		}
	}
}

func (d *Document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd returns the offset of the line end at or after an offset.
func lineEnd(s string, at int) int {
	if i := strings.IndexAny(s[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(s)
}

func (d *Document) startsLine(at int) bool {
	return strings.Trim(d.text[d.lineStart(at):at], " \t") == ""
}

// indentAt returns the spaces and tabs that an offset's line starts with.
func (d *Document) indentAt(at int) string {
	line := d.text[d.lineStart(at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// wholeLines removes the lines from one offset's to another's. A file that lacks a final line end stays so.
func (d *Document) wholeLines(start, end int) splice {
	start, end = d.lineStart(start), lineEnd(d.text, end)
	if i := strings.IndexByte(d.text[end:], '\n'); i >= 0 {
		return splice{start, end + i + 1, ""}
	}
	return splice{len(strings.TrimSuffix(d.text[:start], d.newline)), end, ""}
}

// atEnd adds lines to the end of the text.
func (d *Document) atEnd(lines string) splice {
	if d.text != "" && !strings.HasSuffix(d.text, "\n") {
		lines = "\n" + lines
	}
	return splice{len(d.text), len(d.text), lines + "\n"}
}

// removeLines removes an entry of a YAML block or a TOML table.
func (d *Document) removeLines(n *Node) []splice {
	holder, next := n.parent, n.parent.child(n.Index()+1)
	if d.format == yamlFormat && len(holder.Children) == 1 && holder.parent != nil {
		empty := d.inline(&Node{Kind: holder.Kind})
		if !d.startsLine(n.entry) {
			return []splice{{n.entry, n.end, empty}}
		}
		at := skipProperties(d.text[:lineEnd(d.text, holder.lead)], holder.lead)
		return []splice{{at, at, " " + empty}, d.wholeLines(n.entry, n.end)}
	}
	if !d.startsLine(n.entry) && next != nil { // it shares the line of a dash
		return []splice{{n.entry, skip(d.text, lineEnd(d.text, n.end), ""), ""}}
	}
	return []splice{d.wholeLines(n.entry, n.end)}
}

// skip passes white space, comments and the given punctuation.
func skip(s string, at int, punctuation string) int {
	for at < len(s) {
		switch rest := s[at:]; {
		case strings.IndexByte(" \t\r\n"+punctuation, rest[0]) >= 0:
			at++
		case rest[0] == '#':
			at = lineEnd(s, at)
		default:
			return at
		}
	}
	return at
}
