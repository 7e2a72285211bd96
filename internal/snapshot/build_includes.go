package snapshot

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// surroundings is the site as one page sees it.
type surroundings struct {
	tree  *source.Tree
	table *addresses
	page  *Page
}

// An include is a file that a page asked for, whether or not it got it.
type include struct {
	source.Input
	withheld bool
}

type variable struct {
	name, value string
	known       bool
}

func (s surroundings) DefaultTitle() string { return s.page.placement.Title }

func (s surroundings) style() style {
	return style{s.table.site.Dialect, s.page.placement.Title, s.page.placement.AgentFile, s.table.references[s.page.Path]}
}

func (s surroundings) variable(name string) variable {
	value, known := s.table.site.Variables[name]
	return variable{name, value, known}
}

// agreesWith reports whether parsing an unchanged file here would give c again.
func (s surroundings) agreesWith(c *content) bool {
	return c.style == s.style() &&
		!slices.ContainsFunc(c.variables, func(v variable) bool { return v != s.variable(v.name) }) &&
		!slices.ContainsFunc(c.includes, func(in include) bool {
			return in.withheld != (s.table.withholds(in.Path) || s.table.withholds(in.Target())) ||
				(in.Target() != "" || !in.withheld) && !s.tree.Unchanged(in.Input)
		}) &&
		!slices.ContainsFunc(c.doc.Links, func(link markdown.Link) bool {
			return markdown.ServedTarget(s.Resolve(link.Written, link.From)) != link.Target.In(c.doc.Text)
		})
}

// A recorder is the surroundings of a page that is being parsed. It notes
// what the page takes from them.
type recorder struct {
	surroundings
	content *content
}

func (r *recorder) Variable(name string) (string, bool) {
	v := r.variable(name)
	if !slices.Contains(r.content.variables, v) {
		v.name = strings.Clone(name) // or it keeps the page's whole source alive
		r.content.variables = append(r.content.variables, v)
	}
	return v.value, v.known
}

var (
	errMissing  = errors.New("there is no such file")
	errWithheld = errors.New("the site withholds it")
)

func isWithheld(err error) bool { return errors.Is(err, errWithheld) || source.Withholds(err) }

func (r *recorder) Include(request markdown.Include) (string, []byte, error) {
	candidates := r.table.site.IncludePaths(request)
	var hidden, ignored error
	for _, name := range candidates {
		switch data, err := r.read(name); {
		case err == nil:
			return name, data, nil
		case errors.Is(err, source.ErrHidden):
			// A later folder may have the file. Builds do write Markdown fragments as dot files.
			if !markdown.IsFileName(name) || !IsBuilt(r.tree, name) {
				hidden = err
			}
		case errors.Is(err, source.ErrIgnored):
			ignored = err
		case !errors.Is(err, fs.ErrNotExist):
			return "", nil, refusal(err, err)
		}
	}
	missing := errMissing
	switch {
	case hidden != nil:
		return "", nil, refusal(hidden, hidden)
	case slices.ContainsFunc(candidates, func(name string) bool { return IsBuilt(r.tree, name) }):
		missing = markdown.ErrBuilt
	}
	if ignored != nil {
		// A commit lacks the file, so the page must read as if it were missing.
		return "", nil, refusal(missing, ignored)
	}
	return "", nil, missing
}

// refusal explains a file that is there but is not given. If it is withheld
// by design, the site's own build still has it.
func refusal(public, cause error) markdown.Refusal {
	advice := cause.Error()
	if !strings.Contains(advice, "; ") {
		advice += "; include a file that may be published, if agents need its text"
	}
	return markdown.Refusal{Public: public, Advice: advice, Minor: isWithheld(cause)}
}

func (r *recorder) read(name string) ([]byte, error) {
	in := include{Input: source.Input{Path: name}, withheld: r.table.withholds(name)}
	var data []byte
	err := errWithheld
	if !in.withheld {
		data, in.Input, err = r.tree.Read(name)
	}
	if err == nil && r.table.withholds(in.Target()) { // through a link
		data, in.withheld, err = nil, true, errWithheld
	}
	if target := in.Target(); err == nil && target != name && markdown.IsFileName(target) && markdown.Open(target, data).Meta.Draft() {
		data, err = nil, errWithheld // the link's own name may not say that it is Markdown
	}
	if !slices.Contains(r.content.includes, in) {
		r.content.includes = append(r.content.includes, in)
	}
	return data, err
}

// IsBuilt reports whether the project's .gitignore files cover a missing
// file, which is how a repository says that a build makes it.
func IsBuilt(tree *source.Tree, name string) bool { return ignoredIn(tree, path.Dir(name)).Match(name) }

// ignoredIn returns the patterns of the .gitignore files that hold in a folder.
func ignoredIn(tree *source.Tree, folder string) (patterns source.Patterns) {
	for dir := range source.Upward(folder) {
		if rules, err := tree.Setting(path.Join(dir, ".gitignore")); err == nil {
			patterns = append(source.ParsePatterns(rules, dir), patterns...)
		}
	}
	return patterns
}
