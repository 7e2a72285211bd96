package site

import (
	"path"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// kinds are tried in this order within each folder.
var kinds = []kind{
	docusaurusKind,
	vitepressKind,
	starlightKind,
	pageMDXKind,
	fumadocsKind,
	mintlifyKind,
	mkdocsKind,
	hugoKind,
	mdbookKind,
}

// Generators are the values that "generator" takes in docent.yaml.
func Generators() []string {
	names := []string{plainName}
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// A kind is one site generator.
type kind struct {
	// name is its value of "generator" in docent.yaml.
	name string
	// find returns the file which shows that dir holds such a site, or "".
	find func(tree *source.Tree, dir string) string
	// load reads that file and fills in what it says of the site. What
	// docent.yaml overrides is set afterwards, so a generator reads s.Root and
	// s.Base when it needs them. The tree stays open for all of its methods.
	load func(s *Site, tree *source.Tree, file string) (generator, error)
}

// A generator knows how one kind of site arranges its files. Embed defaults
// to leave out what is as in a plain tree.
type generator interface {
	// folders returns where pages may be. One that does not exist is skipped,
	// unless it is the content root.
	folders() []string
	// place returns a Placement for each of the Markdown files in those
	// folders, drafts included. Drafts are excluded whatever it says.
	place(files []*markdown.File) []Placement
	// addressOf returns the address, below the base, that a Markdown file of
	// the content root would have by its name alone, or "". It changes nothing.
	addressOf(file string) string
	// navigation arranges the listed pages of one version and locale. Entries
	// for other files are dropped, and pages that it leaves out stay listed.
	navigation(scope Scope, pages []Placed) []*Node
	// includePaths returns the files that an include may mean, likeliest first.
	includePaths(include markdown.Include) []string
	// linkRules says where links may lead, besides to pages. Like writtenMenu it
	// may be called from several goroutines, so it changes nothing.
	linkRules() LinkRules
	// writtenMenu returns the navigation's entries as the configuration has them.
	writtenMenu() Menu
	// ignores reports whether the configuration leaves a file of any kind out of the site.
	ignores(name string) bool
	// apiEntries returns where the configuration names OpenAPI documents; see Site.APIEntries.
	apiEntries() (entries []APIEntry, needsLogin bool)
	// apiRoot returns the folder that the names of OpenAPI documents start at.
	apiRoot() string

	amendable
}

// A State is what a file is to its site.
type State uint8

// The states of a file.
const (
	// Listed is a page that is listed and searched.
	Listed State = iota
	// Unlisted is a page that only its address or a link leads to.
	Unlisted
	// Partial is no page, but includes may reach it.
	Partial
	// Excluded is never served, even through an include: a draft, or a page behind a login.
	Excluded
)

// A Scope is one version in one locale. An empty name means the default.
type Scope struct {
	Version, Locale string
}

// A Placement is where a file stands in its site.
type Placement struct {
	State State
	// Address is the URL path below the site's Base, unescaped, exactly as the
	// site has it: "/guide/", "/guide.html".
	Address string
	// Scope names one of the site's Versions and Locales. A page without a
	// version belongs to all of them; one without a locale to the default.
	Scope
	// Title is used if the page's text gives none. If empty, it comes from the file's name.
	Title string
	// Aliases are old addresses, below Base, that redirect here.
	Aliases []string
	// ReplacedBy is the file that takes this one's address, where that is a mistake.
	ReplacedBy string
	// Unsearched keeps a listed page out of search.
	Unsearched bool
	// AgentFile, if set, is the file whose text agents get in place of this one's.
	AgentFile string
}

// Placed is a file with its place.
type Placed struct {
	*markdown.File
	Placement
}

// A Redirect sends an old address to a new one. Both are URL paths, with or
// without the site's Base; To may be a whole URL. From may have ":name" for
// one segment, and end in "*" or ":name*" for the rest; To takes them as
// ":name", ":name*", ":splat" or "*".
type Redirect struct {
	From, To string
	// ToFile names the target by its source file instead. To is then empty or a "#fragment".
	ToFile string
}

// defaults is a generator's behaviour unless it says otherwise.
type defaults struct{ site *Site }

func (d defaults) folders() []string { return []string{d.site.Root} }

func (defaults) ignores(string) bool { return false }

func (d defaults) addressOf(file string) string { return "/" + source.Rel(file, d.site.Root) }

func (d defaults) navigation(_ Scope, pages []Placed) []*Node {
	return folderNavigation(d.site.Root, pages, declaredOrder)
}

// includePaths takes a leading slash as the content root.
func (d defaults) includePaths(include markdown.Include) []string {
	if path.IsAbs(include.Target) {
		return []string{path.Join(d.site.Root, include.Target)}
	}
	return []string{path.Join(path.Dir(include.From), include.Target)}
}

// placeEach is place for a generator that needs to see one file at a time.
func placeEach(files []*markdown.File, place func(*markdown.File) Placement) []Placement {
	placements := make([]Placement, len(files))
	for i, file := range files {
		placements[i] = place(file)
	}
	return placements
}
