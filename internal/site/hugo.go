package site

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// hugo is a site whose pages lie in one content tree for each language, which mounts put together.
type hugo struct {
	defaults
	tree      *source.Tree
	config    setting
	home      string
	language  string          // the default one
	languages map[string]bool // whether each is built
	mounts    []hugoMount
	ignored   []*regexp.Regexp
	zone      *time.Location

	byFile map[string]*hugoPage
	byKey  map[hugoKey]*hugoPage
}

var hugoKind = kind{name: "hugo", find: findHugo, load: loadHugo}

// A hugoKey names a page as Hugo does: by language and logical path.
type hugoKey struct{ language, path string }

type hugoPage struct {
	*markdown.File
	language string
	// path is the file's path in the content tree less language and extension; for a bundle or a section, its folder's.
	path            string
	section, bundle bool
	// cascades are the blocks that reach the page, the nearest first.
	cascades []setting
}

func hugoKeyFor(language, name string) hugoKey {
	return hugoKey{language, strings.ReplaceAll(strings.ToLower(path.Join("/", name)), " ", "-")}
}

func loadHugo(s *Site, tree *source.Tree, file string) (generator, error) {
	home := path.Dir(file)
	if path.Base(home) == "_default" {
		home = path.Dir(path.Dir(home))
	}
	config, err := readHugoConfig(tree, home)
	if err != nil {
		return nil, err
	}
	h := &hugo{defaults: defaults{s}, tree: tree, config: config, home: home}
	if err := h.readIgnoredFiles(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	h.readLanguages()
	h.readMounts()
	if h.zone, err = time.LoadLocation(config.Get("timeZone").String()); err != nil {
		h.zone = time.UTC
		s.guess("", "dates are read as UTC, since this machine does not know the site's timeZone")
	}
	s.Root, s.Name, s.Description = h.mounts[0].source, h.option(h.language, "title").String(), h.option(h.language, "params", "description").String()
	s.setPublishedURL("baseURL", h.option(h.language, "baseURL").String())
	s.LinksOmitBase = config.Get("canonifyURLs").True()
	s.Dialect = hugoDialect(config.Get("markup", "goldmark"))
	for _, module := range config.Get("module", "imports").Items() {
		if slices.ContainsFunc(module.Get("mounts").Items(), func(mount setting) bool { return source.Within(mount.Get("target").String(), "content") }) {
			s.guess("", "the pages of the module "+module.Get("path").String()+" are not in this tree, and are not served")
		}
	}
	return h, nil
}

// folders has every mount even under a narrower root, since a cascade from above may withhold its pages.
func (h *hugo) folders() []string {
	folders := []string{h.site.Root}
	for _, mount := range h.mounts {
		if markdown.IsFileName(mount.source) {
			h.site.guess("", "the file "+mount.source+" is mounted by itself, and is not served")
		}
		folders = append(folders, mount.source)
	}
	return folders
}

// locate returns nil for a file that Hugo does not read.
func (h *hugo) locate(file *markdown.File) *hugoPage {
	var mount *hugoMount
	inMount := false
	for i, other := range h.mounts {
		inMount = inMount || source.Within(file.Path, other.source)
		if other.holds(file.Path) && (mount == nil || len(other.source) > len(mount.source)) {
			mount = &h.mounts[i]
		}
	}
	if !inMount {
		mount = &hugoMount{source: h.site.Root}
	}
	ignored := func(r *regexp.Regexp) bool {
		for name := range source.Upward(file.Path) {
			if name != "." && r.MatchString("/"+name) {
				return true
			}
		}
		return false
	}
	if mount == nil || slices.ContainsFunc(h.ignored, ignored) || strings.HasPrefix(path.Base(file.Path), "#") {
		return nil
	}
	page := &hugoPage{File: file, language: cmp.Or(mount.language, h.language), path: stemOf(path.Join("/", mount.target, source.Rel(file.Path, mount.source)))}
	suffix := strings.ToLower(strings.TrimPrefix(path.Ext(page.path), "."))
	if _, known := h.languages[suffix]; known {
		page.language, page.path = suffix, stemOf(page.path)
	}
	name := strings.ToLower(path.Base(page.path))
	if page.section, page.bundle = name == "_index", name == "index"; page.section || page.bundle {
		page.path = path.Dir(page.path)
	}
	return page
}

func (h *hugo) place(files []*markdown.File) []Placement {
	h.byFile, h.byKey = make(map[string]*hugoPage, len(files)), make(map[hugoKey]*hugoPage, len(files))
	bundles := map[string]bool{}
	for _, file := range files {
		page := h.locate(file)
		if page == nil {
			continue
		}
		h.byFile[file.Path], bundles[page.path] = page, bundles[page.path] || page.bundle
		if key := hugoKeyFor(page.language, page.path); h.byKey[key] == nil || page.section || page.bundle && !h.byKey[key].section {
			h.byKey[key] = page
		}
	}
	if bundles["/"] && len(h.byFile) > 1 {
		h.site.guess("", "an index.md in the content root makes Hugo take the other files as its resources, so they are not served; rename it _index.md")
	}
	for _, page := range h.byFile {
		page.cascades = h.cascades(page)
	}
	if adapters, _ := h.tree.Files(h.site.Root, func(name string) bool { return path.Ext(name) == ".gotmpl" }); len(adapters) > 0 {
		h.site.guess("", "the pages that "+strings.Join(adapters, ", ")+" makes have no file, and are not served")
	}
	narrowed, now := h.site.Root != h.mounts[0].source, time.Now()
	return placeEach(files, func(file *markdown.File) Placement {
		page := h.byFile[file.Path]
		if page == nil || !h.languages[page.language] || !h.isPublished(page, now) {
			return Placement{State: Excluded}
		}
		build := firstSetting(page.get("build"), page.get("_build"))
		if render := build.Get("render"); render.False() || render.String() == "never" || render.String() == "link" || page.get("headless").True() ||
			isResource(page, bundles) || h.byKey[hugoKeyFor(page.language, page.path)] != page || h.isDisabled(page) ||
			narrowed && !source.Within(file.Path, h.site.Root) {
			return Placement{State: Partial}
		}
		p := Placement{Address: h.address(page), Scope: Scope{Locale: page.language}, Title: cmp.Or(page.title(), h.site.Name)}
		p.Aliases = h.aliases(page, p.Address)
		if list := build.Get("list"); list.False() || list.String() == "never" {
			p.State = Unlisted
		}
		return p
	})
}

// isResource reports whether a file lies within a leaf bundle that it is not the index of.
func isResource(page *hugoPage, bundles map[string]bool) bool {
	for dir := page.path; dir != "/"; {
		if dir = path.Dir(dir); bundles[dir] {
			return true
		}
	}
	return false
}

func (h *hugo) isDisabled(page *hugoPage) bool {
	return slices.ContainsFunc(h.option(page.language, "disableKinds").Strings(), func(kind string) bool { return strings.EqualFold(kind, page.kind()) })
}

func (p *hugoPage) kind() string {
	switch {
	case p.path == "/":
		return "home"
	case p.section:
		return "section"
	}
	return "page"
}

func (p *hugoPage) title() string {
	if p.path == "/" {
		return p.get("title").String()
	}
	return cmp.Or(p.get("title").String(), p.get("linkTitle").String(), titleFromName(path.Base(p.path)))
}

// get returns a front matter value, the page's own or else one that cascades to it.
func (p *hugoPage) get(key string) setting {
	value := p.Meta.Get(key)
	for _, cascade := range p.cascades {
		value = firstSetting(value, cascade.Get(key))
	}
	return value
}

func (h *hugo) cascades(page *hugoPage) []setting {
	var blocks []setting
	for dir := page.path; ; dir = path.Dir(dir) {
		if owner := h.byKey[hugoKeyFor(page.language, dir)]; owner != nil && (owner.section || owner == page) {
			blocks = append(blocks, owner.Meta.Get("cascade").Items()...)
		}
		if dir == "/" {
			break
		}
	}
	blocks = slices.Concat(blocks, h.config.Get("languages", page.language, "cascade").Items(), h.config.Get("cascade").Items())
	return slices.DeleteFunc(blocks, func(block setting) bool {
		return !page.matches(firstSetting(block.Get("target"), block.Get("_target")))
	})
}

// matches applies a page matcher, as a production build does.
func (p *hugoPage) matches(target setting) bool {
	accepts := func(globs setting, value string) bool {
		accepted, onlyNegated := false, true
		for _, glob := range globs.Strings() {
			if negated, ok := strings.CutPrefix(glob, "! "); !ok {
				accepted, onlyNegated = accepted || hugoGlob(glob, value), false
			} else if hugoGlob(negated, value) {
				return false
			}
		}
		return accepted || onlyNegated
	}
	return accepts(target.Get("path"), hugoKeyFor("", p.path).path) && accepts(target.Get("kind"), p.kind()) && accepts(target.Get("environment"), "production") &&
		accepts(firstSetting(target.Get("sites", "matrix", "languages"), target.Get("lang")), p.language)
}

// navigation has Hugo's default order: by weight, then the newest, then by title.
func (h *hugo) navigation(_ Scope, pages []Placed) []*Node {
	type entry struct {
		*hugoPage
		node  *Node
		date  time.Time
		title string
	}
	entries, tree := make([]entry, len(pages)), newSections()
	for i, placed := range pages {
		page := h.byFile[placed.Path]
		node := &Node{File: page.Path, Label: page.get("linkTitle").String(), order: hugoWeight(page.get("weight"))}
		entries[i] = entry{page, node, h.date(page, "date"), strings.ToLower(cmp.Or(node.Label, placed.Title))}
		if page.path == "/" {
			node.order = math.Inf(-1)
		} else if page.section {
			tree[page.path[1:]] = node
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.node.order, b.node.order), b.date.Compare(a.date), strings.Compare(a.title, b.title))
	})
	for _, e := range entries {
		tree.add(path.Dir(e.path[1:]), e.node)
	}
	return tree["."].Children
}

// includePaths takes a target as a page, beside the one that asks or from the content root, and else as a file.
func (h *hugo) includePaths(include markdown.Include) (paths []string) {
	if from := h.byFile[include.From]; from != nil {
		name := include.Target
		if markdown.IsFileName(name) {
			name = stemOf(name)
		}
		if base := path.Base(name); base == "index" || base == "_index" {
			name = path.Dir(name)
		}
		dirs := []string{"/"}
		if !path.IsAbs(name) && (from.section || from.bundle) {
			dirs = []string{from.path, "/"}
		} else if !path.IsAbs(name) {
			dirs = []string{path.Dir(from.path), "/"}
		}
		for _, dir := range dirs {
			if page := h.byKey[hugoKeyFor(from.language, path.Join(dir, name))]; page != nil {
				paths = append(paths, page.Path)
			}
		}
	}
	return slices.Concat(paths, h.defaults.includePaths(include), []string{path.Join(h.home, include.Target)})
}
