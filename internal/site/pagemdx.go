package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

var pageMDXKind = kind{name: "page-mdx", find: findPageMDX, load: loadPageMDX}

// pageMDX is a site where each page is a folder that holds a page.mdx, as in
// Next.js and @farming-labs/docs.
type pageMDX struct {
	scripted
	route string
	slash bool
}

func findDocsConfig(tree *source.Tree, dir string) string {
	return findScript(tree, dir, "docs.config", "src/lib/docs.config")
}

func findPageMDX(tree *source.Tree, dir string) string {
	if file := findDocsConfig(tree, dir); mentions(tree, file, "defineDocs") {
		return file
	}
	if cmp.Or(tree.Find(path.Join(dir, "app/docs"), "page.mdx"), tree.Find(path.Join(dir, "src/app/docs"), "page.mdx")) == "" {
		return ""
	}
	return findScript(tree, dir, "next.config")
}

func loadPageMDX(s *Site, tree *source.Tree, file string) (generator, error) {
	g := &pageMDX{scripted: newScripted(s, tree, buildFolder(tree, file, findPageMDX), file)}
	c := g.read(findDocsConfig(tree, g.dir)).Default
	entry := g.text(c, "entry", "root", "docs")
	g.route = g.text(c, "docsPath", "", entry)
	s.Name, s.Description = c.Get("nav", "title").Text(), c.Get("metadata", "description").Text()
	s.Dialect = markdown.Dialect{Anchors: sluggerAnchors}
	s.setURL(cmp.Or(c.Get("sitemap", "baseUrl").Text(), c.Get("llmsTxt", "baseUrl").Text()))
	g.slash = g.readNextConfig()
	declared := g.read(tree.Find(g.dir, "docs.json")).Default.Get("content", "docsRoot").Text()
	g.setRoot(g.resolve("app/" + entry))
	for _, dir := range []string{declared, c.Get("contentDir").Text(), "app/" + entry, "src/app/" + entry, entry} {
		if dir != "" && tree.IsDir(g.resolve(dir)) {
			g.setRoot(g.resolve(dir))
			break
		}
	}
	if c.Get("i18n").Kind == script.Object {
		s.guess("locales", file+": the site chooses its locale by a query, so each locale's folder is served as part of the address")
	}
	return g, nil
}

func isFolderPage(file string) bool {
	return path.Base(file) == "page.mdx" || path.Base(file) == "page.md"
}

// isDigest recognises an agent.md that a tool has condensed from its page. It
// would cost agents most of the text and the real anchors.
func (g *pageMDX) isDigest(file string) bool {
	content, _ := g.tree.Setting(file) // one that cannot be read is reported as such
	firstLine, _, _ := strings.Cut(content, "\n")
	return strings.HasPrefix(firstLine, "<!--") && strings.Contains(firstLine, ":generated")
}

func (g *pageMDX) place(files []*markdown.File) []Placement {
	agentFiles := map[string]string{}
	for _, file := range files {
		if path.Base(file.Path) == "agent.md" && !file.Meta.Draft() && !g.isDigest(file.Path) {
			agentFiles[path.Dir(file.Path)] = file.Path
		}
	}
	return placeEach(files, func(file *markdown.File) Placement {
		dir := path.Join("/", path.Dir(source.Rel(file.Path, g.root())))
		// Next.js gives no fixed address to "_private" and "[parameter]" folders.
		if !isFolderPage(file.Path) || strings.Contains(dir, "/_") || strings.Contains(dir, "/[") {
			return Placement{State: Partial}
		}
		return Placement{
			Address:   withSlash(path.Join("/", g.route, withoutRouteGroups(dir)), g.slash),
			Title:     titleFromName(path.Base(path.Dir(file.Path))),
			AgentFile: agentFiles[path.Dir(file.Path)],
		}
	})
}

func (g *pageMDX) includePaths(include markdown.Include) []string {
	return g.importPaths(include, []string{"@"}, g.dir, g.resolve("src"))
}

func (g *pageMDX) navigation(_ Scope, pages []Placed) []*Node {
	pages = slices.DeleteFunc(slices.Clone(pages), func(page Placed) bool { return page.Meta.Get("hidden").True() })
	root := arrangeFolders(g.root(), pages, func(_ string, group *Node) {
		if page := group.adopt(func(*Node) bool { return true }); page != nil {
			group.Label, group.order = "", page.order
		} else if withoutRouteGroups(group.name) == "" {
			group.Label = ""
		}
		slices.SortStableFunc(group.Children, func(x, y *Node) int { return cmp.Or(cmp.Compare(x.order, y.order), compareNames(x.name, y.name)) })
	})
	return append([]*Node{{File: root.File}}, root.Children...)
}

func (g *pageMDX) linkRules() LinkRules { return g.nextRules(g.route) }
