// Package snapshot builds, links and hashes everything that is served.
//
// A Builder makes a Snapshot of Plans (build*.go), with the files that go with
// its pages (attachment*.go). All else works on a site's one table of
// addresses: finding a page by name (find.go), web routes (mount*.go), the
// stored form (file*.go), judging links (judge*.go), and the docs as an edit
// would leave them (state*.go).
package snapshot

import (
	"slices"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A Snapshot is all served content at one moment. It is never changed.
type Snapshot struct {
	About
	// Config is the source's own docent.yaml, at ConfigPath if there is one.
	Config     config.Config
	ConfigPath string
	// BuildHash covers what is served, and no date, commit or location.
	BuildHash string
	Projects  []*Project
	// Editions are those of all projects. Defaults come first: by project,
	// then by version, then by locale.
	Editions []*Edition
	Problems []text.Problem
	// Silences are the "docent-ignore" comments of the default version, by source file.
	Silences map[string][]markdown.Silence

	unnamed bool // Name is only that of the repository, folder or file

	mounted func() []*mount // made on first use
}

// About is what is known of the docs before any page is read.
type About struct {
	Name, Description, Instructions string
	RequireVersion                  bool
	// NoMCP is set if only the agent files are to be served over HTTP.
	NoMCP bool
	// Tools are those that docent.yaml turns on or off.
	Tools config.Tools
	// HasSkills is a guess from the files' names until the pages are read.
	HasSkills bool
}

// A Project is one set of docs.
type Project struct {
	Name, Description string
	// Site is the project's site in its default version.
	Site     *site.Site
	Editions []*Edition
}

// An Edition is the pages of one version of a project, in one locale.
type Edition struct {
	Project         *Project
	Version, Locale site.Variant
	Revision        source.Revision
	// Pages are the listed ones, in navigation order, and numbered so in Index.
	Pages []*Page
	// Groups names, for each of Pages, the navigation groups that hold it.
	Groups []string
	// Unlisted pages are read by their address, but not listed or searched.
	Unlisted   []*Page
	Navigation []*Node
	Index      *search.Index
	HasCode    bool

	addresses *addresses
	lacks     lacking
	scope     site.Scope
	numbers   []int32 // by a page's serial: its place in Pages, or -1
}

// A Node is an entry of the navigation: a page, a link or a group.
type Node struct {
	Title string
	Page  *Page
	// Link is the URL of an entry that leads out of the docs.
	Link string
	// Folder is the address that a group's pages, and no others, start with.
	Folder   string
	Children []*Node
}

// Pages counts the pages of all editions.
func (s *Snapshot) Pages() (n int) {
	for _, e := range s.Editions {
		n += len(e.Pages) + len(e.Unlisted)
	}
	return n
}

// Site is the site that the edition comes from.
func (e *Edition) Site() *site.Site { return e.addresses.site }

// Number returns a page's place in Pages, or -1.
func (e *Edition) Number(p *Page) int { return int(e.numbers[p.serial]) }

func (e *Edition) has(p *Page) bool {
	return p != nil && p.placement.Locale == e.scope.Locale && (p.placement.Version == "" || p.placement.Version == e.scope.Version)
}

// SourceURL returns the web address of a page's source at the edition's
// commit, or "" if there is none or the page has changed since.
func (e *Edition) SourceURL(p *Page) string {
	if e.differsFromCommit(p) {
		return ""
	}
	return source.WebURL(e.Revision.Remote, e.Revision.Commit, p.Path)
}

func (e *Edition) differsFromCommit(p *Page) bool {
	return e.Revision.Changed[p.Path] || slices.ContainsFunc(p.content.includes, func(in include) bool { return e.Revision.Changed[in.Path] })
}

func (p *Project) table() *addresses { return p.Editions[0].addresses }
