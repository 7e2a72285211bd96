package site

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

// pluginOptions returns the options of each use of a plugin, under any of its shorthands.
func pluginOptions(c script.Value, name string) (all []script.Value) {
	for _, entry := range c.Get("plugins").Items() {
		if used := cmp.Or(entry.Text(), entry.At(0).Text()); used == name || strings.HasSuffix(used, "plugin-"+name) {
			all = append(all, entry.At(1))
		}
	}
	return all
}

func (g *docusaurus) docsPlugins(c script.Value) (all []script.Value) {
	for _, preset := range c.Get("presets").Items() {
		options := preset.At(1).Get("docs")
		if options.Kind == script.Object || strings.HasSuffix(cmp.Or(preset.Text(), preset.At(0).Text()), "classic") && !options.False() {
			all = append(all, options)
		}
	}
	if all = append(all, pluginOptions(c, "content-docs")...); len(all) == 0 {
		g.site.guess("root", g.file+": no docs plugin can be read, so one with the default options is assumed")
		return []script.Value{{}}
	}
	for _, entry := range append(c.Get("plugins").Items(), c.Get("plugins")) {
		if entry.Kind == script.Unknown && mentions(g.tree, g.file, "content-docs") {
			g.doubt(entry, "plugins", "", "further sets of docs may be missing")
		}
	}
	return all
}

// readLocales returns each locale with its folder of translations, the default first.
func (g *docusaurus) readLocales(c script.Value) (folders []docusaurusFolder) {
	first := g.text(c, "i18n.defaultLocale", "locale", DefaultLocale)
	dir := g.resolve(g.text(c, "i18n.path", "locales", "i18n"))
	declared := c.Get("i18n", "locales")
	names := declared.Strings()
	if g.doubt(declared, "i18n.locales", "locales", "the folders in "+dir+" are taken as locales"); !declared.Complete() {
		files, _ := g.tree.Files(dir, markdown.IsFileName) // without the folder there are no translations
		for _, file := range files {
			name, _, _ := strings.Cut(source.Rel(file, dir), "/")
			names = append(names, name)
		}
	}
	for _, name := range append([]string{first}, names...) {
		g.addLocale(name, c.Get("i18n", "localeConfigs", name, "label").Text(), false)
	}
	for _, locale := range g.site.Locales {
		options := c.Get("i18n", "localeConfigs", locale.Name)
		folder := docusaurusFolder{Scope: Scope{Locale: locale.Name}, dir: path.Join(dir, cmp.Or(options.Get("path").Text(), locale.Name))}
		if locale.Name != first {
			folder.route = locale.Name
		}
		if options.Get("url").Kind == script.String || options.Get("baseUrl").Kind == script.String {
			g.site.guess("", fmt.Sprintf("%s: the locale %s has a URL of its own, but is served at %s/%s", g.file, locale.Name, g.site.Base, folder.route))
		}
		folders = append(folders, folder)
	}
	return folders
}

// docusaurusCurrent is the generator's name for the docs that have no version yet.
const docusaurusCurrent = "current"

// versionNames returns an instance's versions in the generator's order, and the default one.
func (g *docusaurus) versionNames(options script.Value, prefix string) (names []string, last string) {
	if g.flag(options, "includeCurrentVersion", true) {
		names = []string{docusaurusCurrent}
	}
	if !g.flag(options, "disableVersioning", false) {
		names = append(names, g.read(g.tree.Find(g.dir, prefix+"versions.json")).Default.Strings()...)
	}
	only := options.Get("onlyIncludeVersions")
	g.doubt(only, "onlyIncludeVersions", "versions", "the versions served may differ")
	if len(only.Strings()) > 0 {
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(only.Strings(), name) })
	}
	last = docusaurusCurrent
	if i := slices.IndexFunc(names, func(name string) bool { return name != docusaurusCurrent }); i >= 0 {
		last = names[i]
	}
	return names, g.text(options, "lastVersion", "version", last)
}

func (g *docusaurus) addInstance(options script.Value, locales []docusaurusFolder) {
	s := g.site
	prefix, plugin := "", "docusaurus-plugin-content-docs"
	id := cmp.Or(options.Get("id").Text(), "default")
	shared := docusaurusFolder{
		Scope:        locales[0].Scope,
		dir:          g.resolve(g.text(options, "path", "root", "docs")),
		route:        g.text(options, "routeBasePath", "", "docs"),
		include:      g.globs(options, "include", "**/*.{md,mdx}"),
		exclude:      g.globs(options, "exclude", "**/_*", "**/__tests__"),
		keepsNumbers: !g.flag(options, "numberPrefixParser", true),
	}
	if id != "default" {
		prefix, plugin = id+"_", plugin+"-"+id
	}
	if len(g.docs) > 0 {
		shared.label = titleFromName(id)
	} else if root := s.Config.Root; root != "" && !source.Within(root, shared.dir) {
		shared.dir = root
	}
	names, last := g.versionNames(options, prefix)
	leads := len(names) > 1 && len(s.Versions) == 0
	if len(names) > 1 && !leads {
		s.guess("", fmt.Sprintf("%s: the docs %q have versions of their own; %s is listed and the others are read by address", g.file, id, last))
	}
	for _, name := range names {
		f, subfolder, segment := shared, name, name
		sidebars := ""
		if name != docusaurusCurrent {
			subfolder = "version-" + name
			f.dir = path.Join(g.dir, prefix+"versioned_docs", subfolder)
			sidebars = g.tree.Find(path.Join(g.dir, prefix+"versioned_sidebars"), subfolder+"-sidebars.json")
		} else if segment = "next"; g.text(options, "sidebarPath", "", "") != "" {
			sidebars = g.resolve(options.Get("sidebarPath").Text())
		}
		variant := Variant{Name: segment, Label: options.Get("versions", name, "label").Text()}
		at := len(s.Versions)
		if name == last {
			variant.Name, segment, at = name, "", 0
		}
		if leads {
			f.Version, s.Versions = variant.Name, slices.Insert(s.Versions, at, variant)
		} else if len(names) > 1 && name != last {
			f.state = Unlisted
		}
		f.route = path.Join(f.route, g.text(options.Get("versions", name), "path", "", segment))
		f.sidebars, f.sidebarFile = g.read(sidebars).Default, sidebars
		g.about(sidebars).checkSidebar(f.sidebars)
		g.docs = append(g.docs, f)
		for _, locale := range locales {
			translated := f
			translated.original, translated.Locale = f.dir, locale.Locale
			translated.dir, translated.route = path.Join(locale.dir, plugin, subfolder), path.Join(locale.route, f.route)
			g.docs = append(g.docs, translated)
		}
	}
}

func (g *docusaurus) readRedirects(c script.Value) {
	for _, options := range pluginOptions(c, "client-redirects") {
		g.redirectsPlugin = true
		for _, setting := range []string{"redirects", "createRedirects"} {
			g.doubt(options.Get(setting), setting, "redirects", "some redirects may be missing")
		}
		for _, rule := range options.Get("redirects").Items() {
			g.redirect(rule.Get("from"), rule.Get("to"))
		}
	}
	g.readRedirectsFile(g.resolve("static"))
}
