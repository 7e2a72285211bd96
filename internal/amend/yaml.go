package amend

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// yamlReader finds where each value ends, which the library does not say.
type yamlReader struct {
	text string
	// offsets has the offset of each character, and lines the first character of each line.
	offsets, lines []int
	anchored       map[*yaml.Node]*Node
	lost           bool
}

func parseYAML(s string) (*Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(s), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" && document.Content[0].Value == "" {
		return &Node{Kind: Map}, nil
	}
	r := &yamlReader{text: s, lines: []int{0}, anchored: map[*yaml.Node]*Node{}}
	for at, c := range s {
		r.offsets = append(r.offsets, at)
		if strings.ContainsRune("\n\u0085\u2028\u2029", c) || c == '\r' && !strings.HasPrefix(s[at:], "\r\n") {
			r.lines = append(r.lines, len(r.offsets))
		}
	}
	root := r.node(document.Content[0], 0)
	if r.lost {
		return nil, errLayout
	}
	return root, nil
}

func (r *yamlReader) offset(y *yaml.Node) int {
	if y.Line <= len(r.lines) {
		if i := r.lines[y.Line-1] + y.Column - 1; i < len(r.offsets) {
			return r.offsets[i]
		}
	}
	return len(r.text)
}

var property = regexp.MustCompile(`^\s*(?:&[\w-]+|!\S*)`)

// skipProperties passes an anchor and a tag.
func skipProperties(s string, at int) int {
	for range 2 {
		at += len(property.FindString(s[at:]))
	}
	return at
}

// node reads a value that follows the offset lead.
func (r *yamlReader) node(y *yaml.Node, lead int) *Node {
	n := &Node{place: place{entry: max(r.offset(y), lead), lead: lead}}
	isEmpty := y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
	switch hasProperties := y.Anchor != "" || y.Style&yaml.TaggedStyle != 0; {
	case hasProperties && isEmpty:
		n.start = skipProperties(r.text[:lineEnd(r.text, n.entry)], n.entry)
	case hasProperties:
		n.start = skip(r.text, skipProperties(r.text, n.entry), "")
	case isEmpty:
		n.entry, n.start = lead, lead
	default:
		n.start = n.entry
	}
	switch y.Kind {
	case yaml.AliasNode:
		n.text, n.alias = "*"+y.Value, r.anchored[y.Alias]
		n.end = r.expect(n.start, n.text)
	case yaml.ScalarNode:
		r.scalar(n, y)
	default:
		r.collection(n, y)
	}
	if y.Style&yaml.TaggedStyle != 0 && !slices.Contains([]string{"!!str", "!!seq", "!!map"}, y.Tag) {
		n.Kind, n.text, n.Children = Other, r.text[n.entry:max(n.end, n.entry)], nil
		n.start = n.entry
	}
	// An alias within its own anchor is left without a value, so the tree has no loop.
	if y.Anchor != "" {
		r.anchored[y] = n
	}
	return n
}

// expect returns the offset after a token that has to be at an offset.
func (r *yamlReader) expect(at int, token string) int {
	if !strings.HasPrefix(r.text[at:], token) {
		r.lost = true
		return at
	}
	return at + len(token)
}

var quotedScalar = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)

func (r *yamlReader) scalar(n *Node, y *yaml.Node) {
	switch n.Kind, n.text, n.end = Literal, y.Value, n.start; y.Tag {
	case "!!str":
		n.Kind = String
	case "!!null":
		n.Kind, n.text = Null, ""
	}
	if y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		n.quote, n.end = quoteAt(r.text, n.start), n.start+len(quotedScalar.FindString(r.text[n.start:]))
		r.lost = r.lost || n.end == n.start
		return
	}
	if y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		n.end = lineEnd(r.text, n.start)
	}
	// Without quotes there are no escapes, so only white space differs from the value.
	for word := range strings.FieldsSeq(y.Value) {
		n.end = r.expect(len(r.text)-len(strings.TrimLeftFunc(r.text[n.end:], unicode.IsSpace)), word)
	}
}

var remark = regexp.MustCompile(`^[ \t]+#[^\r\n]*`)

func (r *yamlReader) collection(n *Node, y *yaml.Node) {
	if n.Kind = List; y.Kind == yaml.MappingNode {
		n.Kind = Map
	}
	// A mapping of one key needs no braces within a list's brackets.
	n.bracketed, n.end = y.Style&yaml.FlowStyle != 0, n.start
	opening, closing := n.brackets()
	enclosed := n.bracketed && strings.HasPrefix(r.text[n.start:], opening)
	if enclosed {
		n.end++
	}
	for i := 0; i < len(y.Content); i++ {
		var child *Node
		switch {
		case n.Kind == Map:
			key := r.node(y.Content[i], n.end)
			lead := key.end
			if colon := skip(r.text, lead, ""); strings.HasPrefix(r.text[colon:], ":") {
				lead = colon + 1
			}
			i++
			child = r.node(y.Content[i], lead)
			child.Key, child.entry, child.keyQuote = y.Content[i-1].Value, key.entry, key.quote
		case n.bracketed:
			child = r.node(y.Content[i], n.end)
		default:
			dash := skip(r.text, n.end, "")
			child = r.node(y.Content[i], r.expect(dash, "-"))
			if child.entry = dash; !strings.Contains(r.text[dash:child.end], "\n") {
				child.remark = remark.FindString(r.text[child.end:])
			}
		}
		n.add(child)
		n.end = child.end
	}
	if enclosed {
		n.end = r.expect(skip(r.text, n.end, ","), closing)
	}
}

// column returns the spaces that reach as far into a line as an offset.
func (d *Document) column(at int) string {
	return strings.Repeat(" ", utf8.RuneCountInString(d.text[d.lineStart(at):at]))
}

// blockEntry writes a value with its key or dash, from a column that indent reaches.
func (d *Document) blockEntry(n *Node, in Kind, indent string) string {
	switch {
	case in == List && len(n.Children) > 0:
		return "- " + d.block(n, indent+"  ") + n.remark
	case in == List:
		return "- " + d.inline(n) + n.remark
	case len(n.Children) > 0:
		return d.key(n) + ":\n" + indent + "  " + d.block(n, indent+"  ")
	}
	return d.key(n) + ": " + d.inline(n)
}

func (d *Document) block(n *Node, indent string) string {
	entries := make([]string, len(n.Children))
	for i, child := range n.Children {
		entries[i] = d.blockEntry(child, n.Kind, indent)
	}
	return strings.Join(entries, "\n"+indent)
}

func (d *Document) insertInBlock(holder *Node, index int, value *Node) []splice {
	if len(holder.Children) == 0 {
		return []splice{d.atEnd(d.blockEntry(value, holder.Kind, ""))}
	}
	first := holder.Children[0].entry
	indent := d.column(first)
	entry := d.blockEntry(value, holder.Kind, indent)
	if index == 0 {
		return []splice{{first, first, entry + "\n" + indent}}
	}
	end := lineEnd(d.text, holder.Children[index-1].end)
	return []splice{{end, end, "\n" + indent + entry}}
}

// setInBlock replaces a value that a dash or a key of its own line leads.
func (d *Document) setInBlock(n, value *Node) []splice {
	indent, gap := d.column(n.entry)+"  ", ""
	if n.start == n.end {
		gap = " "
	}
	switch {
	case len(value.Children) == 0:
		return []splice{{n.start, n.end, gap + d.inline(value)}}
	case n.parent.Kind == List:
		return []splice{{n.start, n.end, gap + d.block(value, d.column(n.start)+gap)}}
	}
	start, end := len(strings.TrimRight(d.text[:n.start], " \t")), lineEnd(d.text, n.end)
	if d.startsLine(n.start) {
		return []splice{{n.start, n.end, d.block(value, d.column(n.start))}}
	}
	return []splice{{start, n.end, ""}, {end, end, "\n" + indent + d.block(value, indent)}}
}
