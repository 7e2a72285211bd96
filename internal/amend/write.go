package amend

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/text"
)

var (
	plainText = regexp.MustCompile(`^[\pL/_](?:[\pL\pN\pM_./()%+-]| [\pL\pN(&]|#\b)*$`)
	// Generators still read YAML 1.1, where these are no strings.
	yamlWords = text.WordSet("y n yes no on off true false null")
	tomlKey   = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

// isPlain reports whether every YAML parser reads s, without quotes, as that string.
func isPlain(s string) bool {
	return plainText.MatchString(s) && !yamlWords[strings.ToLower(s)] && strings.Trim(s, "_0123456789.") != ""
}

func isUnprintable(r rune) bool { return r <= 0xFFFF && !unicode.IsPrint(r) }

// Quote writes a string in the double quotes that YAML, JSON, TOML and JavaScript share.
func Quote(s string) string {
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case isUnprintable(r):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

func (d *Document) quoted(s string, quote byte) string {
	switch {
	case d.format == jsonFormat:
	case quote == '\'' && !strings.Contains(s, "'") && !strings.ContainsFunc(s, isUnprintable):
		return "'" + s + "'"
	case quote == 0 && d.format == yamlFormat && isPlain(s):
		return s
	}
	return Quote(s)
}

func (d *Document) key(n *Node) string {
	if d.format == tomlFormat && n.keyQuote == 0 && tomlKey.MatchString(n.Key) {
		return n.Key
	}
	return d.quoted(n.Key, n.keyQuote)
}

// keyOf returns what stands before a value in holder: its key and a sign, or nothing in a list.
func (d *Document) keyOf(n, holder *Node) string {
	switch {
	case holder.Kind != Map:
		return ""
	case d.format == tomlFormat:
		return d.key(n) + " = "
	}
	return d.key(n) + ": "
}

func (n *Node) brackets() (opening, closing string) {
	if n.Kind == Map {
		return "{", "}"
	}
	return "[", "]"
}

// inline writes a value on one line.
func (d *Document) inline(n *Node) string {
	switch n.Kind {
	case String:
		return d.quoted(n.text, n.quote)
	case Null:
		return "null"
	case Literal, Other:
		return n.text
	}
	entries := make([]string, len(n.Children))
	for i, child := range n.Children {
		entries[i] = d.keyOf(child, n) + d.inline(child)
	}
	opening, closing := n.brackets()
	return opening + strings.Join(entries, ", ") + closing
}

// spread writes a JSON value with a line for each entry, from a line that has the given indent.
func (d *Document) spread(n *Node, indent, step string) string {
	if len(n.Children) == 0 {
		return d.inline(n)
	}
	inner := indent + step
	entries := make([]string, len(n.Children))
	for i, child := range n.Children {
		entries[i] = "\n" + inner + d.keyOf(child, n) + d.spread(child, inner, step)
	}
	opening, closing := n.brackets()
	return opening + strings.Join(entries, ",") + "\n" + indent + closing
}
