package site

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

// scripted is what the generators with JavaScript configuration share.
type scripted struct {
	defaults
	tree *source.Tree
	// dir is the folder that a build runs in.
	dir string
	// file is the configuration that guesses are about.
	file string
	// home is the content root as the generator has it.
	home string
	// aliases are the project's own names for folders in imports.
	aliases []importAlias
}

func newScripted(s *Site, tree *source.Tree, dir, file string) scripted {
	return scripted{defaults: defaults{s}, tree: tree, dir: dir, file: file, aliases: readAliases(tree, dir)}
}

func (g *scripted) setRoot(dir string) { g.site.Root, g.home = dir, dir }

// root returns the folder that addresses start at.
func (g scripted) root() string { return g.site.addressedFrom(g.home) }

// findScript returns the first script in dir that has one of the stems for a name.
func findScript(tree *source.Tree, dir string, stems ...string) string {
	for _, stem := range stems {
		var names []string
		for _, extension := range script.Extensions {
			names = append(names, path.Base(stem)+extension)
		}
		if file := tree.Find(path.Join(dir, path.Dir(stem)), names...); file != "" {
			return file
		}
	}
	return ""
}

// buildFolder returns the folder from which find gives a file that may lie in its "src" or "lib".
func buildFolder(tree *source.Tree, file string, find func(*source.Tree, string) string) string {
	dir := path.Dir(file)
	for above := range source.Upward(dir) {
		if find(tree, above) == file {
			dir = above
		}
	}
	return dir
}

// mentions reports whether a configuration file has a word in its text.
func mentions(tree *source.Tree, file, word string) bool {
	if file == "" {
		return false
	}
	content, err := tree.Setting(file)
	return err == nil && strings.Contains(content, word)
}

// read gives missing values for a file that is absent, and unknown ones for
// a file that cannot be read.
func (g scripted) read(file string, methods ...string) script.File {
	if file == "" {
		return script.File{}
	}
	read, err := script.Read(file, g.dir, g.readSetting, methods...)
	if err != nil {
		g.leaveOut(file, err)
		return script.File{Default: script.Value{Kind: script.Unknown}, Exports: script.Value{Kind: script.Unknown}}
	}
	return read
}

func (g scripted) leaveOut(file string, err error) {
	g.site.guess("", fmt.Sprintf("%s is left out, because it cannot be read: %v", file, err))
}

// about returns g with its guesses about another file.
func (g scripted) about(file string) scripted {
	g.file = file
	return g
}

// doubt reports a setting that only a run could settle. key is that of
// docent.yaml, and taken says what is done instead.
func (g scripted) doubt(v script.Value, setting, key, taken string) {
	if !v.Complete() {
		g.site.guess(key, fmt.Sprintf("%s: %s depends on code, which is not run; %s", g.file, setting, taken))
	}
}

// text returns a setting that is a string, or else its default.
func (g scripted) text(options script.Value, setting, key, fallback string) string {
	v := options.Get(strings.Split(setting, ".")...)
	if v.Kind == script.String {
		fallback = v.Text()
	}
	g.doubt(v, setting, key, fmt.Sprintf("it is taken as %q", fallback))
	return fallback
}

// flag returns a setting that is true or false, or else its default.
func (g scripted) flag(options script.Value, setting string, fallback bool) bool {
	v := options.Get(setting)
	if v.Kind == script.Bool {
		fallback = v.True()
	}
	g.doubt(v, setting, "", fmt.Sprintf("it is taken as %t", fallback))
	return fallback
}

// globs returns a setting that lists patterns of files, or else its default.
func (g scripted) globs(options script.Value, setting string, fallback ...string) []string {
	v := options.Get(setting)
	if v.Kind == script.List {
		fallback = v.Strings()
	}
	for _, part := range append(v.Items(), v) {
		g.doubt(part, setting, "exclude", fmt.Sprintf("it is taken as %q", fallback))
	}
	return fallback
}

// matchesGlob reports whether a pattern matches a file or a folder above it.
func matchesGlob(patterns []string, rel string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		for name := range source.Upward(rel) {
			if name != "." && doublestar.MatchUnvalidated(path.Clean(pattern), name) {
				return true
			}
		}
		return false
	})
}

// resolve turns a path in the configuration into one from the project's root.
func (g scripted) resolve(name string) string {
	if path.IsAbs(name) {
		return path.Clean("." + name)
	}
	return path.Join(g.dir, strings.ReplaceAll(name, `\`, "/"))
}

// publishAt sets the origin from one setting and the base from another.
func (g scripted) publishAt(origin, base string) {
	g.site.setURL(origin)
	g.site.setPublishedURL(g.file, base)
}

// importPaths resolves an import, given the folders that its aliases may stand for.
func (g scripted) importPaths(include markdown.Include, aliases []string, folders ...string) (paths []string) {
	paths = g.aliased(include.Target)
	alias, rest, _ := strings.Cut(include.Target, "/")
	if !slices.Contains(aliases, alias) {
		return append(paths, g.includePaths(include)...)
	}
	for _, folder := range folders {
		paths = append(paths, path.Join(folder, rest))
	}
	return paths
}

// redirect adds a rule, or reports that it cannot be read.
func (g scripted) redirect(from, to script.Value) {
	for _, part := range append(from.Items(), from, to) {
		g.doubt(part, "a redirect", "redirects", "what can be read of it is kept")
	}
	for _, old := range from.Strings() {
		if to.Text() != "" {
			g.site.Redirects = append(g.site.Redirects, Redirect{From: old, To: to.Text()})
		}
	}
}

// readRedirectsFile adds the rules of the _redirects file that Netlify and
// Cloudflare Pages read. Rewrites, and rules for other hosts or with
// conditions, send no reader of these docs anywhere.
func (g scripted) readRedirectsFile(dir string) {
	file := g.tree.Find(dir, "_redirects")
	if file == "" {
		return
	}
	content, err := g.readSetting(file)
	if err != nil {
		g.leaveOut(file, err)
	}
	for line := range strings.Lines(content) {
		fields := strings.Fields(line)
		if comment := slices.IndexFunc(fields, func(field string) bool { return field[0] == '#' }); comment >= 0 {
			fields = fields[:comment]
		}
		if len(fields) < 2 || len(fields) > 3 || len(fields) == 3 && fields[2][0] != '3' {
			continue
		}
		if from := strings.TrimPrefix(fields[0], g.site.Origin); path.IsAbs(from) {
			g.site.Redirects = append(g.site.Redirects, Redirect{From: from, To: fields[1]})
		}
	}
}

// addLocale adds a locale, at the front if it is the default.
func (g scripted) addLocale(name, label string, isDefault bool) {
	s := g.site
	if !slices.ContainsFunc(s.Locales, func(v Variant) bool { return v.Name == name }) {
		s.Locales = append(s.Locales, Variant{Name: name, Label: label})
	}
	if isDefault {
		s.Locales = withDefault(s.Locales, name)
	}
}

// readSetting reads a file of the configuration, and notes that it is one.
func (g scripted) readSetting(name string) (string, error) {
	content, err := g.tree.Setting(name)
	if err == nil && !slices.Contains(g.site.settingFiles, name) {
		g.site.settingFiles = append(g.site.settingFiles, name)
	}
	return content, err
}
