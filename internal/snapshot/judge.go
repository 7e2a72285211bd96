package snapshot

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// An Outcome says where a link ends.
type Outcome uint8

// The outcomes.
const (
	// Reached is a page, a file, or a place that Docent cannot look at.
	Reached Outcome = iota
	// Doubtful is a target that only code could make.
	Doubtful
	Missing
	// Withheld is a page that exists but is not served.
	Withheld
)

// A Destination is where a link leads by the site's own rules.
type Destination struct {
	Outcome Outcome
	// Page is set if the link reaches one, and Anchor is then the id that it asks for.
	Page   *Page
	Anchor string
	// Reason says why a page is withheld.
	Reason string
	// File is set if the link reaches a file or folder that is no page.
	File string
	// Redirected is set if a redirect leads there, or a locale's fallback.
	Redirected bool
}

// A Judge follows the links of one site as strictly as its generator does,
// where Resolve forgives. It is safe for concurrent use.
type Judge struct {
	table *addresses
	tree  *source.Tree // without one, only what reaches a page is known
	rules site.LinkRules

	ignored memo[source.Patterns] // by folder
	ids     memo[map[string]bool] // by page
	sources memo[string]          // by file
	nearest memo[*Page]           // by the file or address that is missing
}

// Judges returns one for each project's site. The tree is the one that the
// snapshot was built from, or nil.
func (s *Snapshot) Judges(tree *source.Tree) (judges []*Judge) {
	for _, project := range s.Projects {
		j := &Judge{table: project.table(), tree: tree}
		if j.table.rules != nil {
			j.rules = *j.table.rules
		} else if tree != nil {
			j.rules = j.table.site.LinkRules(tree)
		}
		judges = append(judges, j)
	}
	return judges
}

// Site is the site whose links are judged.
func (j *Judge) Site() *site.Site { return j.table.site }

// Pages returns the site's pages in all versions and locales.
func (j *Judge) Pages() []*Page { return j.table.pages }

// Follow judges a link on a page. It is written in the included file from or,
// if that is empty, in the page's own.
func (j *Judge) Follow(page *Page, from, target string) Destination {
	name, suffix := splitTarget(strings.TrimSpace(target))
	d := Destination{Page: page}
	if name != "" {
		d = j.follow(surroundings{j.tree, j.table, page}, cmp.Or(from, page.Path), text.UnescapePath(name))
	}
	if d.Page != nil && d.Anchor == "" {
		d.Anchor = anchorIn(suffix)
	}
	return d
}

func (j *Judge) follow(s surroundings, from, name string) Destination {
	files := j.filesFor(s.page, from, name)
	for _, file := range files {
		if page := j.table.byPath(file); page != nil {
			return Destination{Page: page}
		}
	}
	address, inSite := j.addressFor(s, name)
	if j.isKeptRooted(name) && s.fileAbove(name) != nil {
		return Destination{Outcome: Missing}
	}
	byFile := markdown.IsFileName(name) && name[0] != '/' && !j.rules.ServesMarkdown
	if page := j.pageFor(s, files, name, address, inSite && !byFile); page != nil {
		return Destination{Page: page}
	}
	if j.tree == nil || isPlaceholder(name) {
		return Destination{}
	}
	if d, found := j.amongFiles(files); found {
		return d
	}
	if j.rules.Repository {
		// Without a generator, only the link itself can say where a slash starts.
		unrooted := name[0] == '/' && !j.startsInDocs(name) && j.respelled(s.page, from, name) == ""
		if d, found := j.redirected(address); found || unrooted && !markdown.IsFileName(name) {
			return d
		}
		if unrooted || j.rules.Foreign && (!byFile && !site.IsMedia(name) || s.fileAbove(name) != nil) {
			return Destination{Outcome: Doubtful}
		}
		return Destination{Outcome: Missing}
	}
	if j.isForCode(from, name) {
		return Destination{}
	}
	if j.rules.LooksUp != nil && j.rules.LooksUp(from, name) {
		if pages := j.lookUp(s.page, address, name); len(pages) == 1 {
			return Destination{Page: j.table.current(pages[0])}
		} else if len(pages) > 0 || !strings.ContainsAny(name, "./") && len(name) <= maxKeyword {
			return Destination{}
		}
	}
	switch {
	case byFile:
		if _, found := j.redirected(address); found && !j.rules.ChecksFiles {
			return Destination{Redirected: true}
		}
		return j.missing(j.table.site.Base+"/"+source.Rel(files[0], j.table.site.Root), j.rules.MakesFiles)
	case inSite:
		return j.atAddress(address)
	case name[0] != '/' && site.IsMedia(name) && source.Within(files[0], j.table.site.Root):
		return Destination{Outcome: Missing}
	}
	return Destination{}
}

// isKeptRooted reports whether a link names a Markdown file from the root, where the site has only its page.
func (j *Judge) isKeptRooted(name string) bool {
	return j.rules.KeepsRooted && name[0] == '/' && markdown.IsFileName(name)
}

// isPlaceholder reports whether a template or a reader is to fill in a part of a target.
func isPlaceholder(name string) bool { return strings.ContainsAny(name, "{}$<") }

// startsInDocs reports whether a link from the root names a page in one of
// the docs' own top folders, or a Markdown file beside them.
func (j *Judge) startsInDocs(name string) bool {
	first, _, nested := strings.Cut(name[1:], "/")
	if nested {
		return j.table.index().topFolders[first] && (markdown.IsFileName(name) || path.Ext(name) == "")
	}
	return markdown.IsFileName(name)
}

// maxKeyword is the length of a target such as "g", which a site's template gives a meaning.
const maxKeyword = 2

var constantName = regexp.MustCompile(`^[A-Z]+(_[A-Z]+)+$`)

// isForCode reports whether a target is a word that a build replaces, or that a component gives a meaning.
func (j *Judge) isForCode(from, name string) bool {
	return !strings.ContainsAny(name, "./") && (constantName.MatchString(name) || slices.ContainsFunc([]string{"to", "url", "link", "src"}, func(attribute string) bool {
		return strings.Contains(j.source(from), " "+attribute+`="`+name+`"`)
	}))
}

func (j *Judge) source(file string) string {
	return j.sources.get(file, func() string {
		content, _ := j.tree.Setting(file) // one that is missing says nothing
		return content
	})
}

// filesFor returns the files that a link may name, likeliest first.
func (j *Judge) filesFor(page *Page, from, name string) (files []string) {
	// Some includes are pasted in before links are read.
	for _, file := range slices.Compact([]string{from, page.Path}) {
		if j.rules.Files != nil {
			files = append(files, j.rules.Files(file, name)...)
		} else if name[0] != '/' {
			files = append(files, path.Join(path.Dir(file), name))
		}
	}
	if name[0] == '/' && j.rules.Repository {
		for _, dir := range j.rules.Static {
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

// addressFor returns the address that a browser would ask for, and whether it is below the site's base.
func (j *Judge) addressFor(s surroundings, name string) (address string, inSite bool) {
	t := j.table
	if name[0] != '/' {
		here := t.site.BelowBase(text.UnescapePath(s.page.Address))
		return s.browse(name), !source.Within(path.Join(".", here[:strings.LastIndexByte(here, '/')+1], name), "..")
	}
	if t.site.Base == "" || t.site.BelowBase(name) != name && (!t.site.LinksOmitBase || t.at(t.site.Base+name) == nil) {
		return name, true
	}
	return t.site.Base + name, t.site.LinksOmitBase
}

// pageFor finds the page of a link that is not its exact path.
func (j *Judge) pageFor(s surroundings, files []string, name, address string, byAddress bool) *Page {
	if page := j.table.at(address); page != nil && (byAddress || name[0] == '/') {
		return page
	}
	for _, file := range files {
		if page := s.file(file); page != nil {
			return page
		}
	}
	if markdown.IsFileName(name) && (name[0] == '/' || j.rules.FromRoot && name[0] != '.') {
		return s.fileAbove(name)
	}
	return nil
}

// lookUp finds pages as a generator does that takes any letter case, and a bare name from any folder.
func (j *Judge) lookUp(from *Page, address, name string) []*Page {
	names := j.table.loose()
	keys := []string{address, path.Join(path.Dir(from.Path), name)}
	for dir := range source.Upward(path.Dir(from.Path)) {
		if name[0] != '.' {
			keys = append(keys, path.Join(dir, name))
		}
	}
	for _, key := range keys {
		if pages := names.byRoute[looseRoute(key)]; pages != nil {
			return pages
		}
	}
	if strings.Contains(name, "/") {
		return nil
	}
	return j.table.index().byName[looseRoute(name)]
}
