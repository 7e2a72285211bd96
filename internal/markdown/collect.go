package markdown

import (
	"cmp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/docent-mcp/docent/internal/text"
)

const maxSummary = 200

// A collector walks a parsed page once, in source order. Its offsets are into
// source until applyEdits moves them to the served text.
type collector struct {
	source string
	bytes  []byte // source again, for goldmark
	state  *parseState
	site   Site
	slugs  slugger
	syntax Syntax
	notes  rewritten // what is left of them

	scratch          *scratch
	doc              *Document
	edits            []edit
	summary          string
	opensWithHeading bool

	proseEnd    int        // where the last words ended
	hasProse    bool       // words have been seen
	loose       []string   // ids that no words have followed yet
	capture     *plainText // set while a block's plain text is wanted
	overEscaped bool
	definitions []*ast.LinkReferenceDefinition
	headingTab  fenceNote
	usedLabels  map[string]bool
}

// plainText gathers what a reader sees of a heading or a paragraph.
type plainText struct {
	words    strings.Builder
	slugged  strings.Builder // without pseudo-tags, which a browser does not show
	code     []text.Span     // in slugged
	ids      []string
	end      int // text from here on is an explicit id
	inLink   bool
	ownWords bool // something is outside links
}

// scratch is the lists that grow while a page is collected, kept for the next.
type scratch struct {
	edits    []edit
	markup   []text.Span
	links    []Link
	sections []Section
	anchors  []Anchor
	code     []CodeBlock
	slabs    slabs
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newCollector(page rewritten, dialect Dialect, site Site) *collector {
	source := page.source
	scratch := scratches.Get().(*scratch) //nolint:forcetypeassert // the pool holds nothing else
	return &collector{
		scratch: scratch, edits: scratch.edits[:0], notes: page, syntax: dialect.Syntax,
		source: source, bytes: util.StringToReadOnlyBytes(source), site: site,
		doc: &Document{
			Markup: scratch.markup[:0], Links: scratch.links[:0], Sections: scratch.sections[:0], Anchors: scratch.anchors[:0], Code: scratch.code[:0],
			Problems: page.problems, OpenFences: page.openFences,
		},
		slugs:       slugger{rule: cmp.Or(dialect.Anchors, gitHubAnchors), repeats: map[string]int{IntroAnchor: 0}},
		overEscaped: isOverEscaped(source),
	}
}

// release gives the finished page lists of its own, and the scratch to the next.
func (c *collector) release() {
	s, d := c.scratch, c.doc
	s.edits, s.markup, s.links, s.sections, s.anchors, s.code = c.edits, d.Markup, d.Links, d.Sections, d.Anchors, d.Code
	s.slabs.keep(d)
	scratches.Put(s)
}

func (c *collector) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if c.syntax&TermIDs != 0 && (node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock) {
			c.terms(node)
		}
		switch node := node.(type) {
		case *ast.ThematicBreak:
			c.rule(node)
		case *ast.Heading:
			c.heading(node)
		case *ast.Paragraph:
			c.paragraph(node)
		case *ast.TextBlock:
			c.inlines(node)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			c.code(node)
		case *ast.HTMLBlock:
			c.htmlBlock(node)
		case *ast.LinkReferenceDefinition:
			c.definitions = append(c.definitions, node)
		default:
			c.blocks(node)
		}
	}
}

func (c *collector) paragraph(node *ast.Paragraph) {
	if c.summary != "" || node.Parent().Kind() != ast.KindDocument || strings.ContainsRune("|!:<{=", rune(c.source[node.Lines().At(0).Start])) {
		c.inlines(node)
		return
	}
	// A row of badges or links says nothing of the page, and neither does a label.
	plain := c.captured(node, len(c.source))
	if words := text.OneLine(plain.words.String()); plain.ownWords && (strings.Contains(words, " ") || len(words) > 20) {
		c.summary = text.Shorten(words, maxSummary)
	}
}

func (c *collector) captured(node ast.Node, end int) *plainText {
	plain := &plainText{end: end}
	c.capture = plain
	c.inlines(node)
	c.capture = nil
	return plain
}

func (c *collector) inlines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			c.words(node)
		case *ast.Link:
			c.link(node, node.Destination, node.Reference)
		case *ast.Image:
			c.link(node, node.Destination, node.Reference)
		case *ast.AutoLink:
			label := node.Label(c.bytes)
			c.literal(node.Pos()+1, node.Pos()+1+len(label))
		case *tagNode:
			c.tag(node.tag)
		default:
			c.inlines(node)
		}
	}
}

func (c *collector) words(node *ast.Text) {
	start, end := node.Segment.Start, node.Segment.Stop
	if node.IsRaw() {
		c.literal(start, end)
		return
	}
	if c.capture != nil {
		if end = min(end, c.capture.end); start > end {
			return
		}
		c.captureText(start, end, unescape)
		if node.SoftLineBreak() || node.HardLineBreak() {
			c.capture.add(" ")
		}
	}
	c.prose(start, end)
	if c.overEscaped {
		c.dropEscapes(start, end)
	}
}

// literal takes text in which nothing is escaped.
func (c *collector) literal(start, end int) {
	c.prose(start, end)
	if c.capture != nil {
		defer c.capture.noteCode(c.capture.slugged.Len())
		c.captureText(start, end, func(s string) string { return s })
	}
}

func (p *plainText) add(s string) { p.addAs(s, s) }

func (p *plainText) addAs(s, slugged string) {
	p.words.WriteString(s)
	p.slugged.WriteString(slugged)
	p.ownWords = p.ownWords || !p.inLink && strings.ContainsFunc(s, isLetterOrDigit)
}

// prose records words that a reader sees. What lies before them is markup.
func (c *collector) prose(start, end int) {
	if start < c.proseEnd || start >= end {
		return
	}
	c.markupUpTo(start)
	c.proseEnd = end
	c.takeIDs(end-1, -1)
	if (!c.hasProse || len(c.loose) > 0) && !isBlank(c.source[start:end]) {
		c.hasProse = true
		c.settleAnchors()
	}
}

func (c *collector) markupUpTo(offset int) {
	// Bullets and backticks hold no words, and are too many to list.
	for at := c.proseEnd; at < offset; at++ {
		if b := c.source[at]; !isSpace(b) && b != '`' && b != '-' && b != '+' {
			c.doc.Markup = append(c.doc.Markup, text.NewSpan(c.proseEnd, offset))
			return
		}
	}
}

// settleAnchors gives the loose ids to the current section. An id just above
// a heading waits for it, and so leads to that heading.
func (c *collector) settleAnchors() {
	for _, id := range c.loose {
		c.doc.Anchors = append(c.doc.Anchors, Anchor{id, int32(len(c.doc.Sections) - 1)})
	}
	c.loose = c.loose[:0]
}

func (c *collector) finish() {
	c.markupUpTo(len(c.source))
	c.takeIDs(len(c.source), -1)
	c.settleAnchors()
	c.dropUsedDefinitions()
}
