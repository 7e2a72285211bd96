package site

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// LinkRules say where a site's links may lead, besides to the pages that
// Docent reads. Their addresses are unescaped and below Base.
type LinkRules struct {
	// Repository is set if links name files, as they do on a git host.
	Repository bool
	// Foreign is set if a generator that Docent does not know may have other addresses and ids.
	Foreign bool
	// FromRoot is set if a file's name may start at the content root without a slash.
	FromRoot bool
	// KeepsRooted is set if a link that starts with a slash stays as written, so that it cannot name a page's file.
	KeepsRooted bool
	// ShowsFolders is set if a folder has a page even without an index.
	ShowsFolders bool
	// ChecksFiles is set if a link to a Markdown file must name one, whatever redirects there are.
	ChecksFiles bool
	// ServesMarkdown is set if a page is also at its address with ".md".
	ServesMarkdown bool
	// MakesFiles is set if a build may add Markdown files, or fill in their text.
	MakesFiles bool
	// RedirectsOmitBase is set if every redirect's target is below the base.
	RedirectsOmitBase bool
	// Static are the folders whose files are served at the base.
	Static []string
	// Anchors are ids, or the starts of ids, that the theme gives every page.
	Anchors []string
	// OlderID, if set, reports whether earlier releases of the generator gave a heading an id.
	OlderID func(heading markdown.Section, id string) bool
	// Files, if set, returns the files that a link in a file may name, in
	// place of the one beside it. The likeliest is first.
	Files func(from, name string) []string
	// LooksUp, if set, reports whether the generator finds a link's page by
	// its name, in any letter case or folder, and may give a word a meaning.
	LooksUp func(from, name string) bool

	// made are the starts of addresses that a build makes, and routes the
	// folders whose files are programs that make one each.
	made, routes []string
	// within, if set, are the only starts of addresses that belong to the docs.
	within []string
	// open is set if plugins may make further addresses.
	open bool
	// hosting is the text of the files in which a host may have redirects.
	hosting string
	tree    *source.Tree
}

// A Reach says whether an address without a page leads somewhere.
type Reach uint8

// The reaches.
const (
	Nowhere Reach = iota
	// Perhaps is for an address that code may serve.
	Perhaps
	// Elsewhere is for an address that a build makes, or outside the docs.
	Elsewhere
)

// LinkRules reads the site's rules for links. It is called after Place.
func (s *Site) LinkRules(tree *source.Tree) LinkRules {
	rules := s.generator.linkRules()
	rules.tree, rules.RedirectsOmitBase = tree, rules.RedirectsOmitBase || s.LinksOmitBase
	if rules.Repository {
		// Sphinx, Jekyll, Docsify, Quarto and Eleventy.
		marks := []string{"conf.py", "source/conf.py", "_config.yml", "_sidebar.md", "_quarto.yml", ".eleventy.js", "eleventy.config.js"}
		for dir := range source.Upward(s.Root) {
			rules.Foreign = rules.Foreign || slices.ContainsFunc(marks, func(name string) bool { return tree.Has(path.Join(dir, name)) })
		}
		return rules
	}
	for dir := range source.Upward(s.Root) {
		for _, name := range []string{"vercel.json", "netlify.toml", "firebase.json", "_redirects", "static/_redirects", "public/_redirects"} {
			content, _ := tree.Setting(path.Join(dir, name)) // most are absent
			for line := range strings.Lines(content) {
				// Of a _redirects file, only the first column is an address that is served.
				if fields := strings.Fields(line); path.Ext(name) == "" && len(fields) > 0 {
					line = fields[0] + "\n"
				}
				if !destinationLine.MatchString(line) {
					rules.hosting += line
				}
			}
		}
	}
	return rules
}

var (
	destinationLine = regexp.MustCompile(`^\s*["']?(to|destination)["']?\s*[:=]`)
	builtFile       = regexp.MustCompile(`/(llms(-\w+)?\.txt|robots\.txt|(sitemap[\w-]*|rss|feed|atom|index)\.(xml|json)|404(\.html)?)$|^/\.well-known/`)
)

// Reach judges an address that has no page and no static file.
func (r LinkRules) Reach(address string) Reach {
	address = withSlash(address, false)
	under := func(start string) bool {
		return source.Within(address, path.Join("/", start)) || path.Join("/", start) == "/"
	}
	if address == "/" || builtFile.MatchString(address) || slices.ContainsFunc(r.made, under) || r.isHosted(address) {
		return Elsewhere
	}
	reach := Nowhere
	for _, dir := range r.routes {
		reach = max(reach, r.routed(dir, strings.Split(strings.TrimSuffix(address[1:], ".html"), "/")))
	}
	if r.open || r.within != nil && !slices.ContainsFunc(r.within, under) && !IsMedia(address) {
		return max(reach, Perhaps)
	}
	return reach
}

// isHosted reports whether the host's own rules name an address, or all below a folder of it.
func (r LinkRules) isHosted(address string) bool {
	has := func(start string, endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.Contains(r.hosting, start+ending) })
	}
	for dir := address; dir != "/"; dir = path.Dir(dir) {
		if has(dir, "/*", "/:", "/(", "*") {
			return true
		}
	}
	return has(address, `"`, `/"`, "'", "/'", "\n", "/\n")
}

// routed looks an address up in a folder of routes, as Astro, Next.js and Docusaurus have.
func (r LinkRules) routed(dir string, segments []string) (reach Reach) {
	for _, name := range r.tree.Names(dir) {
		inner, stem := path.Join(dir, name), name
		isDir := r.tree.IsDir(inner)
		if !isDir {
			stem = stemOf(name)
		}
		found := Nowhere
		switch {
		case isDir && withoutRouteGroups(name) == "":
			found = r.routed(inner, segments)
		case len(segments) == 0:
			if stem == "index" || stem == "page" || stem == "route" {
				found = Elsewhere
			}
		case strings.Contains(stem, "[..."):
			found = Perhaps
		case stem != segments[0] && !strings.Contains(stem, "["):
		case isDir:
			found = r.routed(inner, segments[1:])
		case len(segments) == 1:
			found = Elsewhere
		}
		reach = max(reach, found)
	}
	return reach
}

// importedFiles lets an image be named as an import is.
func importedFiles(g generator) func(from, name string) []string {
	return func(from, name string) []string {
		if path.IsAbs(name) {
			return nil
		}
		return append([]string{path.Join(path.Dir(from), name)}, g.includePaths(markdown.Include{From: from, Target: name})...)
	}
}
