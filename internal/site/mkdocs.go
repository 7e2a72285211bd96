package site

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// mkdocs is a site that mkdocs.yml describes, whichever theme or program builds it.
type mkdocs struct {
	defaults
	config              setting
	plugins, extensions map[string]setting
	// home is the configuration's folder, and dir its docs_dir.
	home, dir string
	languages mkdocsLanguages

	excluded, drafts source.Patterns
	pluginExcluded   []*regexp.Regexp
}

var mkdocsKind = kind{name: "mkdocs", find: findMkDocs, load: loadMkDocs}

var mkdocsNames = []string{"mkdocs.yml", "mkdocs.yaml"}

func findMkDocs(tree *source.Tree, dir string) string {
	if isMkDocsOverlay(tree, dir) {
		return ""
	}
	if file := tree.Find(dir, mkdocsNames...); file != "" {
		return file
	}
	return tree.Find(path.Join(dir, overlaidLanguage), mkdocsNames...)
}

// readMkDocs follows INHERIT. The files in chain inherit from this one.
func readMkDocs(r *settingsReader, file string, chain []string) (*yaml.Node, error) {
	if slices.Contains(chain, file) {
		return nil, text.Problem{Path: file, Message: "it inherits from itself"}
	}
	node, err := r.read(file)
	if err != nil {
		return nil, err
	}
	parent := markdown.ValueOf(node).Get("INHERIT")
	if parent.String() == "" {
		return node, nil
	}
	base, err := readMkDocs(r, folderSetting(path.Dir(file), parent, ""), append(chain, file))
	return mergeSettings(base, node), err
}

func loadMkDocs(s *Site, tree *source.Tree, file string) (generator, error) {
	reader := &settingsReader{tree: tree}
	node, err := readMkDocs(reader, file, nil)
	if err != nil {
		return nil, err
	}
	config, home := markdown.ValueOf(node), path.Dir(file)
	m := &mkdocs{
		defaults: defaults{s}, config: config, home: home, dir: folderSetting(home, config.Get("docs_dir"), "docs"),
		plugins: mkdocsOptions(config.Get("plugins")), extensions: mkdocsOptions(config.Get("markdown_extensions")),
	}
	if err := m.readExclusions(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s.Root, s.Name, s.Description = m.dir, config.Get("site_name").String(), config.Get("site_description").String()
	s.setPublishedURL("site_url", config.Get("site_url").String())
	s.Dialect = markdown.Dialect{Anchors: mkdocsAnchors(s, m.extensions["toc"]), Syntax: markdown.IndentedBlocks | markdown.ScissorIncludes}
	if firstSetting(m.plugins["macros"], m.plugins["markdownextradata"], m.extensions["zensical.extensions.macros"]).Exists() {
		s.Dialect.Syntax |= markdown.Templates
	}
	m.languages, s.settingFiles = m.readLanguages(tree), reader.files()

	if slices.Sort(reader.variables); len(reader.variables) > 0 {
		s.guess("", "these environment variables are taken as unset: "+strings.Join(slices.Compact(reader.variables), ", "))
	}
	for _, name := range []string{"awesome-nav", "awesome-pages", "blog", "gen-files", "literate-nav", "mike", "monorepo", "multirepo"} {
		if m.plugins[name].Exists() {
			s.guess("", fmt.Sprintf("the %s plugin is not followed, so the site may have other pages, addresses or order", name))
		}
	}
	return m, nil
}

// mkdocsOptions reads plugins or extensions, which are a mapping or a list of
// names and mappings, into each one's options by its short name.
func mkdocsOptions(list setting) map[string]setting {
	options := map[string]setting{}
	add := func(name string, value setting) {
		if !value.Get("enabled").False() {
			options[strings.TrimPrefix(path.Base(name), "markdown.extensions.")] = value
		}
	}
	for _, item := range list.Items() {
		if name := item.String(); name != "" {
			add(name, item)
		}
		for name, value := range item.Entries() {
			add(name, value)
		}
	}
	return options
}

var shellWildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]")

func (m *mkdocs) readExclusions() error {
	for _, key := range []string{"exclude_docs", "draft_docs"} {
		if slices.ContainsFunc(m.config.Get(key).Items(), func(item setting) bool { return item.Tag() == "!!map" }) {
			return fmt.Errorf("%s: expected one pattern on each line", key)
		}
	}
	m.excluded = source.ParsePatterns("/templates/\n"+m.config.Get("exclude_docs").Lines(), ".")
	m.drafts = source.ParsePatterns(m.config.Get("draft_docs").Lines(), ".")

	expressions := m.plugins["exclude"].Get("regex").Strings()
	for _, glob := range m.plugins["exclude"].Get("glob").Strings() {
		expressions = append(expressions, shellWildcards.Replace(regexp.QuoteMeta(glob))+"$")
	}
	for _, expression := range expressions {
		compiled, err := regexp.Compile("^(?:" + expression + ")")
		if err != nil {
			return fmt.Errorf("the exclude plugin: %w", err)
		}
		m.pluginExcluded = append(m.pluginExcluded, compiled)
	}
	return nil
}

func (m *mkdocs) folders() []string {
	folders := []string{m.site.Root}
	if m.site.Root == m.dir {
		for _, overlay := range m.languages.overlays {
			folders = append(folders, overlay.dir)
		}
	}
	return folders
}

// address returns where a file goes, given its path in one language's docs.
func (m *mkdocs) address(name string) string {
	stem := stemOf(name)
	if path.Base(stem) == "README" {
		stem = path.Join(path.Dir(stem), "index")
	}
	switch {
	case m.config.Get("use_directory_urls").False():
		return "/" + stem + ".html"
	case path.Base(stem) == "index":
		return "/" + strings.TrimSuffix(stem, "index")
	}
	return "/" + stem + "/"
}

func (m *mkdocs) addressOf(file string) string {
	page := m.locate(file)
	return m.languages.prefix(page.locale) + m.address(page.name)
}

func (m *mkdocs) place(files []*markdown.File) []Placement {
	labels := map[string]string{}
	m.menu(m.config.Get("nav"), "", func(label, name string) *Node {
		labels[name] = cmp.Or(labels[name], label)
		return nil
	})
	placements := make([]Placement, len(files))
	owners := map[string]int{}
	for i, file := range files {
		page := m.locate(file.Path)
		p := &placements[i]
		*p = Placement{
			State: m.state(page), Address: m.addressOf(file.Path), Scope: Scope{Locale: page.locale},
			Title: cmp.Or(labels[page.name], titleFromPath(page.name)), Unsearched: file.Meta.Get("search", "exclude").True(),
		}
		if p.State != Listed {
			continue
		}
		// Of two files for one address, such as README.md and index.md, one is built.
		if other, taken := owners[p.Address]; taken {
			rival, kept, lost := m.locate(files[other].Path), i, other
			if rival.rank() > page.rank() {
				kept, lost = other, i
			}
			placements[lost].State, owners[p.Address] = Partial, kept
			if path.Dir(rival.name) != path.Dir(page.name) && rival.locale == page.locale { // a.md and a/index.md
				placements[lost].ReplacedBy = files[kept].Path
			}
			continue
		}
		owners[p.Address] = i
	}
	m.addRedirects()
	return placements
}

func (m *mkdocs) state(page mkdocsPage) State {
	switch extension := path.Ext(page.rel); {
	case page.disabled, m.drafts.Match(page.rel):
		return Excluded
	// An excluded folder is the usual home of snippets.
	case m.excluded.Match(page.rel), slices.ContainsFunc(m.pluginExcluded, func(r *regexp.Regexp) bool { return r.MatchString(page.rel) }):
		return Partial
	case extension == ".mdx" || extension != strings.ToLower(extension):
		return Partial
	}
	return Listed
}

func (m *mkdocs) addRedirects() {
	for old, target := range m.plugins["redirects"].Get("redirect_maps").Entries() {
		redirect := Redirect{From: m.address(path.Join(".", old)), To: target.String()}
		if name, fragment, found := strings.Cut(redirect.To, "#"); !isWholeURL(name) {
			if redirect.To = m.address(path.Join(".", name)); found {
				redirect.To += "#" + fragment
			}
		}
		m.site.Redirects = append(m.site.Redirects, redirect)
	}
}

// menu turns "nav" into nodes; page gives the node for a file, or nil.
func (m *mkdocs) menu(value setting, label string, page func(label, name string) *Node) (nodes []*Node) {
	if target := value.String(); isWholeURL(target) {
		return []*Node{{Label: cmp.Or(label, target), Link: target}}
	} else if target != "" {
		if node := page(label, path.Join(".", target)); node != nil {
			nodes = append(nodes, node)
		}
		return nodes
	}
	for name, child := range value.Entries() {
		nodes = append(nodes, m.menu(child, name, page)...)
	}
	if value.Tag() != "!!seq" {
		return nodes
	}
	for _, item := range value.Items() {
		nodes = append(nodes, m.menu(item, "", page)...)
	}
	switch {
	case label != "":
		return []*Node{{Label: label, Children: nodes}}
	case len(nodes) > 1 && value != m.config.Get("nav") && nodes[0].File != "" && nodes[0].Children == nil:
		// A section without a label is named by its first page.
		nodes[0].Children = nodes[1:]
		return nodes[:1]
	}
	return nodes
}

func (m *mkdocs) navigation(_ Scope, pages []Placed) []*Node {
	files := make(map[string]string, len(pages))
	names := make([]string, len(pages))
	for i, page := range pages {
		names[i] = m.locate(page.Path).name
		files[names[i]] = page.Path
	}
	if nav := m.config.Get("nav"); len(nav.Items()) > 0 {
		return m.menu(nav, "", func(label, name string) *Node {
			if file := cmp.Or(files[name], files[m.locate(path.Join(m.dir, name)).name]); file != "" {
				return &Node{Label: label, File: file}
			}
			return nil
		})
	}
	// A folder has its index, then its other files, then its folders.
	order := func(name string) []string {
		dir, base := path.Split(name)
		if stem := stemOf(base); stem == "index" || stem == "README" {
			base = ""
		}
		return append(strings.Split(dir, "/"), base)
	}
	slices.SortFunc(names, func(a, b string) int { return slices.Compare(order(a), order(b)) })
	sections := newSections()
	for _, name := range names {
		sections.add(path.Dir(name), &Node{File: files[name]})
	}
	return sections["."].Children
}

// includePaths starts where the build runs: beside the configuration or, less often, at the project's root.
func (m *mkdocs) includePaths(include markdown.Include) (paths []string) {
	for _, extension := range []string{"pymdownx.snippets", "mdx_include", "markdown_include.include"} {
		for _, base := range m.extensions[extension].Get("base_path").Items() {
			dir := folderSetting(m.home, base, ".")
			if rest, ok := strings.CutPrefix(base.String(), "$docs_dir"); ok {
				dir = path.Join(m.dir, rest)
			} else if rest, ok := strings.CutPrefix(base.String(), "$config_dir"); ok {
				dir = path.Join(m.home, rest)
			} else if base.Tag() == "!relative" {
				dir = path.Dir(include.From)
			}
			paths = append(paths, path.Join(dir, include.Target))
		}
	}
	return slices.Compact(append(paths, path.Join(m.home, include.Target), path.Join(".", include.Target)))
}
