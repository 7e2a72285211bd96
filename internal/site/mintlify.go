package site

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// mintlify is a site that docs.json, or the older mint.json, describes.
type mintlify struct {
	defaults
	tree       *source.Tree
	dir        string
	ignored    source.Patterns // in lower case, which Mintlify does not tell apart
	indexAll   bool
	noMenu     bool // so no page is hidden by being left out of it
	menu       *mintlifyMenu
	needsLogin bool // known once the pages are placed
}

var mintlifyKind = kind{name: "mintlify", find: findMintlify, load: loadMintlify}

func findMintlify(tree *source.Tree, dir string) string {
	for _, name := range []string{"docs.json", "mint.json"} {
		file := tree.Find(dir, name)
		if file == "" {
			continue
		}
		// Other tools have a docs.json too. A broken one is judged by its
		// words, so that its site is refused and not served as a plain tree.
		if node, err := (&settingsReader{tree: tree}).read(file); err == nil {
			if config := markdown.ValueOf(node); strings.Contains(config.Get("$schema").String(), "mintlify") ||
				firstSetting(config.Get("navigation"), config.Get("$ref"), config.Get("x-margin"), config.Get("markdown", "instructions")).Exists() {
				return file
			}
		} else if content, _ := tree.Setting(file); strings.Contains(content, `"navigation"`) || strings.Contains(content, "mintlify.com") {
			return file
		}
		if tree.Find(dir, ".mintignore") != "" {
			return file
		}
	}
	return ""
}

func loadMintlify(s *Site, tree *source.Tree, file string) (generator, error) {
	reader := &settingsReader{tree: tree, followRefs: true}
	node, err := reader.read(file)
	if err != nil {
		return nil, err
	}
	config, dir := markdown.ValueOf(node), path.Dir(file)
	ignored, err := tree.Setting(path.Join(dir, ".mintignore"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path.Join(dir, ".mintignore"), err)
	}

	s.Root, s.Name, s.Description = dir, config.Get("name").String(), config.Get("description").String()
	s.Instructions = config.Get("x-margin", "agents", "mcpInstructions").Lines() + "\n" + config.Get("markdown", "instructions").Lines()
	s.Dialect = markdown.Dialect{Anchors: mintlifyAnchors, Syntax: markdown.MDX | markdown.TitleFences | markdown.LabelIDs}
	s.LinksOmitBase, s.settingFiles = true, reader.files()
	s.setPublishedURL("seo.metatags.canonical", config.Get("seo", "metatags", "canonical").String())
	s.Variables = map[string]string{}
	for name, value := range config.Get("variables").Entries() {
		s.Variables[name] = value.String()
	}
	for _, redirect := range config.Get("redirects").Items() {
		if from, to := redirect.Get("source").String(), redirect.Get("destination").String(); from != "" && to != "" {
			s.Redirects = append(s.Redirects, Redirect{From: "/" + strings.TrimPrefix(from, "/"), To: to})
		}
	}
	noMenu := !slices.ContainsFunc(config.Get("navigation").Items(), func(item setting) bool { return len(item.Keys()) > 0 || item.String() != "" })
	if noMenu {
		s.guess("", file+" has no navigation, so the pages are listed by folder")
	}
	return &mintlify{
		defaults: defaults{s}, tree: tree, dir: dir, noMenu: noMenu,
		ignored:  source.ParsePatterns(strings.ToLower(ignored), strings.ToLower(dir)),
		indexAll: config.Get("seo", "indexing").String() == "all",
		menu:     readMintlifyMenu(s, config),
	}, nil
}

// slug returns a file as the navigation names it.
func (m *mintlify) slug(file string) string {
	return stemOf(source.Rel(file, m.site.addressedFrom(m.dir)))
}

// mintlifyNotPages are no pages unless the navigation lists them.
var mintlifyNotPages = source.ParsePatterns(strings.Join([]string{
	"/snippets/", "/_snippets/", "build/", "dist/", "coverage/", "tmp/", "temp/",
	"readme.md", "license.md", "changelog.md", "contributing.md", "contribute.md", "skill.md", "agents.md", "claude.md",
	"*.markdown", "*.mdown", "*.mkd",
}, "\n"), ".")

func (m *mintlify) ignores(name string) bool { return m.ignored.Match(strings.ToLower(name)) }

func (m *mintlify) place(files []*markdown.File) []Placement {
	// Login is turned on outside the tree. Marking pages as public makes sense only if it is.
	needsLogin := m.menu.hasPublic || slices.ContainsFunc(files, func(file *markdown.File) bool { return file.Meta.Get("public").True() })
	if m.needsLogin = needsLogin; needsLogin {
		m.site.guess("", `some pages are marked "public", so the others are taken to need a login and are withheld; mark those to serve`)
	}
	var imported map[string]bool
	return placeEach(files, func(file *markdown.File) Placement {
		slug, meta := m.slug(file.Path), file.Meta
		entry, inMenu := m.menu.entry(slug)
		if !inMenu && imported == nil {
			imported = m.importedFiles(files)
		}
		p := Placement{Address: mintlifyAddress(slug), Scope: entry.Scope, Title: meta.Get("sidebarTitle").String()}
		p.Unsearched = meta.Get("searchable").False() || meta.Get("noindex").True() && !m.indexAll
		switch public := meta.Get("public"); {
		case m.ignores(file.Path), len(meta.Get("groups").Items()) > 0, public.False():
			p.State = Excluded
		case !inMenu && (imported[file.Path] || mintlifyNotPages.Match(strings.ToLower(slug+path.Ext(file.Path)))):
			p.State = Partial
		case needsLogin && !entry.public && !public.True():
			p.State = Excluded
		case !m.indexAll && (meta.Get("hidden").True() || !m.noMenu && (!inMenu || !entry.indexed && !meta.Get("hidden").False())):
			p.State = Unlisted
		}
		return p
	})
}

func mintlifyAddress(slug string) string {
	if path.Base(slug) == "index" {
		slug = path.Dir(slug)
	}
	return path.Join("/", slug)
}

var mintlifyImport = regexp.MustCompile(`^import\s[^"']*["']([^"']+\.mdx?)["']`)

// importedFiles finds the snippets that lie outside the snippets folder.
func (m *mintlify) importedFiles(files []*markdown.File) map[string]bool {
	imported := map[string]bool{}
	for _, file := range files {
		data, _, _ := m.tree.Read(file.Path) // a file that cannot be read is reported as a page
		fence := ""
		for line := range strings.Lines(text.Decode(data)) {
			trimmed := strings.TrimSpace(line)
			switch {
			case fence != "":
				if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
					fence = ""
				}
			case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
				fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
			case strings.HasPrefix(line, "import"):
				if match := mintlifyImport.FindStringSubmatch(line); match != nil {
					imported[m.includePaths(markdown.Include{From: file.Path, Target: match[1]})[0]] = true
				}
			}
		}
	}
	return imported
}

func (m *mintlify) includePaths(include markdown.Include) []string {
	if path.IsAbs(include.Target) {
		return []string{path.Join(m.site.addressedFrom(m.dir), include.Target)}
	}
	return m.defaults.includePaths(include)
}

func (m *mintlify) navigation(scope Scope, pages []Placed) []*Node {
	if m.noMenu {
		return m.defaults.navigation(scope, pages)
	}
	bySlug := make(map[string]Placed, len(pages))
	for _, page := range pages {
		if !page.Meta.Get("hidden").True() {
			bySlug[m.slug(page.Path)] = page
		}
	}
	return m.menu.root.nodes(scope, bySlug)
}
