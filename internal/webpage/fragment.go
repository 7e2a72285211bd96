package webpage

import (
	"bytes"
	"cmp"
	"html/template"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// elements are those that a page may use. Each img is replaced before the policy sees it.
var elements = text.WordSet(`a abbr b blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
	hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strong sub summary sup table tbody td tfoot th thead tr u ul var wbr`)

var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(slices.DeleteFunc(slices.Collect(maps.Keys(elements)), func(name string) bool { return name == "img" })...)
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowRelativeURLs(true)
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("id", "title").Globally()
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#.-]+$`)).OnElements("code")
	p.AllowAttrs("colspan", "rowspan", "start").Matching(bluemonday.Integer).OnElements("td", "th", "ol")
	p.AllowAttrs("align").Matching(bluemonday.CellAlign).OnElements("td", "th")
	return p
})

// fragment renders a page as HTML that is safe to put inside any element: balanced, with
// no script, style or asset. It has the page's anchors, and its links to pages stay on this server.
func (s *Site) fragment(e *snapshot.Edition, page *snapshot.Page) template.HTML {
	unsafe, err := s.render(e, page)
	if err != nil { // its tags are nested too deeply
		return template.HTML("<pre>" + html.EscapeString(page.Text) + "</pre>") //nolint:gosec // escaped
	}
	return template.HTML(policy().SanitizeReader(unsafe).String()) //nolint:gosec // sanitised
}

func (s *Site) render(e *snapshot.Edition, page *snapshot.Page) (*bytes.Buffer, error) {
	rendered, err := page.UnsafeHTML(elements)
	if err != nil {
		return nil, err
	}
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(rendered, root)
	if err != nil {
		return nil, err
	}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	byID := map[string]*html.Node{}
	for _, node := range slices.Collect(root.Descendants()) {
		if id := attribute(node, "id"); id != "" && byID[id] == nil {
			byID[id] = node
		}
		if node.DataAtom == atom.Img {
			describeImage(node)
		}
		for i, a := range node.Attr {
			if a.Key != "href" {
				continue
			}
			if to, ok := s.files.Snapshot.Linked(e, a.Val); ok {
				node.Attr[i].Val = agentfiles.WithAnchor(s.files.PageURL(to.Edition, to.Page), to.Anchor)
			}
		}
	}
	for _, anchor := range page.Anchors {
		if byID[anchor.Name] == nil {
			holder := cmp.Or(byID[page.Sections[anchor.Section].Anchor], root)
			byID[anchor.Name] = &html.Node{Type: html.ElementNode, Data: "span", Attr: []html.Attribute{{Key: "id", Val: anchor.Name}}}
			holder.InsertBefore(byID[anchor.Name], holder.FirstChild)
		}
	}
	var out bytes.Buffer
	for node := range root.ChildNodes() {
		if err := html.Render(&out, node); err != nil {
			return nil, err
		}
	}
	return &out, nil
}

func attribute(node *html.Node, key string) string {
	if i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return node.Attr[i].Val
	}
	return ""
}

// describeImage leaves an image's words, as a link to it where it has a host.
func describeImage(node *html.Node) {
	source, words := attribute(node, "src"), cmp.Or(strings.TrimSpace(attribute(node, "alt")), "Image")
	node.Data, node.DataAtom, node.Attr = "em", atom.Em, nil
	node.AppendChild(&html.Node{Type: html.TextNode, Data: words})
	for above := range node.Ancestors() {
		if above.DataAtom == atom.A {
			return
		}
	}
	if source != "" && !markdown.IsInternal(source) {
		node.Data, node.DataAtom, node.Attr = "a", atom.A, []html.Attribute{{Key: "href", Val: source}}
	}
}

// A fragmentCache keeps rendered pages, and starts afresh when it is full, so that a crawler cannot fill the memory.
type fragmentCache struct {
	mu        sync.Mutex
	fragments map[*snapshot.Page]func() template.HTML
	bytes     int
}

func (c *fragmentCache) get(page *snapshot.Page, render func() template.HTML) template.HTML {
	const maxBytes, entryBytes = 16 << 20, 256
	c.mu.Lock()
	fragment := c.fragments[page]
	if fragment == nil {
		if c.fragments == nil || c.bytes > maxBytes {
			c.fragments, c.bytes = map[*snapshot.Page]func() template.HTML{}, 0
		}
		fragment = sync.OnceValue(render)
		c.fragments[page], c.bytes = fragment, c.bytes+len(page.Text)+entryBytes
	}
	c.mu.Unlock()
	return fragment()
}
