package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docent-mcp/docent/internal/text"
)

// Parse makes the page that is served from a file.
func Parse(f File, dialect Dialect, site Site) *Document {
	dialect.Syntax = syntaxOf(f.Path, dialect.Syntax)
	contract, problems := readContract(f)
	c, err := collect(f, dialect, site, contract.markdown())
	if err != nil {
		c = newCollector(unchanged(f), dialect, site)
		c.doc.Problems = []text.Problem{{Path: f.Path, Kind: text.KindSyntax, Minor: true,
			Message: fmt.Sprintf("it is served as plain text, because the parser failed: %v; report this as a bug in Docent", err)}}
	}
	doc := c.doc
	doc.Contract, doc.Problems = contract, append(doc.Problems, problems...)
	doc.Title = cmp.Or(f.Meta.Get("title").String(), c.title(), site.DefaultTitle())
	doc.Description = cmp.Or(f.Meta.Get("description").String(), c.summary)
	lead := ""
	if f.Meta.Get("title").String() != "" && !c.hasTitleHeading() {
		lead = "# " + doc.Title + "\n\n"
	}
	doc.applyEdits(c.source, lead, c.edits, c.notes.origins)
	doc.nestSections(len(lead))
	c.release()
	return doc
}

// unchanged returns a file's text for a page that needs no rewriting.
func unchanged(f File) rewritten {
	source := f.endedBody
	if end := len(strings.TrimRight(source, " \t\n")); strings.HasPrefix(source[end:], "\n") {
		source = source[:end+1]
	} else {
		source = source[:end] + "\n"
	}
	return rewritten{source: source, origins: []origin{{line: int32(f.bodyLine), path: f.Path}}}
}

// collect parses a file and gathers its structure. A panic in the parser must
// not stop the other pages.
func collect(f File, dialect Dialect, site Site, contract string) (c *collector, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if dialect.Syntax == 0 {
		c = newCollector(unchanged(f).withContract(contract, f.Path).withReference(f), dialect, site)
	} else {
		c = newCollector(rewrite(f, dialect, site).withContract(contract, f.Path).withReference(f), dialect, site)
	}
	var root ast.Node
	root, c.state = parseTree(c.source, dialect.Syntax != 0)
	c.blocks(root)
	c.finish()
	return c, nil
}

// title is the heading that opens the page, else the first of level one.
func (c *collector) title() string {
	for i, s := range c.doc.Sections {
		if s.Level == 1 || i == 0 && c.opensWithHeading {
			return s.Heading
		}
	}
	return ""
}

func (c *collector) hasTitleHeading() bool {
	return len(c.doc.Sections) > 0 && c.doc.Sections[0].Level == 1
}

// nestSections adds the intro, and gives each section its parent and ends.
func (d *Document) nestSections(introBody int) {
	if len(d.Sections) == 0 || !isBlank(d.Text[:d.Sections[0].Start]) {
		intro := Section{Heading: d.Title, Anchor: IntroAnchor, Body: int32(min(introBody, len(d.Text)))}
		d.Sections = slices.Insert(d.Sections, 0, intro)
		for i := range d.Anchors {
			d.Anchors[i].Section++
		}
	}
	for i := range d.Anchors {
		d.Anchors[i].Section = max(0, d.Anchors[i].Section)
	}
	d.Sections[0].Start = 0
	end := int32(len(d.Text))
	open := int32(-1)
	for i := range d.Sections {
		s := &d.Sections[i]
		if i > 0 {
			d.Sections[i-1].End = s.Start
		}
		for ; open >= 0 && (d.Sections[open].Level >= s.Level || d.Sections[open].Level == 0); open = d.Sections[open].Parent {
			d.Sections[open].TreeEnd = s.Start
		}
		s.Parent, s.End, s.TreeEnd = open, end, end
		open = int32(i)
	}
}
