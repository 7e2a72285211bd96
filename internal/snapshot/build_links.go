package snapshot

import (
	"cmp"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// Resolve turns a link to a page into that page's URL, and any other link
// within the site into the address that a browser would go to.
func (s surroundings) Resolve(target, from string) string {
	name, suffix := splitTarget(target)
	if name == "" {
		return s.page.URL + suffix
	}
	name = text.UnescapePath(name)
	t := s.table
	if name[0] == '/' {
		if page := s.rooted(name); page != nil {
			return page.URL + suffix
		}
		if t.site.LinksOmitBase && t.site.BelowBase(name) == name {
			return t.site.Origin + text.EscapePath(t.site.Base) + target
		}
		return t.site.Origin + target
	}
	if page := s.relative(name, from); page != nil {
		return page.URL + suffix
	}
	file := path.Join(path.Dir(cmp.Or(from, s.page.Path)), name)
	if strings.HasPrefix(file+"/", "../") || !source.Within(file, t.site.Root) {
		return target
	}
	if !strings.ContainsAny(name, "./") {
		return target // a word that only the site's own code gives a meaning
	}
	if path.Ext(name) == "" {
		return t.site.Origin + text.EscapePath(s.browse(name)) + suffix
	}
	return t.site.Origin + text.EscapePath(t.site.Base+t.site.AddressOf(file)) + suffix
}

// rooted takes a link that starts with a slash as an address, with or without
// the base, or as a file below the content root or the project's.
func (s surroundings) rooted(name string) *Page {
	t := s.table
	if markdown.IsFileName(name) {
		if page := s.fileAbove(name); page != nil {
			return page
		}
	}
	if page := cmp.Or(t.at(name), t.at(t.site.Base+name)); page != nil {
		return page
	}
	return s.fileAbove(name)
}

// relative takes a link first as the path of a file, then as a browser would.
func (s surroundings) relative(name, from string) *Page {
	t := s.table
	if page := t.byPath(path.Join(path.Dir(cmp.Or(from, s.page.Path)), name)); page != nil {
		return page
	}
	if !markdown.IsFileName(name) {
		if page := t.at(s.browse(name)); page != nil {
			return page
		}
	}
	if page := s.file(path.Join(path.Dir(s.page.Path), name)); page != nil {
		return page
	}
	if markdown.IsFileName(name) && t.site.GeneratorPath != "" && name[0] != '.' {
		return s.fileAbove(name)
	}
	return nil
}

func (s surroundings) browse(name string) string {
	address := text.UnescapePath(s.page.Address)
	joined := path.Join(address[:strings.LastIndexByte(address, '/')+1], name)
	if strings.HasSuffix(name, "/") && joined != "/" {
		joined += "/"
	}
	return joined
}

// fileAbove finds a path from the nearest folder above the page that has it,
// which is the content root of the page's own version and locale.
func (s surroundings) fileAbove(name string) *Page {
	var found *Page
	for dir := range source.Upward(path.Dir(s.page.Path)) {
		page := s.file(path.Join(dir, name))
		if page != nil && (found == nil || page.placement.Scope == s.page.placement.Scope) {
			found = page
		}
	}
	return found
}

// pageEndings are what a link may leave off a page's file.
var pageEndings = []string{".md", ".mdx", "/index.md", "/index.mdx", "/_index.md", "/README.md"}

// file finds a page by its source path, with or without the extension, or by its folder.
func (s surroundings) file(name string) *Page {
	if page := s.table.byPath(name); page != nil || markdown.IsFileName(name) {
		return page
	}
	name = site.TrimHTMLExtension(name)
	for _, ending := range pageEndings {
		if page := s.table.byPath(strings.TrimPrefix(name+ending, "./")); page != nil {
			return page
		}
	}
	return nil
}

// splitTarget parts a link's path from its query and fragment.
func splitTarget(target string) (name, suffix string) {
	name, _, _ = strings.Cut(target, "#")
	name, _, _ = strings.Cut(name, "?")
	return name, target[len(name):]
}

// anchorIn returns the unescaped fragment of a target, or "".
func anchorIn(target string) string {
	_, fragment, _ := strings.Cut(target, "#")
	return text.UnescapePath(fragment)
}
