package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docent-mcp/docent/internal/text"
)

const maxHeading = 300

// explicitID matches "{#id}" and its relatives at the end of a heading.
var explicitID = regexp.MustCompile(`\s*\\?\{:?\s*(?:\.[\w-]+\s+)*#([^\s{}\\]+)[^{}]*\}$`)

func (c *collector) heading(node *ast.Heading) {
	lines := node.Lines()
	if lines.Len() == 0 {
		return
	}
	first, last := lines.At(0), lines.At(lines.Len()-1)
	start, body := lineStart(c.source, first.Start), lineEnd(c.source, max(last.Start, last.Stop-1))
	if !strings.Contains(c.source[start:first.Start], "#") {
		body = lineEnd(c.source, body) // past the underline
	}
	if len(c.doc.Sections) == 0 {
		c.opensWithHeading = !c.hasProse
	}
	c.doc.Sections = append(c.doc.Sections, Section{Level: int32(node.Level), Start: int32(start), Body: int32(body)})
	ids := c.takeIDs(body-1, first.Start)
	c.settleAnchors()

	line := strings.TrimRight(c.source[last.Start:last.Stop], " \t\n")
	end, id := last.Stop, ""
	if strings.HasSuffix(line, "}") {
		if match := explicitID.FindStringSubmatchIndex(line); match != nil {
			end, id = last.Start+match[0], line[match[2]:match[3]]
			c.remove(end, last.Start+len(line))
		}
	}
	plain := c.captured(node, end)
	plain.ids = append(ids, plain.ids...)
	generated := ""
	if id == "" {
		generated = c.slugs.generate(c.sluggedText(plain))
	}
	if id == "" && len(plain.ids) > 0 {
		// An id in a tag is the author's choice; the generated one works too.
		id, plain.ids[0] = plain.ids[0], generated
	}
	section := &c.doc.Sections[len(c.doc.Sections)-1]
	section.Heading, section.Anchor = text.Shorten(text.OneLine(plain.words.String()), maxHeading), generated
	if id != "" && id != generated {
		section.Anchor = c.slugs.unique(id)
	}
	c.noteHeadingTab(section.Heading)
	for _, other := range plain.ids {
		if other != section.Anchor {
			c.loose = append(c.loose, other)
		}
	}
	c.settleAnchors()
}

// sluggedText is what a heading's slug is made of. MDX generators other than
// Mintlify keep the space before a component that ends the heading.
func (c *collector) sluggedText(plain *plainText) string {
	slugged := strings.TrimLeft(plain.typeset(c.slugs.rule), " \t")
	if c.syntax&(MDX|LabelIDs) == MDX && strings.HasSuffix(slugged, " ") && !strings.HasSuffix(plain.words.String(), " ") {
		return slugged
	}
	return strings.TrimSpace(slugged)
}
