// Package webpage shows a snapshot to people: how to connect an agent, the
// navigation, search, and each page both rendered and as an agent gets it.
// All of it works without the script, which adds live search and copying.
package webpage

import (
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// A Site is the web pages of one snapshot.
type Site struct {
	files *agentfiles.Site
	// base leads from the host's root to the routes. Assets and searches
	// use it, since they must be of the origin that the browser is at.
	base       string
	navigation map[*snapshot.Edition]func() []*snapshot.Node
	fragments  fragmentCache
}

// New prepares the pages that go with a snapshot's files.
func New(files *agentfiles.Site, base string) *Site {
	s := &Site{files: files, base: base, navigation: map[*snapshot.Edition]func() []*snapshot.Node{}}
	for _, e := range files.Snapshot.Editions {
		s.navigation[e] = sync.OnceValue(func() []*snapshot.Node { return agentfiles.WholeNavigation(e) })
	}
	return s
}

// A frame is what every page has, around Welcome, Article or Results. With none, it says that no page is here.
type frame struct {
	Title, Description, Language string
	Site, Version, Commit        string
	Dirty                        bool
	BuildHash                    string
	Home, Index, Connect         string
	Base, ScriptHash             string
	Search                       searchForm
	Editions, Menu               []link

	Welcome *welcome
	Article *article
	Results *results
}

type link struct {
	Title, URL string
	// Current is the page that is shown, and Open a group that holds it.
	Current, Open bool
	Links         []link
}

// frameOf takes the page that is shown, or nil.
func (s *Site) frameOf(e *snapshot.Edition, page *snapshot.Page, endpoint *Endpoint) frame {
	snap := s.files.Snapshot
	f := frame{
		Title: snap.Name, Description: snap.Description, Language: strings.ReplaceAll(e.Locale.Name, "_", "-"),
		Site: snap.Name, Version: e.Version.Name, Commit: e.Revision.Commit, Dirty: e.Revision.Dirty, BuildHash: snap.BuildHash,
		Home: s.files.Link("/"), Index: s.files.Link(agentfiles.IndexPath), Base: s.base, ScriptHash: scriptHash,
		Search: searchForm{Action: s.base + SearchPath}, Editions: s.editions(e, page), Menu: s.menu(e, page),
	}
	if endpoint != nil {
		f.Connect = s.files.Link(endpoint.Route)
	}
	if page != nil {
		f.Title, f.Description, f.Search.Scope = page.Title+" · "+snap.Name, page.Description, s.scopeOf(e)
	}
	return f
}

func render(name string, data any) *agentfiles.File {
	var out strings.Builder
	_ = templates().ExecuteTemplate(&out, name, data) // neither the fields nor memory can fail
	return agentfiles.FileOf("", agentfiles.HTMLType, out.String())
}

// An article is a page of the docs.
type article struct {
	*snapshot.Page
	// Content is empty where the page is shown as an agent gets it.
	Content                          template.HTML
	AsAgent                          bool
	Characters                       int
	PageURL, MarkdownURL, SourceLink string
	Outline                          []link
	Previous, Next                   *link
}

// Page returns a page of the docs. The endpoint is nil where MCP is off.
func (s *Site) Page(e *snapshot.Edition, page *snapshot.Page, asAgent bool, endpoint *Endpoint) *agentfiles.File {
	f := s.frameOf(e, page, endpoint)
	f.Article = s.articleOf(e, page, asAgent)
	return render("page", f)
}

// Home returns the name of the docs and how to connect to them, above their home page if one is given.
func (s *Site) Home(e *snapshot.Edition, page *snapshot.Page, endpoint *Endpoint) *agentfiles.File {
	f, snap := s.frameOf(e, page, endpoint), s.files.Snapshot
	f.Title, f.Search.Scope = snap.Name, nil
	f.Welcome = &welcome{Summary: agentfiles.SummaryOf(snap.Name, snap.Description), Pages: text.Count(len(e.Pages), "page"), Setup: setupOf(endpoint)}
	if page != nil {
		f.Article = s.articleOf(e, page, false)
		f.Article.Outline = nil
	} else if start := firstPage(s.navigation[e]()); start != nil {
		f.Welcome.Start = s.linkTo(e, start)
	}
	return render("page", f)
}

// Missing returns what stands at an address that is no page's.
func (s *Site) Missing(endpoint *Endpoint) *agentfiles.File {
	f := s.frameOf(s.files.Snapshot.Editions[0], nil, endpoint)
	f.Title = "Not found · " + f.Site
	return render("page", f)
}

func (s *Site) articleOf(e *snapshot.Edition, page *snapshot.Page, asAgent bool) *article {
	a := &article{Page: page, AsAgent: asAgent, PageURL: s.files.PageURL(e, page), MarkdownURL: s.files.MarkdownURL(e, page), SourceLink: e.SourceURL(page)}
	if asAgent {
		a.Characters = text.Length(page.Text)
	} else {
		a.Content, a.Outline = s.fragments.get(page, func() template.HTML { return s.fragment(e, page) }), outlineOf(page)
	}
	n := e.Number(page)
	if n > 0 {
		a.Previous = s.linkTo(e, e.Pages[n-1])
	}
	if n >= 0 && n+1 < len(e.Pages) {
		a.Next = s.linkTo(e, e.Pages[n+1])
	}
	return a
}

func (s *Site) linkTo(e *snapshot.Edition, page *snapshot.Page) *link {
	return &link{Title: page.Title, URL: s.files.PageURL(e, page)}
}

// outlineOf lists the headings of the second level, if they are neither too few nor too many to help.
func outlineOf(page *snapshot.Page) (outline []link) {
	const fewest, most = 2, 100
	for _, section := range page.Sections {
		if section.Level == 2 && len(outline) <= most {
			outline = append(outline, link{Title: section.Heading, URL: agentfiles.WithAnchor("", section.Anchor)})
		}
	}
	if len(outline) < fewest || len(outline) > most {
		return nil
	}
	return outline
}

// editions lead to the same page in each version, locale and project, or else to its first.
func (s *Site) editions(shown *snapshot.Edition, page *snapshot.Page) (links []link) {
	snap := s.files.Snapshot
	if len(snap.Editions) == 1 {
		return nil
	}
	for _, e := range snap.Editions {
		if len(e.Pages) == 0 {
			continue
		}
		same := 0
		if page != nil && e.Project == shown.Project {
			same = max(0, slices.IndexFunc(e.Pages, func(other *snapshot.Page) bool { return other.Key == page.Key }))
		}
		links = append(links, link{Title: agentfiles.TitleOf(snap, e), URL: s.files.PageURL(e, e.Pages[same]), Current: e == shown})
	}
	return links
}
