package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

const starlightPackage = "@astrojs/starlight"

var starlightKind = kind{name: "starlight", find: findStarlight, load: loadStarlight}

type starlight struct {
	scripted
	sourceDir, public string
	hasPlugins        bool
	// unloaded is set for a collection without a loader, which leaves out folders that start with "_" too.
	unloaded bool
	// asFiles and slash say whether addresses end in ".html", and if not, in "/".
	asFiles, slash bool
	sidebar        script.Value
	// locales has the locale of each top folder.
	locales map[string]string
}

// findStarlight also accepts a configuration that has Starlight through another file or package.
func findStarlight(tree *source.Tree, dir string) string {
	file := findScript(tree, dir, "astro.config")
	if file == "" || mentions(tree, file, starlightPackage) ||
		tree.IsDir(path.Join(dir, "src/content/docs")) && mentions(tree, tree.Find(dir, "package.json"), starlightPackage) {
		return file
	}
	return ""
}

func loadStarlight(s *Site, tree *source.Tree, file string) (generator, error) {
	g := &starlight{scripted: newScripted(s, tree, path.Dir(file), file), locales: map[string]string{}}
	c := g.read(file).Default
	options := script.Value{Kind: script.Unknown}
	for _, integration := range c.Get("integrations").Items() {
		if arguments, ok := integration.CallTo(starlightPackage); ok {
			options = arguments.At(0)
		}
	}
	g.sourceDir = g.resolve(g.text(c, "srcDir", "root", "src"))
	g.setRoot(path.Join(g.sourceDir, "content/docs"))
	g.publishAt(g.text(c, "site", "url", ""), g.text(c, "base", "url", "/"))
	g.asFiles, g.slash = g.text(c, "build.format", "", "directory") == "file", g.text(c, "trailingSlash", "", "ignore") != "never"
	s.Dialect = markdown.Dialect{Anchors: sluggerAnchors, Syntax: markdown.ColonBlocks}
	if hasSmartDashes(c.Get("markdown")) {
		s.Dialect.Anchors = smartDashAnchors
	}
	g.readLocales(options)
	s.Name = options.Get("title").Text()
	if len(s.Locales) > 0 {
		s.Name = cmp.Or(s.Name, options.Get("title", s.Locales[0].Name).Text())
	}
	s.Description, g.sidebar = options.Get("description").Text(), options.Get("sidebar")
	g.checkSidebar(g.sidebar)
	collections := findScript(tree, g.sourceDir, "content.config", "content/config")
	g.unloaded = mentions(tree, collections, "defineCollection") && !mentions(tree, collections, "loader")
	if mentions(tree, collections, "generateId") {
		s.guess("", collections+": generateId is code, which is not run; pages get the default addresses")
	}
	g.doubt(c.Get("redirects"), "redirects", "redirects", "some redirects may be missing")
	for from, to := range c.Get("redirects").Fields() {
		g.addRedirect(from, cmp.Or(to.Text(), to.Get("destination").Text()))
	}
	g.public, g.hasPlugins = g.resolve(cmp.Or(c.Get("publicDir").Text(), "public")), options.Get("plugins").Kind != script.Missing
	g.readRedirectsFile(g.public)
	return g, nil
}

var (
	astroRest      = regexp.MustCompile(`\[\.\.\.(\w+)\]`)
	astroParameter = regexp.MustCompile(`\[(\w+)\]`)

	smartDashAnchors = &markdown.AnchorRule{
		Slug:    sluggerSlug,
		Typeset: smartDashes,
		Repeat:  markdown.NumberedFrom1,
	}
)

func hasSmartDashes(options script.Value) bool {
	arguments, _ := options.Get("processor").CallTo("@astrojs/markdown-satteri")
	smart := arguments.At(0).Get("features", "smartPunctuation")
	return !options.Get("smartypants").False() && !smart.False() && !smart.Get("dashes").False()
}

func (g *starlight) addRedirect(from, to string) {
	convert := func(route string) string {
		return astroParameter.ReplaceAllString(astroRest.ReplaceAllString(route, ":$1*"), ":$1")
	}
	if to == "" {
		g.doubt(script.Value{Kind: script.Unknown}, "redirects", "redirects", "some redirects may be missing")
		return
	}
	g.site.Redirects = append(g.site.Redirects, Redirect{From: convert(from), To: convert(to)})
}

func (g *starlight) readLocales(options script.Value) {
	g.doubt(options.Get("locales"), "locales", "locales", "only those that can be read are told apart")
	first := g.text(options, "defaultLocale", "locale", "root")
	for folder, locale := range options.Get("locales").Fields() {
		name := folder
		if folder == "root" {
			name = DefaultLocale
		}
		g.locales[folder] = cmp.Or(locale.Get("lang").Text(), name)
		g.addLocale(g.locales[folder], locale.Get("label").Text(), folder == first)
	}
}

// slug returns a page's id in its collection, which is empty for the home page.
func (g *starlight) slug(file *markdown.File) string {
	slug := strings.Trim(file.Meta.Get("slug").String(), "/")
	if slug == "" {
		segments := strings.Split(stemOf(source.Rel(file.Path, g.root())), "/")
		for i := range segments {
			segments[i] = sluggerSlug(segments[i])
		}
		slug = strings.Join(segments, "/")
	}
	return strings.TrimPrefix(strings.TrimSuffix("/"+norm.NFC.String(slug), "/index"), "/")
}

func (g *starlight) place(files []*markdown.File) []Placement {
	return placeEach(files, func(file *markdown.File) Placement {
		slug := g.slug(file)
		top, rest, _ := strings.Cut(slug, "/")
		locale, translated := g.locales[top]
		if !translated {
			locale, rest = g.locales["root"], slug
		}
		extension := path.Ext(file.Path)
		underscored := strings.HasPrefix(path.Base(file.Path), "_") || g.unloaded && strings.Contains("/"+source.Rel(file.Path, g.root()), "/_")
		if extension != ".md" && extension != ".mdx" || underscored || rest == "404" {
			return Placement{State: Partial}
		}
		p := Placement{Address: withSlash("/"+slug, g.slash), Scope: Scope{Locale: locale}, Unsearched: file.Meta.Get("pagefind").False()}
		if g.asFiles {
			p.Address = "/" + cmp.Or(slug, "index") + ".html"
		}
		return p
	})
}

// includePaths takes the usual aliases for the source folder.
func (g *starlight) includePaths(include markdown.Include) []string {
	if first, rest, _ := strings.Cut(include.Target, "/"); len(first) > 1 && first[0] == '@' {
		return append(g.aliased(include.Target), path.Join(g.sourceDir, first[1:], rest))
	}
	return g.importPaths(include, []string{"~", "@", "", "src"}, g.sourceDir, g.dir)
}

func (g *starlight) navigation(scope Scope, pages []Placed) []*Node {
	b := starlightSidebar{starlight: g, locale: scope.Locale, pages: pages, byPath: pagesBy(pages, pathOf)}
	b.bySlug = pagesBy(pages, func(page Placed) string { return g.slug(page.File) })
	b.folder = g.folderOf(scope.Locale)
	if g.sidebar.Kind != script.List {
		return b.generated("")
	}
	return b.entries(g.sidebar)
}

// folderOf returns a locale's top folder, or "" if its pages are in the root.
func (g *starlight) folderOf(locale string) (top string) {
	for folder, name := range g.locales {
		if name == locale && folder != "root" && g.locales["root"] != locale {
			top = max(top, folder)
		}
	}
	return top
}

func starlightTarget(item script.Value) string {
	return cmp.Or(item.Text(), item.Get("slug").Text(), item.Get("link").Text())
}

// A starlightSidebar arranges the pages of one locale.
type starlightSidebar struct {
	*starlight
	locale, folder string
	pages          []Placed
	bySlug, byPath map[string]Placed
}

func (b starlightSidebar) entries(items script.Value) (nodes []*Node) {
	for _, item := range items.Items() {
		node := &Node{Label: cmp.Or(item.Get("translations", b.locale).Text(), item.Get("label").Text()), Children: b.entries(item.Get("items"))}
		target := starlightTarget(item)
		slug := strings.Trim(strings.TrimSuffix(path.Join("/", b.folder, target), "/index"), "/")
		if generate := item.Get("autogenerate"); generate.Kind == script.Object {
			node.Children = b.generated(generate.Get("directory").Text())
		} else if isWholeURL(target) {
			node.Link = target
		} else if page, ok := b.bySlug[slug]; ok && target != "" {
			node.File, node.Label = page.Path, cmp.Or(node.Label, page.Meta.Get("sidebar", "label").String())
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func (b starlightSidebar) generated(directory string) []*Node {
	shown := slices.DeleteFunc(slices.Clone(b.pages), func(page Placed) bool { return page.Meta.Get("sidebar", "hidden").True() })
	return arrangeFolders(path.Join(b.root(), b.folder, directory), shown, func(_ string, group *Node) {
		group.Label, group.order = group.name, unordered
		for _, child := range group.Children {
			if child.isPage() {
				options := b.byPath[child.File].Meta.Get("sidebar")
				child.Label, child.order = options.Get("label").String(), unordered
				child.reorder(options.Get("order"))
				if child.name = stemOf(child.name); strings.EqualFold(child.name, "index") {
					child.name = ""
				}
			}
			group.order = min(group.order, child.order)
		}
		slices.SortStableFunc(group.Children, func(x, y *Node) int {
			return cmp.Or(cmp.Compare(x.order, y.order), cmp.Compare(strings.ToLower(x.name), strings.ToLower(y.name)))
		})
	}).Children
}
