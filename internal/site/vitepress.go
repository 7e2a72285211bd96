package site

import (
	"cmp"
	"fmt"
	"html"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

var vitepressKind = kind{
	name: "vitepress",
	find: func(tree *source.Tree, dir string) string {
		return findScript(tree, dir, ".vitepress/config", ".vitepress/config/index")
	},
	load: loadVitePress,
}

type vitepress struct {
	scripted
	cleanURLs bool
	exclude   []string
	rewrites  []pathRewrite
	// locales has the locale of each top folder, and sidebars the sidebar of each locale.
	locales  map[string]string
	sidebars map[string]script.Value
}

func loadVitePress(s *Site, tree *source.Tree, file string) (generator, error) {
	dir := path.Clean(file[:strings.LastIndex(file, ".vitepress/")])
	g := &vitepress{scripted: newScripted(s, tree, dir, file), locales: map[string]string{}, sidebars: map[string]script.Value{}}
	c := g.read(file).Default
	s.Name = cmp.Or(c.Get("locales", "root", "title").Text(), c.Get("title").Text())
	s.Description = cmp.Or(c.Get("locales", "root", "description").Text(), c.Get("description").Text())
	s.LinksOmitBase = true
	g.setRoot(g.resolve(g.text(c, "srcDir", "root", ".")))
	g.publishAt(g.text(c, "sitemap.hostname", "url", ""), g.text(c, "base", "url", "/"))
	s.Dialect = markdown.Dialect{Anchors: vitepressAnchors, Syntax: markdown.Components | markdown.ColonBlocks | markdown.ArrowIncludes}
	if marks := (markdown.Delimiters{Open: g.text(c, "markdown.attrs.leftDelimiter", "", "{"), Close: g.text(c, "markdown.attrs.rightDelimiter", "", "}")}); marks.Open+marks.Close != "{}" {
		s.Dialect.Attributes = marks
	}
	g.doubt(c.Get("markdown", "anchor", "slugify"), "markdown.anchor.slugify", "", "headings get the default ids")
	g.cleanURLs = g.flag(c, "cleanUrls", false)
	g.exclude = append(g.globs(c, "srcExclude"), "**/node_modules", "**/dist")
	g.readRewrites(c.Get("rewrites"))
	g.readLocales(c)
	g.readRedirectsFile(path.Join(s.Root, "public"))
	return g, nil
}

func (g *vitepress) readRewrites(rules script.Value) {
	g.doubt(rules, "rewrites", "", "pages that it moves may have the wrong address")
	for from, to := range rules.Fields() {
		rewrite, err := newPathRewrite(from, to.Text())
		if err != nil || to.Kind != script.String {
			g.site.guess("", fmt.Sprintf("%s: the rewrite of %q cannot be read, and is left out", g.file, from))
			continue
		}
		g.rewrites = append(g.rewrites, rewrite)
	}
}

func (g *vitepress) readLocales(c script.Value) {
	locales := c.Get("locales")
	g.doubt(locales, "locales", "locales", "only those that can be read are told apart")
	g.readSidebar("", ".", c)
	rootLocale := cmp.Or(c.Get("lang").Text(), DefaultLocale)
	for folder, options := range locales.Fields() {
		if isWholeURL(options.Get("link").Text()) {
			continue
		}
		name := folder
		if folder == "root" {
			name = rootLocale
		}
		name = cmp.Or(options.Get("lang").Text(), name)
		g.addLocale(name, options.Get("label").Text(), folder == "root")
		g.locales[folder] = name
		g.readSidebar(name, folder, options)
	}
	if len(g.locales) == 0 {
		g.addLocale(rootLocale, "", true)
	}
}

// readSidebar prefers the further configuration that VitePress 2 allows in a folder of pages.
func (g *vitepress) readSidebar(locale, folder string, options script.Value) {
	file, sidebar := g.file, options.Get("themeConfig", "sidebar")
	if further := findScript(g.tree, path.Join(g.root(), folder), "config"); mentions(g.tree, further, "sidebar") {
		if own := g.read(further).Default.Get("themeConfig", "sidebar"); own.Kind > script.Unknown {
			file, sidebar = further, own
		}
	}
	if g.about(file).checkSidebar(sidebar); sidebar.Kind != script.Missing {
		g.sidebars[locale] = sidebar
	}
}

var (
	routeParameter     = regexp.MustCompile(`\[\w+\]`)
	emojiName          = regexp.MustCompile(`(^|\s):[a-z][a-z0-9_+-]*:(\s|$)`)
	vitepressSeparator = regexp.MustCompile("[\\s\\p{Z}~`!@#$%^&*()\\-_+=[\\]{}|\\\\;:\"'“”‘’<>,.?/]+")

	vitepressAnchors = &markdown.AnchorRule{Slug: vitepressSlug, Repeat: markdown.NumberedFrom1, KeepsEntities: true}
)

func vitepressSlug(heading string) string {
	bare := strings.Map(func(r rune) rune {
		if r < ' ' || r >= 0x300 && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFKD.String(emojiName.ReplaceAllString(heading, " ")))
	slug := strings.Trim(vitepressSeparator.ReplaceAllString(bare, "-"), "-")
	if digits(slug) > 0 {
		slug = "_" + slug
	}
	return lowerAsJavaScript(slug)
}

func (g *vitepress) place(files []*markdown.File) []Placement {
	return placeEach(files, func(file *markdown.File) Placement {
		rel := source.Rel(file.Path, g.root())
		if path.Ext(rel) != ".md" || matchesGlob(g.exclude, rel) {
			return Placement{State: Partial}
		}
		if routeParameter.MatchString(rel) {
			g.site.guess("", file.Path+" is a template whose pages only a build makes, so they are left out")
			return Placement{State: Partial}
		}
		p := Placement{Address: g.addressOf(file.Path), Unsearched: file.Meta.Get("search").False()}
		if top, _, nested := strings.Cut(p.Address[1:], "/"); nested {
			p.Locale = g.locales[top]
		}
		return p
	})
}

func (g *vitepress) addressOf(file string) string {
	rel := source.Rel(file, g.root())
	for _, rewrite := range g.rewrites {
		if moved, ok := rewrite.apply(rel); ok {
			rel = moved
			break
		}
	}
	address := "/" + strings.TrimSuffix(rel, ".md")
	if path.Base(address) == "index" {
		return strings.TrimSuffix(address, "index")
	} else if !g.cleanURLs {
		return address + ".html"
	}
	return address
}

// vitepressRoute reduces the ways of linking to a page to one.
func vitepressRoute(link string) string {
	link, _, _ = strings.Cut(link, "#")
	link = path.Join("/", strings.TrimSuffix(strings.TrimSuffix(link, ".md"), ".html"))
	if path.Base(link) == "index" {
		return path.Dir(link)
	}
	return link
}

func (g *vitepress) navigation(scope Scope, pages []Placed) []*Node {
	sidebar, own := g.sidebars[scope.Locale]
	if !own {
		sidebar = g.sidebars[""]
	}
	byRoute := pagesBy(pages, func(page Placed) string { return vitepressRoute(page.Address) })
	sidebars := []*Node{{Children: vitepressEntries(sidebar, "", byRoute)}}
	for prefix, v := range sidebar.Fields() {
		if v.Kind == script.List {
			sidebars = append(sidebars, &Node{Children: vitepressEntries(v, "", byRoute)})
		} else {
			sidebars = append(sidebars, &Node{Children: vitepressEntries(v.Get("items"), v.Get("base").Text(), byRoute)})
		}
		if name := path.Base(path.Join("/", prefix)); name != "/" {
			sidebars[len(sidebars)-1].Label = titleFromName(name)
		}
	}
	if nodes := joinSidebars(sidebars); len(nodes) > 0 {
		return nodes
	}
	return g.defaults.navigation(scope, pages)
}

var htmlTag = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)

func vitepressEntries(items script.Value, base string, byRoute map[string]Placed) (nodes []*Node) {
	for _, item := range items.Items() {
		base, link := cmp.Or(item.Get("base").Text(), base), item.Get("link").Text()
		label := html.UnescapeString(htmlTag.ReplaceAllString(item.Get("text").Text(), ""))
		node := &Node{Label: strings.TrimSpace(label), Children: vitepressEntries(item.Get("items"), base, byRoute)}
		if isWholeURL(link) {
			node.Link = link
		} else if page, ok := byRoute[vitepressRoute(base+link)]; ok && link != "" {
			node.File = page.Path
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func (g *vitepress) includePaths(include markdown.Include) []string {
	if rest, ok := strings.CutPrefix(include.Target, "@"); ok {
		return []string{path.Join(g.root(), rest)}
	}
	return []string{path.Join(path.Dir(include.From), include.Target)}
}
