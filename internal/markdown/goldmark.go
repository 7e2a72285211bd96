package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/docent-mcp/docent/internal/text"
)

// maxNesting limits open blocks. Deeper quotes and lists read as text.
const maxNesting = 100

// commonMark is goldmark's own parser with three additions: where links end,
// the attributes of tags, and bounds on the work that a page can cause.
var commonMark = parser.NewParser(boundedSyntax...)

var boundedSyntax = []parser.Option{
	parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(htmlBlocks{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(
		util.Prioritized(codeSpans{parser.NewCodeSpanParser()}, 100),
		util.Prioritized(links{parser.NewLinkParser()}, 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(inlineTags{}, 400),
		util.Prioritized(parser.NewEmphasisParser(), 500),
	),
	parser.WithParagraphTransformers(util.Prioritized(definitions{}, 100)),
}

var stateKey = parser.NewContextKey()

// parseState is what the additions keep during one parse.
type parseState struct {
	source    string
	linkTails map[ast.Node]text.Span // from "]" to the link's end
	// budget is how many more bytes may be searched in vain for the end of a
	// construct. Without it, many unclosed ones take quadratic time.
	budget int
	// tagsAreInline keeps the tags that a rewritten page still has from
	// swallowing the Markdown that follows them.
	tagsAreInline bool
}

func stateOf(pc parser.Context) *parseState {
	state, _ := pc.Get(stateKey).(*parseState)
	return state
}

// parseTree parses source, which ends in a newline.
func parseTree(source string, tagsAreInline bool) (ast.Node, *parseState) {
	return parseWith(commonMark, source, tagsAreInline)
}

func parseWith(p parser.Parser, source string, tagsAreInline bool) (ast.Node, *parseState) {
	state := &parseState{source: source, tagsAreInline: tagsAreInline, linkTails: map[ast.Node]text.Span{}, budget: 64*len(source) + 1<<20}
	pc := parser.NewContext()
	pc.Set(stateKey, state)
	return p.Parse(gmtext.NewReader(util.StringToReadOnlyBytes(source)), parser.WithContext(pc)), state
}

func blockEnd(block ast.Node) int { return block.Lines().At(block.Lines().Len() - 1).Stop }

type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= maxNesting {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

type htmlBlocks struct{ parser.BlockParser }

func (h htmlBlocks) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	if stateOf(pc).tagsAreInline {
		return nil, parser.NoChildren
	}
	return h.BlockParser.Open(parent, reader, pc)
}

type definitions struct{}

// Transform is charged as goldmark works: it copies a paragraph's remaining
// lines for each link definition that it takes out.
func (definitions) Transform(node *ast.Paragraph, reader gmtext.Reader, pc parser.Context) {
	state, lines := stateOf(pc), node.Lines()
	if lines.Len() == 0 {
		return
	}
	content := state.source[lines.At(0).Start:blockEnd(node)]
	if !strings.HasPrefix(strings.TrimLeft(content, " \t"), "[") {
		return
	}
	if cost := strings.Count(content, "]:") * lines.Len() / 2; cost <= state.budget {
		state.budget -= cost
		parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
	}
}

type codeSpans struct{ parser.InlineParser }

func (c codeSpans) Parse(parent ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	state := stateOf(pc)
	if state.budget < 0 {
		return nil
	}
	node := c.InlineParser.Parse(parent, block, pc)
	if unclosed, ok := node.(*ast.Text); ok {
		state.budget -= blockEnd(parent) - unclosed.Segment.Stop
	}
	return node
}

type links struct{ parser.InlineParser }

func (l links) Parse(parent ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	state := stateOf(pc)
	if state.budget < 0 {
		return nil
	}
	line, start := block.PeekLine()
	node := l.InlineParser.Parse(parent, block, pc)
	switch {
	case line[0] != ']':
	case node != nil:
		_, end := block.Position()
		state.linkTails[node] = text.NewSpan(start.Start, end.Start)
	case len(line) > 1 && line[1] == '(':
		state.budget -= len(line)
	}
	return node
}

func (l links) CloseBlock(parent ast.Node, block gmtext.Reader, pc parser.Context) {
	if closer, ok := l.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// A tagNode is a tag or, without a name, a comment within a line of text.
type tagNode struct {
	ast.BaseInline
	tag
}

var kindTag = ast.NewNodeKind("Tag")

func (*tagNode) Kind() ast.NodeKind { return kindTag }

func (n *tagNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

type inlineTags struct{}

func (inlineTags) Trigger() []byte { return []byte{'<'} }

func (inlineTags) Parse(parent ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	state := stateOf(pc)
	_, at := block.Position()
	t, ok := state.scanMarkup(at.Start, blockEnd(parent))
	if !ok {
		return nil
	}
	for ; t.end > at.Stop; _, at = block.Position() {
		block.AdvanceLine()
	}
	block.Advance(max(0, t.end-at.Start))
	return &tagNode{tag: t}
}

// scanMarkup reads the tag or comment at start, if it ends by limit.
func (s *parseState) scanMarkup(start, limit int) (t tag, ok bool) {
	if s.budget < 0 {
		return t, false
	}
	if strings.HasPrefix(s.source[start:limit], "<!--") {
		inner, _, closed := strings.Cut(s.source[start+2:limit], "-->")
		t, ok = tag{start: start, end: start + len("<!") + len(inner) + len("-->")}, closed
	} else {
		t, ok = scanTag(s.source[:limit], start, 0)
	}
	if !ok {
		s.budget -= t.end - start
	}
	return t, ok
}
