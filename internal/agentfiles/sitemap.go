package agentfiles

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/snapshot"
)

// The limits of the protocol at sitemaps.org.
const (
	maxSitemapURLs  = 50_000
	maxSitemapBytes = 50 << 20
	maxLocation     = 2047
)

const sitemapPart = "sitemap-"

func sitemapOf(path, element, content string) *File {
	return FileOf(path, XMLType, fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
%s</%[1]s>
`, element, content))
}

// sitemaps returns one sitemap or, beyond the limits, an index and then its sitemaps.
func (s *Site) sitemaps(maxURLs, maxBytes int) []*File {
	room := maxBytes - int(sitemapOf("", "urlset", "").Size())
	var sets []string
	var set strings.Builder
	seen, count := map[*snapshot.Page]bool{}, 0
	for _, e := range s.Snapshot.Editions {
		for _, page := range e.Pages {
			address := s.PageURL(e, page)
			if seen[page] || len(address) > maxLocation {
				continue
			}
			line := "<url><loc>" + html.EscapeString(address) + "</loc>"
			if _, err := time.Parse(time.DateOnly, page.Changed); err == nil {
				line += "<lastmod>" + page.Changed + "</lastmod>"
			}
			if line += "</url>\n"; count == maxURLs || set.Len()+len(line) > room {
				sets, count = append(sets, set.String()), 0
				set.Reset()
			}
			set.WriteString(line)
			seen[page], count = true, count+1
		}
	}
	if len(sets) == 0 {
		return []*File{sitemapOf(SitemapPath, "urlset", set.String())}
	}
	var parts []*File
	var index strings.Builder
	for i, content := range append(sets, set.String()) {
		parts = append(parts, sitemapOf(fmt.Sprintf("/%s%d.xml", sitemapPart, i+1), "urlset", content))
		index.WriteString("<sitemap><loc>" + html.EscapeString(s.Link(parts[i].Path)) + "</loc></sitemap>\n")
	}
	return slices.Insert(parts, 0, sitemapOf(SitemapPath, "sitemapindex", index.String()))
}

func (s *Site) robots() *File {
	content := "User-agent: *\nAllow: /\n"
	if address := s.Link(SitemapPath); !strings.HasPrefix(address, "/") { // it must be a whole URL
		content += "\nSitemap: " + address + "\n"
	}
	return FileOf(RobotsPath, TextType, content)
}

// outline is the navigation of every edition, as nested lists.
func (s *Site) outline() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Sitemap of %s\n\n> Every page, as Markdown. For descriptions, see [llms.txt](%s).\n", plain(s.Snapshot.Name, maxTitle), s.Link(IndexPath))
	for _, e := range s.Snapshot.Editions {
		out.WriteString("\n## " + plain(TitleOf(s.Snapshot, e), maxTitle) + "\n\n")
		var write func(nodes []*snapshot.Node, indent string)
		write = func(nodes []*snapshot.Node, indent string) {
			for _, node := range nodes {
				if node.Page != nil {
					out.WriteString(indent + item(node.Title, s.MarkdownURL(e, node.Page), ""))
				} else if len(node.Children) > 0 {
					out.WriteString(indent + "- " + plain(node.Title, maxTitle) + "\n")
				}
				write(node.Children, indent+"  ")
			}
		}
		write(WholeNavigation(e), "")
	}
	return out.String()
}

// WholeNavigation adds to an edition's navigation the listed pages that it lacks.
func WholeNavigation(e *snapshot.Edition) []*snapshot.Node {
	shown := map[*snapshot.Page]bool{}
	var note func(nodes []*snapshot.Node)
	note = func(nodes []*snapshot.Node) {
		for _, node := range nodes {
			shown[node.Page] = true
			note(node.Children)
		}
	}
	note(e.Navigation)
	nodes := slices.Clone(e.Navigation)
	for _, page := range e.Pages {
		if !shown[page] {
			nodes = append(nodes, &snapshot.Node{Title: page.Title, Page: page})
		}
	}
	return nodes
}
