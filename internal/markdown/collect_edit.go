package markdown

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// An edit is one difference between the parsed source and the served text.
type edit struct {
	text.Span
	with string
	// suffix follows with, but a span that ends at this edit ends before it.
	suffix string
}

func (c *collector) replace(start, end int, with string) {
	c.edits = append(c.edits, edit{Span: text.NewSpan(start, end), with: with})
}

// remove deletes a span, and its lines if nothing else is on them.
func (c *collector) remove(start, end int) {
	s := c.source
	before := start
	for before > 0 && (s[before-1] == ' ' || s[before-1] == '\t') {
		before--
	}
	after := skip(s, end, func(b byte) bool { return b == ' ' || b == '\t' })
	if (before == 0 || s[before-1] == '\n') && after < len(s) && s[after] == '\n' {
		start, end = before, after+1
		if start == 0 || strings.HasSuffix(s[:start], "\n\n") {
			end = skip(s, end, func(b byte) bool { return b == '\n' })
		}
	}
	c.replace(start, end, "")
}

// applyEdits sets Text to lead and the edited source, and moves every offset
// from source to Text.
func (d *Document) applyEdits(source, lead string, edits []edit, origins []origin) {
	slices.SortStableFunc(edits, func(a, b edit) int { return int(a.Start - b.Start) })
	size, at, kept := len(lead)+len(source), int32(0), edits[:0]
	for _, e := range edits {
		if e.Start >= at { // else it lies within one that is made
			kept, at = append(kept, e), e.End
			size += len(e.with) + len(e.suffix) - int(e.End-e.Start)
		}
	}
	edits = kept
	d.Text = source
	if len(edits) > 0 || lead != "" {
		var out strings.Builder
		out.Grow(size)
		out.WriteString(lead)
		at = 0
		for _, e := range edits {
			out.WriteString(source[at:e.Start])
			out.WriteString(e.with)
			out.WriteString(e.suffix)
			at = e.End
		}
		out.WriteString(source[at:])
		d.Text = out.String()
	}
	d.Text = d.Text[:min(len(d.Text), len(strings.TrimRight(d.Text, "\n"))+1)]
	d.moveOffsets(mover{edits: edits, shift: int32(len(lead)), limit: int32(len(d.Text))}, originsAfter(edits, source, origins))
}

// originsAfter adds an origin behind each edit that takes lines away.
func originsAfter(edits []edit, source string, origins []origin) []origin {
	all := make([]origin, 0, len(origins))
	for _, e := range edits {
		if !strings.Contains(e.In(source), "\n") {
			continue
		}
		for len(origins) > 0 && origins[0].offset <= e.End {
			all, origins = append(all, origins[0]), origins[1:]
		}
		path, line := position(all[len(all)-1:], source, e.End)
		all = append(all, origin{e.End, int32(line), path})
	}
	return append(all, origins...)
}

func (d *Document) moveOffsets(m mover, origins []origin) {
	for i := range d.Sections {
		s := &d.Sections[i]
		s.Start, s.Body = m.move(s.Start), m.move(s.Body)
	}
	for i := range d.Links {
		link := &d.Links[i]
		link.Label = text.Span{Start: m.move(link.Label.Start), End: m.move(link.Label.End)}
		link.Target = m.replacement(link.Target)
	}
	for i := range d.Code {
		block := &d.Code[i]
		block.Start = m.move(block.Start)
		block.Lines = text.Span{Start: m.move(block.Lines.Start), End: m.move(block.Lines.End)}
	}
	markup := d.Markup[:0]
	for _, span := range d.Markup {
		if span = (text.Span{Start: m.move(span.Start), End: m.move(span.End)}); span.Start < span.End {
			markup = append(markup, span)
		}
	}
	for i := range origins {
		origins[i].offset = m.move(origins[i].offset)
	}
	d.Markup, d.origins = markup, origins
}

// A mover maps offsets across sorted edits. It is quickest for rising offsets.
type mover struct {
	edits []edit
	limit int32
	next  int // the edits before this one are in shift
	shift int32
}

func (e edit) growth() int32 { return int32(len(e.with)+len(e.suffix)) - (e.End - e.Start) }

// seek passes the edits that end by offset, and no others.
func (m *mover) seek(offset int32) {
	for m.next > 0 && m.edits[m.next-1].End > offset {
		m.next--
		m.shift -= m.edits[m.next].growth()
	}
	for m.next < len(m.edits) && m.edits[m.next].End <= offset {
		m.shift += m.edits[m.next].growth()
		m.next++
	}
}

func (m *mover) move(offset int32) int32 {
	if m.seek(offset); m.next < len(m.edits) {
		offset = min(offset, m.edits[m.next].Start)
	}
	return min(offset+m.shift, m.limit)
}

// replacement returns where the text that replaced a span stands.
func (m *mover) replacement(span text.Span) text.Span {
	end := m.move(span.End)
	if m.next == 0 || m.edits[m.next-1].Span != span {
		return text.Span{Start: end, End: end}
	}
	e := m.edits[m.next-1]
	end -= int32(len(e.suffix))
	return text.Span{Start: end - int32(len(e.with)), End: end}
}
