package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docent-mcp/docent/internal/text"
)

func (c *collector) code(node ast.Node) {
	if c.syntax == 0 && node.Kind() == ast.KindFencedCodeBlock {
		c.checkFence(node)
	}
	lines := node.Lines()
	if lines.Len() == 0 {
		return
	}
	start, end := lines.At(0).Start, blockEnd(node)
	block := CodeBlock{Start: int32(lineStart(c.source, start)), Lines: text.NewSpan(start, end)}
	if fence, ok := node.(*ast.FencedCodeBlock); ok {
		block.Start = int32(lineStart(c.source, max(0, int(block.Start)-1)))
		if fence.Info != nil {
			block.Language, block.Title, block.Meta = readFenceInfo(string(fence.Info.Segment.Value(c.bytes)))
		}
	}
	for i := range lines.Len() {
		if line := lines.At(i); line.Padding > 0 || i > 0 && line.Start != lines.At(i-1).Stop {
			block.code = string(lines.Value(c.bytes))
			break
		}
	}
	c.annotate(&block)
	c.prose(start, end)
	c.doc.Code = append(c.doc.Code, block)
}

var fenceTitle = regexp.MustCompile(`\b(?:title|file|filename)=(?:"([^"]*)"|'([^']*)'|([^\s"'}]+))|(?:^|\s)\[([^\]]+)\]`)

// readFenceInfo splits what follows an opening fence. The language may be
// followed at once by marks, as in "js{2}", "ts:line-numbers" or "rust,ignore".
func readFenceInfo(info string) (language, title, meta string) {
	rest := info
	if class, ok := strings.CutPrefix(strings.TrimLeft(info, "{ "), "."); ok && info[0] == '{' {
		rest = strings.TrimSuffix(class, "}")
	}
	end := skip(rest, 0, func(c byte) bool { return isNameByte(c) || c == '+' || c == '#' })
	if strings.HasPrefix(rest[end:], "=") {
		end = 0
	}
	language, meta = strings.ToLower(rest[:end]), strings.TrimSpace(strings.TrimPrefix(rest[end:], ","))
	if meta != "" {
		if match := fenceTitle.FindStringSubmatch(meta); match != nil {
			title = strings.Join(match[1:], "")
		}
	}
	return language, title, meta
}
