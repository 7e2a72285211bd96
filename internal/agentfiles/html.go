package agentfiles

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/snapshot"
)

const style = `:root{color-scheme:light dark}body{font:1rem/1.6 system-ui,sans-serif;max-width:48rem;margin:0 auto;padding:1rem;overflow-wrap:break-word}` +
	`header,footer{font-size:.875rem}pre{overflow:auto;padding:.75rem;background:#8882}code{font-size:.9em}` +
	`table{display:block;overflow:auto;border-collapse:collapse}td,th{border:1px solid #8886;padding:.25rem .5rem}` +
	`blockquote{margin-inline:0;padding-inline:1rem;border-inline-start:.25rem solid #8886}`

var styleHash = sha256.Sum256([]byte(style))

// ContentSecurityPolicy lets a page use its own style sheet, and nothing else.
var ContentSecurityPolicy = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
	"'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(`<!doctype html>
<html{{with .Language}} lang="{{.}}"{{end}}>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{.Title}}</title>
{{with .Description}}<meta name="description" content="{{.}}">
{{end}}<link rel="alternate" type="text/markdown" href="{{.Markdown}}">
<style>` + style + `</style>
</head>
<body>
<header><a href="{{.Home}}">{{.Site}}</a> · <a href="{{.Index}}">llms.txt</a></header>
<main dir="auto">
{{.Content}}</main>
{{with .Contents}}<nav>{{range .}}{{if .Links}}<h2>{{.Title}}</h2>{{template "list" .Links}}{{else}}<p><a href="{{.URL}}">{{.Title}}</a></p>{{end}}
{{end}}</nav>
{{end}}<footer><hr>Read this <a href="{{.Markdown}}">as Markdown</a>.{{with .Endpoint}} Agents can connect over MCP at <a href="{{.}}">{{.}}</a>.{{end}}</footer>
</body>
</html>
{{define "list"}}<ul>{{range .}}<li>{{if .URL}}<a href="{{.URL}}">{{.Title}}</a>{{else}}{{.Title}}{{end}}{{with .Links}}{{template "list" .}}{{end}}</li>
{{end}}</ul>{{end}}`))
})

type webPage struct {
	Title, Description, Language, Site string
	Home, Index, Markdown, Endpoint    string
	Content                            template.HTML
	Contents                           []webLink
}

type webLink struct {
	Title, URL string
	Links      []webLink
}

func (s *Site) document(path string, page webPage) *File {
	page.Home, page.Index = s.link("/"), s.link(IndexPath)
	if s.options.Endpoint != "" {
		page.Endpoint = s.link(s.options.Endpoint)
	}
	var out strings.Builder
	_ = layout().Execute(&out, page) // neither its fields nor memory can fail
	return fileOf(path, HTMLType, out.String())
}

// HTML returns a page as people read it.
func (s *Site) HTML(e *snapshot.Edition, page *snapshot.Page) *File {
	return s.rendered.get(page, func() *File {
		var contents []webLink
		if root, _ := s.Snapshot.At("/"); root.Page == page {
			contents = s.contents()
		}
		return s.document(s.Snapshot.WebPath(e, page), webPage{
			Title: page.Title, Description: page.Description, Language: strings.ReplaceAll(e.Locale.Name, "_", "-"),
			Site: titleOf(s.Snapshot, e), Markdown: s.MarkdownURL(e, page), Content: s.Fragment(e, page), Contents: contents,
		})
	})
}

// Home returns what people read at the root, where that is no page's address.
func (s *Site) Home() *File { return s.home() }

func (s *Site) homePage() *File {
	about := s.Snapshot.About
	content := "<h1>" + template.HTMLEscapeString(about.Name) + "</h1>\n<p>" + template.HTMLEscapeString(summaryOf(about.Name, about.Description)) + "</p>\n"
	return s.document("/", webPage{
		Title: about.Name, Description: about.Description, Site: about.Name, Markdown: s.link(IndexPath),
		Contents: s.contents(), Content: template.HTML(content), //nolint:gosec // escaped
	})
}

// contents are the upper levels of each project's navigation, and the start of each other edition.
func (s *Site) contents() (links []webLink) {
	const maxLinks = 300
	for _, e := range s.Snapshot.Editions {
		link, nodes := webLink{Title: titleOf(s.Snapshot, e)}, wholeNavigation(e)
		if link.URL = s.startOf(e, nodes); link.URL == "" {
			continue
		}
		if e == e.Project.Editions[0] {
			link.Links = s.linksTo(e, nodes, depthWithin(nodes, maxLinks))
		}
		links = append(links, link)
	}
	return links
}

// depthWithin returns how many levels have at most n nodes together, but at least one.
func depthWithin(level []*snapshot.Node, n int) (depth int) {
	for ; len(level) > 0 && len(level) <= n; depth++ {
		var next []*snapshot.Node
		for _, node := range level {
			next = append(next, node.Children...)
		}
		level, n = next, n-len(level)
	}
	return max(depth, 1)
}

func (s *Site) linksTo(e *snapshot.Edition, nodes []*snapshot.Node, depth int) (links []webLink) {
	for _, node := range nodes {
		link := webLink{Title: node.Title}
		if depth > 1 {
			link.Links = s.linksTo(e, node.Children, depth-1)
		}
		if node.Page != nil || link.Links == nil {
			link.URL = s.startOf(e, []*snapshot.Node{node})
		}
		if link.URL != "" || link.Links != nil {
			links = append(links, link)
		}
	}
	return links
}

func (s *Site) startOf(e *snapshot.Edition, nodes []*snapshot.Node) string {
	for _, node := range nodes {
		if node.Page != nil {
			return s.PageURL(e, node.Page)
		}
		if address := s.startOf(e, node.Children); address != "" {
			return address
		}
	}
	return ""
}

// A pageCache keeps rendered pages, and starts afresh when it is full, so that a crawler cannot fill the memory.
type pageCache struct {
	mu    sync.Mutex
	files map[*snapshot.Page]func() *File
	bytes int
}

func (c *pageCache) get(page *snapshot.Page, render func() *File) *File {
	const maxBytes, frameBytes = 16 << 20, 2 << 10
	c.mu.Lock()
	file := c.files[page]
	if file == nil {
		if c.files == nil || c.bytes > maxBytes {
			c.files, c.bytes = map[*snapshot.Page]func() *File{}, 0
		}
		file = sync.OnceValue(render)
		c.files[page], c.bytes = file, c.bytes+len(page.Text)+frameBytes
	}
	c.mu.Unlock()
	return file()
}
