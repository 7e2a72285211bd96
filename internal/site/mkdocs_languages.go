package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// MkDocs has no languages of its own. The i18n plugin marks a file by a suffix
// or by its first folder. Other sites have "en/mkdocs.yml" and a script that
// lays "fr/docs" over "en/docs".
const overlaidLanguage = "en"

type mkdocsLanguages struct {
	main     string
	built    map[string]bool // the i18n plugin's languages
	byFolder bool
	overlays []mkdocsOverlay
}

type mkdocsOverlay struct{ locale, dir string }

// A mkdocsPage is a file within its language.
type mkdocsPage struct {
	// rel is its path in the docs folder, and name that path less any mark of a language.
	rel, name, locale string
	disabled          bool
}

// rank says which of two files for one address is built.
func (p mkdocsPage) rank() (rank int) {
	if p.rel != p.name {
		rank += 2
	}
	if stemOf(path.Base(p.name)) != "README" {
		rank++
	}
	return rank
}

func (m *mkdocs) readLanguages(tree *source.Tree) mkdocsLanguages {
	plugin, s := m.plugins["i18n"], m.site
	l := mkdocsLanguages{built: map[string]bool{}, byFolder: plugin.Get("docs_structure").String() == "folder", main: plugin.Get("default_language").String()}
	var others []Variant
	add := func(locale string, options setting) {
		if l.built[locale] = !options.Get("build").False(); options.Get("default").True() {
			l.main = locale
		}
		if l.built[locale] {
			others = append(others, Variant{Name: locale, Label: cmp.Or(options.Get("name").String(), options.String())})
		}
	}
	for _, language := range plugin.Get("languages").Items() {
		if locale := language.Get("locale").String(); locale != "" {
			add(locale, language)
			continue
		}
		for locale, options := range language.Entries() { // before version 1 of the plugin
			add(locale, options)
		}
	}
	theme := m.config.Get("theme")
	l.main = cmp.Or(l.main, theme.Get("language").String(), theme.Get("locale").String(), DefaultLocale)
	if path.Base(m.home) == overlaidLanguage && !plugin.Exists() {
		for _, locale := range alternateLanguages(m.config) {
			if dir := path.Join(path.Dir(m.home), locale, source.Rel(m.dir, m.home)); locale != overlaidLanguage && tree.IsDir(dir) {
				l.overlays, others = append(l.overlays, mkdocsOverlay{locale, dir}), append(others, Variant{Name: locale})
				s.guess("locales", "the folders beside "+m.home+" that extra.alternate links to are taken as its translations")
			}
		}
	}
	s.Locales = withDefault(others, l.main)
	return l
}

func alternateLanguages(config setting) (locales []string) {
	for _, alternate := range config.Get("extra", "alternate").Items() {
		if name := path.Base(alternate.Get("link").String()); strings.Trim(name, "./") != "" {
			locales = append(locales, name)
		}
	}
	return locales
}

// isMkDocsOverlay reports whether dir is a translation of the site beside it, even if it has a configuration of its own.
func isMkDocsOverlay(tree *source.Tree, dir string) bool {
	if dir == "." || path.Base(dir) == overlaidLanguage {
		return false
	}
	file := tree.Find(path.Join(path.Dir(dir), overlaidLanguage), mkdocsNames...)
	if file == "" {
		return false
	}
	node, err := readMkDocs(&settingsReader{tree: tree}, file, nil)
	return err == nil && slices.Contains(alternateLanguages(markdown.ValueOf(node)), path.Base(dir))
}

func (m *mkdocs) locate(file string) mkdocsPage {
	l := m.languages
	for _, overlay := range l.overlays {
		if source.Within(file, overlay.dir) {
			rel := source.Rel(file, overlay.dir)
			return mkdocsPage{rel: rel, name: rel, locale: overlay.locale}
		}
	}
	rel := source.Rel(file, m.site.addressedFrom(m.dir))
	locale, name := strings.TrimPrefix(path.Ext(stemOf(rel)), "."), stemOf(stemOf(rel))+path.Ext(rel)
	if l.byFolder {
		locale, name, _ = strings.Cut(rel, "/")
	}
	if built, known := l.built[locale]; known || locale == l.main && len(l.built) > 0 {
		return mkdocsPage{rel: rel, name: name, locale: locale, disabled: known && !built}
	}
	return mkdocsPage{rel: rel, name: rel, locale: l.main}
}

func (l mkdocsLanguages) prefix(locale string) string {
	if locale == l.main {
		return ""
	}
	return "/" + locale
}
