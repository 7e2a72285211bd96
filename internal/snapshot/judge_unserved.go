package snapshot

import (
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
)

// amongFiles looks for a file that is no page, or that a build makes.
func (j *Judge) amongFiles(files []string) (d Destination, found bool) {
	for _, file := range files {
		if j.tree.Has(file) && !j.tree.IsDir(file) {
			return j.unserved(file), true
		}
	}
	for _, file := range files {
		if stem := site.TrimHTMLExtension(file); !markdown.IsFileName(file) && !site.IsMedia(file) {
			for _, ending := range slices.Concat(pageEndings, []string{".html", "/index.html", ".ipynb", ".rst", ".adoc", ".mdoc"}) {
				if j.tree.Has(stem+ending) && j.table.byPath(stem+ending) == nil {
					return j.unserved(stem + ending), true
				}
			}
			if j.isBuilt(stem+".md") || j.isBuilt(stem+".mdx") || j.isBuilt(stem+"/index.md") {
				return Destination{}, true
			}
		}
		if j.rules.ShowsFolders && j.tree.IsDir(file) || j.isBuilt(file) {
			return Destination{File: file}, true
		}
	}
	return Destination{}, false
}

// isBuilt reports whether git ignores a file, which is how a project says that a build makes it.
func (j *Judge) isBuilt(file string) bool {
	dir := path.Dir(file)
	return j.ignored.get(dir, func() source.Patterns { return ignoredIn(j.tree, dir) }).Match(file)
}

// unserved judges a file that exists and is no page.
func (j *Judge) unserved(file string) Destination {
	s, reason := j.table.site, ""
	switch {
	case !markdown.IsFileName(file) || j.isBuilt(file):
	case j.table.excluded[file]:
		reason = "is a draft, ignored or behind a login"
	case s.Narrows(file):
	case s.Excludes(file) && source.Within(file, s.Root):
		reason = "docent.yaml excludes"
	case j.table.partials[file] && !j.rules.Repository && !j.table.index().twins[file]:
		reason = "the site does not build as a page"
	}
	if reason == "" {
		return Destination{File: file}
	}
	return Destination{Outcome: Withheld, Reason: reason, File: file}
}

func (j *Judge) redirected(address string) (d Destination, found bool) {
	t := j.table
	d.Page, d.Anchor, _ = t.follow(address)
	target, found := t.redirect(t.site.BelowBase(address))
	// A rule with a fixed target is judged by itself; a pattern only by where it sends a link.
	if found && d.Page == nil && !slices.ContainsFunc(t.redirects, func(r site.Redirect) bool { return r.To == target }) {
		d, _ = j.Redirect(site.Redirect{From: address, To: target})
	}
	d.Redirected = found || d.Page != nil
	return d, d.Redirected
}

// atAddress judges an address below the base that has no page.
func (j *Judge) atAddress(address string) Destination {
	if d, found := j.redirected(address); found {
		return d
	}
	if file := j.table.unserved[site.Route(address)]; file != "" {
		return j.unserved(file)
	}
	if d, found := j.amongFiles(j.staticFiles(address)); found {
		return d
	}
	return j.missing(address, true)
}

// staticFiles returns the files that could be served at an address. Locales share theirs.
func (j *Judge) staticFiles(address string) (files []string) {
	s := j.table.site
	names := []string{j.table.site.BelowBase(address)}
	if first, rest, _ := strings.Cut(strings.TrimPrefix(names[0], "/"), "/"); slices.ContainsFunc(s.Locales, func(v site.Variant) bool { return strings.EqualFold(v.Name, first) }) {
		names = append(names, rest)
	}
	for _, name := range names {
		for _, dir := range j.rules.Static {
			files = append(files, path.Join(dir, name))
		}
	}
	return append(files, path.Join(s.Root, strings.TrimPrefix(address, j.table.index().rootAddress)))
}

// missing says how sure it is that nothing is at an address.
func (j *Judge) missing(address string, codeMayServe bool) Destination {
	if !codeMayServe {
		return Destination{Outcome: Missing}
	}
	s, index := j.table.site, j.table.index()
	below := path.Join("/", j.table.site.BelowBase(address))
	first, _, _ := strings.Cut(below[1:], "/")
	reach := j.rules.Reach(below)
	switch {
	case reach == site.Elsewhere, s.Config.Root != "" && !strings.HasPrefix(address, index.rootAddress):
		return Destination{}
	case reach == site.Perhaps && !index.topFolders[first] && len(j.table.loose().byRoute[looseRoute(address)]) == 0,
		!site.IsMedia(address) && slices.ContainsFunc(s.Guesses, func(g site.Guess) bool { return g.Key == "redirects" }):
		return Destination{Outcome: Doubtful}
	}
	return Destination{Outcome: Missing}
}

func (j *Judge) address(address string) Destination {
	if page := j.table.at(address); page != nil || j.tree == nil {
		return Destination{Page: page}
	}
	return j.atAddress(address)
}
