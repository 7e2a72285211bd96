package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

var docusaurusKind = kind{
	name: "docusaurus",
	find: func(tree *source.Tree, dir string) string { return findScript(tree, dir, "docusaurus.config") },
	load: loadDocusaurus,
}

type docusaurus struct {
	scripted
	trailingSlash script.Value
	// docs has an entry for each version of each instance of the docs plugin, in each locale.
	docs []docusaurusFolder
	// ids has the files of each folder by id, those that are withheld too.
	ids    map[string]map[string]Placed
	static []string
	// redirectsPlugin is set if the site has the plugin client-redirects.
	redirectsPlugin bool
}

type docusaurusFolder struct {
	Scope
	dir, route string
	// original is the folder that this one translates, if it does.
	original         string
	label            string
	state            State
	include, exclude []string
	keepsNumbers     bool
	sidebars         script.Value
	sidebarFile      string
}

func loadDocusaurus(s *Site, tree *source.Tree, file string) (generator, error) {
	g := &docusaurus{scripted: newScripted(s, tree, path.Dir(file), file)}
	c := g.read(file).Default
	s.Name, s.Description, s.LinksOmitBase = c.Get("title").Text(), c.Get("tagline").Text(), true
	g.publishAt(g.text(c, "url", "url", ""), g.text(c, "baseUrl", "url", "/"))
	g.trailingSlash = c.Get("trailingSlash")
	g.doubt(g.trailingSlash, "trailingSlash", "", "addresses may differ in a final slash")
	s.Dialect = markdown.Dialect{Anchors: sluggerAnchors, Syntax: markdown.ColonBlocks}
	if g.text(c, "markdown.format", "", "mdx") == "mdx" {
		s.Dialect.Syntax |= markdown.MDX
	}
	if c.Get("markdown", "anchors", "maintainCase").True() {
		s.Dialect.Anchors = casedAnchors
	}
	locales := g.readLocales(c)
	for _, options := range g.docsPlugins(c) {
		g.addInstance(options, locales)
	}
	s.Root = g.resolve("docs")
	if i := slices.IndexFunc(g.docs, func(f docusaurusFolder) bool { return f.original == "" && tree.IsDir(f.dir) }); i >= 0 {
		s.Root = g.docs[i].dir
	} else if len(g.docs) > 0 {
		s.Root = g.docs[0].dir
	}
	g.readRedirects(c)
	g.static = append(c.Get("staticDirectories").Strings(), "static")
	return g, nil
}

var casedAnchors = &markdown.AnchorRule{Repeat: markdown.NumberedFrom1, Slug: func(heading string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return '-'
		} else if markdown.GitHubSlug(string(r)) == "" {
			return -1
		}
		return r
	}, heading)
}}

func (g *docusaurus) folders() (dirs []string) {
	for _, f := range g.docs {
		if root := g.site.Config.Root; root != "" && source.Within(root, f.dir) {
			f.dir = root
		}
		dirs = append(dirs, f.dir)
	}
	return dirs
}

func (g *docusaurus) folderOf(file string) (inner docusaurusFolder) {
	for _, f := range g.docs {
		if len(f.dir) > len(inner.dir) && source.Within(file, f.dir) {
			inner = f
		}
	}
	return inner
}

func (g *docusaurus) place(files []*markdown.File) []Placement {
	positions := make(map[string]int, len(files))
	placements := placeEach(files, func(file *markdown.File) Placement {
		positions[file.Path] = len(positions)
		return g.placeFile(file)
	})
	g.ids = map[string]map[string]Placed{}
	for i, file := range files {
		f := g.folderOf(file.Path)
		if g.ids[f.dir] == nil {
			g.ids[f.dir] = map[string]Placed{}
		}
		g.ids[f.dir][f.id(file)] = Placed{File: &markdown.File{Path: file.Path}}
		if f.original == "" || placements[i].State >= Partial {
			continue
		}
		// A translation is built only in place of an original, even in the default locale.
		original, exists := positions[path.Join(f.original, source.Rel(file.Path, f.dir))]
		if exists && f.Locale == placements[original].Locale && !file.Meta.Draft() {
			placements[original].AgentFile = file.Path
		}
		if !exists || f.Locale == placements[original].Locale {
			placements[i].State = Partial
		}
	}
	return placements
}

func (g *docusaurus) addressOf(file string) string {
	return g.placeFile(&markdown.File{Path: file}).Address
}

func (g *docusaurus) placeFile(file *markdown.File) Placement {
	f := g.folderOf(file.Path)
	rel := source.Rel(file.Path, f.dir)
	if !matchesGlob(f.include, rel) || matchesGlob(f.exclude, rel) {
		return Placement{State: Partial}
	}
	id := f.id(file)
	slug := file.Meta.Get("slug").String()
	switch {
	case path.IsAbs(slug):
	case slug == "" && isCategoryIndex(rel):
		slug = path.Join("/", path.Dir(id)) + "/"
	default:
		slug = withSlash(path.Join("/", path.Dir(id), cmp.Or(slug, path.Base(id))), strings.HasSuffix(slug, "/"))
	}
	slash := g.trailingSlash.True() || !g.trailingSlash.False() && strings.HasSuffix(slug, "/")
	p := Placement{State: f.state, Scope: f.Scope, Address: withSlash(path.Join("/", f.route, slug), slash), Title: path.Base(id)}
	if file.Meta.Get("unlisted").True() {
		p.State = Unlisted
	}
	return p
}

func (f docusaurusFolder) id(file *markdown.File) string {
	segments := strings.Split(stemOf(source.Rel(file.Path, f.dir)), "/")
	if !file.Meta.Get("parse_number_prefixes").False() {
		for i := range segments {
			segments[i], _ = f.splitNumber(segments[i])
		}
	}
	last := len(segments) - 1
	segments[last] = cmp.Or(file.Meta.Get("id").String(), segments[last])
	return strings.Join(segments, "/")
}

var (
	numberPrefix  = regexp.MustCompile(`^(\d+)\s*[-_.]+\s*([^-_.\s].*)$`)
	dateOrVersion = regexp.MustCompile(`^\d+[-_.]\d+`)
)

// splitNumber takes "02-" off a name. Without one the number is infinite.
func (f docusaurusFolder) splitNumber(name string) (rest string, number float64) {
	match := numberPrefix.FindStringSubmatch(name)
	if match == nil || f.keepsNumbers || dateOrVersion.MatchString(name) {
		return name, unordered
	}
	number, _ = strconv.ParseFloat(match[1], 64) // digits alone, and infinite if too many
	return match[2], number
}

func isCategoryIndex(rel string) bool {
	stem := strings.ToLower(stemOf(path.Base(rel)))
	return stem == "index" || stem == "readme" || stem == strings.ToLower(path.Base(path.Dir(rel)))
}

func (g *docusaurus) includePaths(include markdown.Include) []string {
	return g.importPaths(include, []string{"@site"}, g.dir)
}
