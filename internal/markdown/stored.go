package markdown

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/docent-mcp/docent/internal/record"
	"github.com/docent-mcp/docent/internal/text"
)

// Record lists a document's fields in a snapshot file. Stored files depend on
// their order: add to the end of a record, and never move or remove a field.
func (d *Document) Record(c *record.Coder) {
	c.Strings(&d.Title, &d.Description, &d.Text)
	d.recordContract(c)
	record.List(c, &d.Sections, func(s *Section) {
		c.Strings(&s.Heading, &s.Anchor)
		for _, n := range []*int32{&s.Level, &s.Parent, &s.Start, &s.Body, &s.End, &s.TreeEnd} {
			record.Int(c, n)
		}
	})
	record.List(c, &d.Anchors, func(a *Anchor) {
		c.String(&a.Name)
		record.Int(c, &a.Section)
	})
	record.List(c, &d.Links, func(l *Link) {
		c.Strings(&l.Written, &l.From)
		d.recordSpan(c, &l.Target)
		d.recordSpan(c, &l.Label)
		c.Bools(&l.Image)
	})
	record.List(c, &d.Code, func(b *CodeBlock) {
		c.Strings(&b.Language, &b.Title, &b.Meta, &b.AlternativesGroup, &b.code)
		record.Int(c, &b.Start)
		d.recordSpan(c, &b.Lines)
		c.Require(b.Start >= 0 && int(b.Start) <= len(d.Text), "a code block")
	})
	record.Values(c, &d.Markup, d.recordSpan)
	record.List(c, &d.origins, func(o *origin) {
		record.Int(c, &o.offset)
		record.Int(c, &o.line)
		c.String(&o.path)
		c.Require(o.offset >= 0, "a source position")
	})
	RecordProblems(c, &d.OpenFences)
	c.Require(len(d.origins) > 0 && len(d.Text) < math.MaxInt32/2 && d.hasSoundOutline(), "a page's outline")
}

// RecordProblems lists the fields of problems in a snapshot file.
func RecordProblems(c *record.Coder, problems *[]text.Problem) {
	record.List(c, problems, func(p *text.Problem) {
		c.Strings(&p.Path, &p.Message, &p.Kind)
		record.Int(c, &p.Line)
		c.Bools(&p.Minor)
	})
}

func (d *Document) recordSpan(c *record.Coder, s *text.Span) {
	record.Int(c, &s.Start)
	record.Int(c, &s.End)
	if s.Start < 0 || s.Start > s.End || int(s.End) > len(d.Text) {
		c.Require(false, "a range of text")
	}
}

// recordContract stores the JSON that read_page gives, which is a public shape.
func (d *Document) recordContract(c *record.Coder) {
	const bytesPerJSONByte = 32 // at worst, for a list of empty items
	var data []byte
	var err error
	if d.Contract != nil {
		data, err = json.Marshal(d.Contract)
	}
	if c.Bytes(&data); c.Reading() && len(data) > 0 && c.Spend(bytesPerJSONByte*int64(len(data))) {
		err = json.Unmarshal(data, &d.Contract)
	}
	c.Fail(err)
}

// hasSoundOutline reports whether sections, anchors and markup keep the promises that Document makes.
func (d *Document) hasSoundOutline() bool {
	const deepestLevel = 6
	var end int32
	for i, s := range d.Sections {
		if s.Start != end || !slices.IsSorted([]int32{s.Start, s.Body, s.End, s.TreeEnd, int32(len(d.Text))}) ||
			s.Level < 0 || s.Level > deepestLevel || s.Parent < -1 || int(s.Parent) >= i || s.Parent >= 0 && d.Sections[s.Parent].Level >= s.Level {
			return false
		}
		end = s.End
	}
	return len(d.Sections) > 0 && int(end) == len(d.Text) &&
		!slices.ContainsFunc(d.Anchors, func(a Anchor) bool { return a.Section < 0 || int(a.Section) >= len(d.Sections) }) &&
		slices.IsSortedFunc(d.Markup, func(a, b text.Span) int { return int(a.Start - b.Start) })
}
