package markdown

import (
	"cmp"
	"sort"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docent-mcp/docent/internal/text"
)

// takeIDs makes the ids placed up to offset loose. It returns instead those
// that belong to a heading whose text begins at heading.
func (c *collector) takeIDs(offset, heading int) (own []string) {
	for ; len(c.notes.ids) > 0 && c.notes.ids[0].offset <= offset; c.notes.ids = c.notes.ids[1:] {
		id := c.notes.ids[0]
		if id.isLabel {
			id.name = c.slugs.rule.Slug(id.name)
		}
		if heading >= 0 && (id.primary || id.offset >= heading && c.syntax&MDX == 0) {
			own = append(own, id.name)
		} else if id.name != "" {
			c.loose = append(c.loose, id.name)
		}
	}
	return own
}

// addedAt returns the first span of added words that ends after offset.
func (c *collector) addedAt(offset int) (start, end int) {
	added := c.notes.added
	i := sort.Search(len(added), func(i int) bool { return int(added[i].End) > offset })
	if i == len(added) {
		return len(c.source), len(c.source)
	}
	return int(added[i].Start), int(added[i].End)
}

// captureText adds a run of text to the block being captured.
func (c *collector) captureText(start, end int, decode func(string) string) {
	for start < end {
		from, to := c.addedAt(start)
		from, to = min(max(from, start), end), min(to, end)
		written := c.source[start:from]
		if decoded := decode(written); c.slugs.rule.KeepsEntities {
			c.capture.addAs(decoded, written)
		} else {
			c.capture.add(decoded)
		}
		c.capture.words.WriteString(decode(c.source[from:to]))
		start = to
	}
}

// includedFile returns the file that the text at offset comes from, unless it is the page.
func (c *collector) includedFile(offset int32) string {
	if path := originAt(c.notes.origins, offset).path; path != c.notes.origins[0].path {
		return path
	}
	return ""
}

// annotate gives a block the set of tabs and the label that it stands under.
func (c *collector) annotate(block *CodeBlock) {
	note := c.headingTab
	for ; len(c.notes.fences) > 0 && c.notes.fences[0].offset <= int(block.Start); c.notes.fences = c.notes.fences[1:] {
		if c.notes.fences[0].offset == int(block.Start) {
			note = c.notes.fences[0]
		}
	}
	block.AlternativesGroup, block.Title = note.group, cmp.Or(block.Title, strings.Clone(text.Head(note.title, maxHeading)))
}

// noteHeadingTab follows tabs that a converter wrote as "#### [ Label ]"
// between rules. A set goes on while only a rule separates its tabs.
func (c *collector) noteHeadingTab(heading string) {
	label, opens := strings.CutPrefix(heading, "[ ")
	label, closes := strings.CutSuffix(label, " ]")
	if !opens || !closes {
		c.headingTab = fenceNote{}
		return
	}
	c.headingTab = fenceNote{title: label, group: cmp.Or(c.headingTab.group, "headings-"+strconv.Itoa(len(c.doc.Sections)))}
}

func (c *collector) rule(node ast.Node) {
	if next := node.NextSibling(); next == nil || next.Kind() != ast.KindHeading {
		c.headingTab = fenceNote{}
	}
}

// terms gives ids to the terms of a definition list: the lines of a paragraph
// that come before one which starts with a colon.
func (c *collector) terms(node ast.Node) {
	isDefinition := func(block ast.Node, line int) bool {
		return strings.HasPrefix(c.source[block.Lines().At(line).Start:], ": ")
	}
	lines, count := node.Lines(), 0
	for count < lines.Len() && !isDefinition(node, count) {
		count++
	}
	if next := node.NextSibling(); count == lines.Len() && (next == nil || next.Kind() != ast.KindParagraph || !isDefinition(next, 0)) {
		return
	}
	child := node.FirstChild()
	for i := range count {
		var term strings.Builder
		for ; child != nil && child.Pos() < lines.At(i).Stop; child = child.NextSibling() {
			_ = ast.Walk(child, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
				if words, ok := n.(*ast.Text); ok && entering {
					term.Write(words.Segment.Value(c.bytes))
				}
				return ast.WalkContinue, nil
			})
		}
		c.loose = append(c.loose, c.slugs.generate(strings.TrimSpace(unescape(term.String()))))
	}
}
