package site

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

var fumadocsKind = kind{name: "fumadocs", find: findFumadocs, load: loadFumadocs}

type fumadocs struct {
	scripted
	route string
	slash bool
	// locales is empty without translations. Those are "fr/page.mdx" with
	// localeFolders, and otherwise "page.fr.mdx".
	locales       []string
	defaultLocale string
	localeFolders bool
	hideLocale    string
}

// findLibrary returns one of the files that Fumadocs' templates keep in "lib".
func findLibrary(tree *source.Tree, dir, stem string) string {
	return findScript(tree, dir, "lib/"+stem, "lib/"+stem+"/index", "src/lib/"+stem, "src/lib/"+stem+"/index", "app/lib/"+stem, "app/"+stem, "src/app/"+stem)
}

func findFumadocs(tree *source.Tree, dir string) string {
	for _, file := range []string{findScript(tree, dir, "source.config"), findLibrary(tree, dir, "source")} {
		if mentions(tree, file, "fumadocs") {
			return file
		}
	}
	return ""
}

func loadFumadocs(s *Site, tree *source.Tree, file string) (generator, error) {
	g := &fumadocs{scripted: newScripted(s, tree, buildFolder(tree, file, findFumadocs), file)}
	s.Dialect = markdown.Dialect{Anchors: sluggerAnchors}
	g.setRoot(g.resolve(g.readRoot(g.read(file).Exports)))
	g.slash = g.readNextConfig()
	library := findLibrary(tree, g.dir, "source")
	g.file = cmp.Or(library, file)
	loader := script.Value{Kind: script.Unknown}
	for name, export := range g.read(library).Exports.Fields() {
		if arguments, ok := export.CallTo("fumadocs-core/source"); ok && (loader.Kind == script.Unknown || name == "source") {
			loader = arguments.At(len(arguments.Items()) - 1)
		}
	}
	g.route = g.text(loader, "baseUrl", "", "/docs")
	g.readLocales(loader.Get("i18n"))
	return g, nil
}

// readRoot takes the collection named "docs", or else the first.
func (g *fumadocs) readRoot(exports script.Value) string {
	collection := exports.Get("docs")
	for name, export := range exports.Fields() {
		switch {
		case name == "docs" || export.Get("dir").Kind != script.String:
		case collection.Kind == script.Missing:
			collection = export
		default:
			g.site.guess("root", fmt.Sprintf("%s: the collection %q is left out, since one is served", g.file, name))
		}
	}
	if collection.Kind == script.Missing {
		collection.Guessed = true
	}
	return g.text(collection, "dir", "root", "content/docs")
}

func (g *fumadocs) readLocales(i18n script.Value) {
	if i18n.Kind == script.Unknown { // imported through an alias
		i18n = g.read(findLibrary(g.tree, g.dir, "i18n")).Exports.Get("i18n")
	}
	g.doubt(i18n.Get("languages"), "i18n", "locales", "only the locales that can be read are told apart")
	g.locales, g.defaultLocale = i18n.Get("languages").Strings(), i18n.Get("defaultLanguage").Text()
	g.localeFolders, g.hideLocale = i18n.Get("parser").Text() == "dir", i18n.Get("hideLocale").Text()
	for _, name := range g.locales {
		g.addLocale(name, "", name == g.defaultLocale)
	}
}

// split returns a file's path below the root, less its locale and extension.
func (g *fumadocs) split(file string) (name, locale string) {
	name = stemOf(source.Rel(file, g.root()))
	if top, rest, nested := strings.Cut(name, "/"); g.localeFolders && nested && slices.Contains(g.locales, top) {
		return rest, top
	}
	if suffix := strings.TrimPrefix(path.Ext(name), "."); !g.localeFolders && slices.Contains(g.locales, suffix) {
		return stemOf(name), suffix
	}
	return name, g.defaultLocale
}

func (g *fumadocs) place(files []*markdown.File) []Placement {
	return placeEach(files, func(file *markdown.File) Placement {
		if extension := path.Ext(file.Path); extension != ".md" && extension != ".mdx" {
			return Placement{State: Partial}
		}
		name, locale := g.split(file.Path)
		prefix := locale
		if g.hideLocale == "always" && locale != g.defaultLocale {
			g.site.guess("", g.file+": locales share their addresses, so translations are served under a prefix that the site lacks")
		} else if g.hideLocale != "" && g.hideLocale != "never" && locale == g.defaultLocale {
			prefix = ""
		}
		address := path.Join("/", prefix, g.route, withoutRouteGroups(strings.TrimSuffix("/"+name, "/index")))
		return Placement{Address: withSlash(address, g.slash), Scope: Scope{Locale: locale}}
	})
}

func (g *fumadocs) includePaths(include markdown.Include) []string {
	// <include cwd> starts at the project instead.
	return append(g.importPaths(include, []string{"@"}, g.dir, g.resolve("src")), path.Join(g.dir, include.Target))
}

func (g *fumadocs) navigation(scope Scope, pages []Placed) []*Node {
	top := g.root()
	if g.localeFolders {
		top = path.Join(top, scope.Locale)
	}
	return arrangeFolders(top, pages, func(dir string, group *Node) {
		meta := g.folderSettings(dir, "meta."+scope.Locale)
		if !meta.Exists() {
			meta = g.folderSettings(dir, "meta")
		}
		for _, child := range group.Children {
			child.order = 2
			if child.isPage() {
				name, _ := g.split(child.File)
				if child.name, child.order = path.Base(name), 1; child.name == "index" {
					child.order = 0
				}
			}
		}
		slices.SortStableFunc(group.Children, func(x, y *Node) int {
			return cmp.Or(cmp.Compare(x.order, y.order), cmp.Compare(strings.ToLower(x.name), strings.ToLower(y.name)))
		})
		if dir != top {
			group.Label = titleFromName(cmp.Or(strings.Trim(group.name, "()"), group.name))
			if i := slices.IndexFunc(group.Children, func(child *Node) bool { return child.order == 0 }); i >= 0 && !meta.Get("root").True() {
				group.File, group.Label = group.Children[i].File, ""
				group.Children = slices.Delete(group.Children, i, i+1)
			}
		}
		group.Label = cmp.Or(meta.Get("title").String(), group.Label)
		if listed := meta.Get("pages"); listed.Exists() {
			group.Children = fumadocsEntries(listed.Strings(), group.Children)
		}
	}).Children
}

var (
	fumadocsSeparator = regexp.MustCompile(`^---(?:\[[^\]]+\])?(.+)---$|^---$`)
	fumadocsLink      = regexp.MustCompile(`^(?:external:)?(?:\[[^\]]+\])?\[([^\]]+)\]\(([^)]+)\)$`)
)

// fumadocsEntries arranges a folder's nodes as its meta.json lists them. A
// separator becomes a group of the entries that follow it.
func fumadocsEntries(entries []string, nodes []*Node) []*Node {
	nameOf := func(entry string) string {
		return path.Clean(strings.TrimPrefix(strings.TrimPrefix(entry, "!"), "..."))
	}
	named := map[string]bool{}
	for _, entry := range entries {
		named[nameOf(entry)] = true
	}
	byPath := map[string]*Node{}
	var index func(dir string, nodes []*Node)
	index = func(dir string, nodes []*Node) {
		for _, node := range nodes {
			if node.name != "" {
				byPath[path.Join(dir, node.name)] = node
			}
			index(path.Join(dir, node.name), node.Children)
		}
	}
	index("", nodes)
	rest := slices.DeleteFunc(slices.Clone(nodes), func(node *Node) bool { return named[node.name] })
	sections := []*Node{{}}
	for _, entry := range entries {
		section, node := sections[len(sections)-1], byPath[nameOf(entry)]
		delete(byPath, nameOf(entry))
		switch separator, link := fumadocsSeparator.FindStringSubmatch(entry), fumadocsLink.FindStringSubmatch(entry); {
		case separator != nil:
			sections = append(sections, &Node{Label: strings.TrimSpace(separator[1])})
		case link != nil && isWholeURL(link[2]):
			section.Children = append(section.Children, &Node{Label: link[1], Link: link[2]})
		case entry == "..." || entry == "z...a":
			if entry != "..." {
				slices.Reverse(rest)
			}
			section.Children, rest = append(section.Children, rest...), nil
		case node == nil || entry[0] == '!':
		case strings.HasPrefix(entry, "..."):
			section.Children = append(append(section.Children, &Node{File: node.File}), node.Children...)
		default:
			section.Children = append(section.Children, node)
		}
	}
	return sections
}
