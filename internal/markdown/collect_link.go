package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/docent-mcp/docent/internal/text"
)

// link takes a link or an image. One that uses a definition elsewhere becomes
// an inline one, so that a section still has its links when read alone.
func (c *collector) link(node ast.Node, destination []byte, reference *ast.ReferenceLink) {
	image := node.Kind() == ast.KindImage
	c.label(node, image)
	tail := c.state.linkTails[node]
	written := util.BytesToReadOnlyString(destination)
	link := Link{Label: text.Span{Start: int32(node.Pos()) + 1, End: tail.Start}, Image: image}
	if reference != nil && strings.HasPrefix(string(reference.Value), "^") {
		return // a footnote, whose text is no target
	}
	if reference != nil {
		if c.usedLabels == nil {
			c.usedLabels = map[string]bool{}
		}
		c.usedLabels[util.ToLinkReference(reference.Value)] = true
		// Many uses of one long target must not multiply the page.
		if c.state.budget -= 16 * len(written); c.state.budget < 0 {
			return
		}
		c.replace(int(tail.Start), int(tail.Start)+1, "](")
		c.target(link, unescape(written), text.Span{Start: tail.Start + 1, End: tail.End}, ")")
		return
	}
	start := skip(c.source, int(tail.Start)+len("]("), func(b byte) bool { return isSpace(b) || b == '<' })
	if written != "" && strings.HasPrefix(c.source[start:], written) && IsInternal(written) {
		c.target(link, unescape(written), text.NewSpan(start, start+len(written)), "")
	}
}

func (c *collector) label(node ast.Node, image bool) {
	plain := c.capture
	if image {
		c.capture = nil // alternative text is no part of a heading
	}
	if c.capture != nil {
		c.capture.inLink = true
	}
	c.inlines(node)
	if c.capture = plain; plain != nil {
		plain.inLink = false
	}
}

// target puts a link's resolved target, then closer, in place of a span.
func (c *collector) target(link Link, written string, place text.Span, closer string) {
	served := written
	if IsInternal(written) {
		link.Written, link.Target, link.From = written, place, c.includedFile(place.Start)
		served = c.site.Resolve(written, link.From)
		c.doc.Links = append(c.doc.Links, link)
	}
	c.edits = append(c.edits, edit{Span: place, with: ServedTarget(served), suffix: closer})
}

var targetEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `"`, "%22", "'", "%27", "\n", "")

// ServedTarget returns an address as it stands within a served link.
func ServedTarget(address string) string { return targetEscapes.Replace(address) }

// IsInternal reports whether a link's target has no scheme or host.
func IsInternal(target string) bool {
	end := skip(target, 0, func(c byte) bool { return isWordByte(c) || c == '+' || c == '-' || c == '.' })
	return target != "" && !strings.HasPrefix(target, "//") && (end == 0 || !strings.HasPrefix(target[end:], ":"))
}

func (c *collector) dropUsedDefinitions() {
	for _, node := range c.definitions {
		if c.state.budget >= 0 && c.usedLabels[util.ToLinkReference(node.Label)] {
			c.remove(node.Lines().At(0).Start, blockEnd(node))
		}
	}
}
