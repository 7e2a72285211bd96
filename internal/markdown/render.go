package markdown

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	gmhtml "github.com/yuin/goldmark/renderer/html"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var withTables = parser.NewParser(append(slices.Clone(boundedSyntax),
	parser.WithParagraphTransformers(util.Prioritized(tables{extension.NewTableParagraphTransformer()}, 200)),
	parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	parser.WithInlineParsers(util.Prioritized(extension.NewStrikethroughParser(), 500)),
)...)

type tables struct{ parser.ParagraphTransformer }

// Transform is charged for the cells that goldmark adds to short rows.
func (t tables) Transform(node *ast.Paragraph, reader gmtext.Reader, pc parser.Context) {
	const cellCost = 16
	state, lines, columns := stateOf(pc), node.Lines(), 0
	for i := range lines.Len() {
		columns = max(columns, strings.Count(state.source[lines.At(i).Start:lines.At(i).Stop], "|"))
	}
	if cost := cellCost * columns * lines.Len(); cost <= state.budget {
		state.budget -= cost
		t.ParagraphTransformer.Transform(node, reader, pc)
	}
}

// UnsafeHTML renders the page, with each section's anchor as its heading's id.
// Tags of the given elements pass as they are written, so the result must be
// sanitised; any other tag is shown as text.
func (d *Document) UnsafeHTML(elements map[string]bool) (*bytes.Buffer, error) {
	source := d.Text + "\n"
	root, _ := parseWith(withTables, source, true)
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Kind() == ast.KindHeading && node.Lines().Len() > 0 {
			at := int32(node.Lines().At(0).Start)
			if section := d.Sections[d.SectionAt(at)]; section.Level > 0 && at < section.Body {
				node.SetAttributeString("id", []byte(section.Anchor))
			}
		}
		return ast.WalkContinue, nil
	})
	var out bytes.Buffer
	return &out, renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(gmhtml.NewRenderer(), 1000),
		util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(tagRenderer(elements), 500),
	)).Render(&out, util.StringToReadOnlyBytes(source), root)
}

type tagRenderer map[string]bool

func (elements tagRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(kindTag, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
		if t, ok := node.(*tagNode); ok && entering && t.name != "" {
			written := string(source[t.start:t.end])
			if !elements[strings.ToLower(t.name)] {
				written = html.EscapeString(written)
			}
			_, err = w.WriteString(written)
		}
		return ast.WalkContinue, err
	})
}
