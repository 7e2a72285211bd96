package amend

import (
	"regexp"
	"strings"
)

// Brackets are those of JSON, of YAML's flow style, and of TOML's arrays and inline tables.

var commaNext = regexp.MustCompile(`^(?:\s|(?:#|//)[^\n]*\n|(?s:/\*.*?\*/))*,`)

// afterComma returns the offset after the comma that follows a value, if one does.
func (d *Document) afterComma(n *Node) (at int, found bool) {
	limit := n.parent.end
	if next := n.parent.child(n.Index() + 1); next != nil {
		limit = next.entry
	}
	comma := commaNext.FindString(d.text[n.end:max(limit, n.end)])
	return n.end + len(comma), comma != ""
}

var restOfLine = regexp.MustCompile(`^[ \t]*(?:(?:#|//).*|/\*.*\*/[ \t]*)?$`)

// hasOwnLines reports whether nothing but a comma and a comment shares a value's lines.
func (d *Document) hasOwnLines(n *Node) bool {
	end, _ := d.afterComma(n)
	return d.startsLine(n.entry) && end <= lineEnd(d.text, n.end) && restOfLine.MatchString(d.text[end:lineEnd(d.text, end)])
}

func (d *Document) insertInBrackets(holder *Node, index int, value *Node) []splice {
	previous, next := holder.child(index-1), holder.child(index)
	entry := d.keyOf(value, holder) + d.inline(value)
	if len(holder.Children) == 0 {
		if d.format != jsonFormat || holder.parent != nil && !d.startsLine(holder.entry) {
			return []splice{{holder.start + 1, holder.start + 1, entry}}
		}
		indent, end := d.indentAt(holder.start), holder.start+1
		inner := indent + d.step(holder)
		entry = "\n" + inner + d.keyOf(value, holder) + d.spread(value, inner, d.step(holder))
		if strings.TrimSpace(d.text[end:holder.end-1]) == "" {
			entry, end = entry+"\n"+indent, holder.end-1
		}
		return []splice{{holder.start + 1, end, entry}}
	}
	model := holder.child(max(index-1, 0))
	if !d.hasOwnLines(model) {
		if previous == nil {
			return []splice{{next.entry, next.entry, entry + ", "}}
		}
		return []splice{{previous.end, previous.end, ", " + entry}}
	}
	indent := d.indentAt(model.entry)
	if isCompact := model.Kind == value.Kind && model.end <= lineEnd(d.text, model.entry); d.format == jsonFormat && !isCompact {
		entry = d.keyOf(value, holder) + d.spread(value, indent, d.step(model))
	} else if model.Kind == Map && value.Kind == Map && d.format == jsonFormat && d.text[model.start+1] == ' ' {
		inline := d.inline(value)
		entry = d.keyOf(value, holder) + "{ " + inline[1:len(inline)-1] + " }"
	}
	if previous == nil {
		return []splice{{next.entry, next.entry, entry + ",\n" + indent}}
	}
	end := lineEnd(d.text, previous.end)
	if _, found := d.afterComma(previous); found {
		return []splice{{end, end, "\n" + indent + entry + ","}}
	}
	return []splice{{previous.end, previous.end, ","}, {end, end, "\n" + indent + entry}}
}

func (d *Document) removeFromBrackets(n *Node) (splices []splice) {
	holder := n.parent
	end, hasComma := d.afterComma(n)
	if len(holder.Children) == 1 && end < holder.end && holder.start < n.entry && strings.TrimSpace(d.text[holder.start+1:n.entry]+d.text[end:holder.end-1]) == "" {
		return []splice{{holder.start + 1, holder.end - 1, ""}}
	}
	start := n.entry
	if previous := holder.child(n.Index() - 1); previous != nil && !hasComma {
		comma, _ := d.afterComma(previous)
		if splices = append(splices, splice{comma - 1, comma, ""}); strings.Trim(d.text[comma:start], " ") == "" {
			start = comma
		}
	}
	if d.hasOwnLines(n) {
		return append(splices, d.wholeLines(n.entry, end))
	}
	if hasComma {
		end = len(d.text) - len(strings.TrimLeft(d.text[end:], " "))
	}
	return append(splices, splice{start, end, ""})
}

// step returns one level of a JSON text's indentation, as it is within a value or else around it.
func (d *Document) step(n *Node) string {
	for ; n != nil; n = n.parent {
		if first := n.child(0); first != nil && d.startsLine(first.entry) {
			return strings.TrimPrefix(d.indentAt(first.entry), d.indentAt(n.start))
		}
	}
	return "  "
}
