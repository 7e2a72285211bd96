package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docent-mcp/docent/internal/text"
)

func (c *collector) htmlBlock(node *ast.HTMLBlock) {
	at, end := node.Lines().At(0).Start, blockEnd(node)
	if node.HasClosure() {
		end = node.ClosureLine.Stop
	}
	for words := at; ; {
		n := strings.IndexByte(c.source[at:end], '<')
		if n < 0 {
			c.prose(words, end)
			return
		}
		t, ok := c.state.scanMarkup(at+n, end)
		if !ok {
			at += n + 1
			continue
		}
		c.prose(words, t.start)
		c.tag(t)
		if name := strings.ToLower(t.name); !t.closing && (name == "script" || name == "style") && node.HTMLBlockType == ast.HTMLBlockType1 {
			return // a program, not words
		}
		at, words = t.end, t.end
	}
}

// tag takes the ids and links of a tag. Comments are not served.
func (c *collector) tag(t tag) {
	switch {
	case t.name == "":
		c.remove(t.start, t.end)
		return
	case !t.isHTML():
		c.prose(t.start, t.end)
		if c.capture != nil {
			c.capture.words.WriteString(c.source[t.start:t.end])
		}
		return
	}
	isAnchor := strings.EqualFold(t.name, "a")
	for _, a := range t.attributes {
		switch name := strings.ToLower(a.name); {
		case a.value == "":
		case name == "id" || name == "name" && isAnchor:
			c.anchor(a.value)
		case (name == "href" || name == "src") && IsInternal(a.value) && !strings.ContainsAny(a.value, "{}"):
			place := text.NewSpan(a.start, a.start+len(a.value))
			c.target(Link{Image: name == "src", Label: text.Span{Start: place.End, End: place.End}}, t.get(name), place, "")
		}
	}
	if isAnchor && !t.closing && t.get("href") == "" && strings.HasPrefix(c.source[t.end:], "</a>") {
		c.remove(t.start, t.end+len("</a>"))
	}
}

func (c *collector) anchor(id string) {
	if n := len(c.doc.Sections); c.capture != nil && n > 0 && c.doc.Sections[n-1].Anchor == "" {
		c.capture.ids = append(c.capture.ids, id) // within the heading being read
		return
	}
	c.loose = append(c.loose, id)
}
