package site

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

func hugoFile(tree *source.Tree, dir, stem string) string {
	return tree.Find(dir, stem+".toml", stem+".yaml", stem+".yml", stem+".json")
}

var hugoSetting = regexp.MustCompile(`(?im)^\W*(?:baseURL|languageCode|contentDir|defaultContentLanguage)\W*[:=]`)

func findHugo(tree *source.Tree, dir string) string {
	split := path.Join(dir, "config", "_default")
	if file := cmp.Or(hugoFile(tree, dir, "hugo"), hugoFile(tree, split, "hugo"), hugoFile(tree, split, "config")); file != "" {
		return file
	}
	// Many programs have a config.toml.
	if file := hugoFile(tree, dir, "config"); file != "" {
		content, _ := tree.Setting(file)
		if hugoSetting.MatchString(content) && (tree.IsDir(path.Join(dir, "content")) || strings.Contains(strings.ToLower(content), "contentdir")) {
			return file
		}
	}
	return ""
}

// readHugoConfig merges the main file with those in config/_default and config/production.
func readHugoConfig(tree *source.Tree, home string) (setting, error) {
	reader, merged := &settingsReader{tree: tree}, &yaml.Node{Kind: yaml.MappingNode}
	for i, dir := range []string{home, path.Join(home, "config", "_default"), path.Join(home, "config", "production")} {
		if file := cmp.Or(hugoFile(tree, dir, "hugo"), hugoFile(tree, dir, "config")); file != "" {
			node, err := reader.read(file)
			if err != nil {
				return setting{}, err
			}
			merged = mergeSettings(merged, node)
		}
		if i == 0 {
			continue
		}
		for _, key := range []string{"cascade", "frontmatter", "languages", "markup", "module", "permalinks"} {
			file := hugoFile(tree, dir, key)
			if file == "" {
				continue
			}
			node, err := reader.file(file, 0)
			if err != nil {
				return setting{}, err
			}
			if !markdown.ValueOf(node).Get(key).Exists() {
				node = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, node}}
			}
			merged = mergeSettings(merged, node)
		}
	}
	return markdown.ValueOf(merged), nil
}

// option returns a setting as one language has it.
func (h *hugo) option(language string, keys ...string) setting {
	return firstSetting(h.config.Get("languages", language).Get(keys...), h.config.Get(keys...))
}

// readLanguages puts the default first, and the others by weight.
func (h *hugo) readLanguages() {
	h.languages = map[string]bool{}
	var enabled []Variant
	for name, options := range h.config.Get("languages").Entries() {
		name = strings.ToLower(name)
		off := options.Get("disabled").True() || slices.ContainsFunc(h.config.Get("disableLanguages").Strings(), func(other string) bool { return strings.EqualFold(other, name) })
		if h.languages[name] = !off; !off {
			enabled = append(enabled, Variant{Name: name, Label: firstSetting(options.Get("label"), options.Get("languageName")).String()})
		}
		if options.Get("baseURL").Exists() {
			h.site.guess("url", "each language has a baseURL of its own; the others are served below that of the default language")
		}
	}
	slices.SortStableFunc(enabled, func(a, b Variant) int {
		return cmp.Compare(hugoWeight(h.config.Get("languages", a.Name, "weight")), hugoWeight(h.config.Get("languages", b.Name, "weight")))
	})
	h.language = strings.ToLower(h.config.Get("defaultContentLanguage").String())
	if h.language == "" && len(enabled) > 0 && !h.languages[DefaultLocale] {
		h.language = enabled[0].Name
	}
	h.language = cmp.Or(h.language, DefaultLocale)
	h.languages[h.language] = true
	h.site.Locales = withDefault(enabled, h.language)
}

// hugoWeight puts what has no weight last.
func hugoWeight(value setting) float64 {
	if weight, _ := value.Number(); weight != 0 {
		return weight
	}
	return unordered
}

// A hugoMount puts a folder, or one file, somewhere in the content tree.
type hugoMount struct {
	source, target, language string
	include, exclude         []string
}

// readMounts puts the default language's content first.
func (h *hugo) readMounts() {
	for _, value := range h.config.Get("module", "mounts").Items() {
		target := path.Join(".", value.Get("target").String())
		if !source.Within(target, "content") {
			continue
		}
		mount := hugoMount{
			source: folderSetting(h.home, value.Get("source"), "."), target: source.Rel(target, "content"),
			include: value.Get("includeFiles").Strings(), exclude: value.Get("excludeFiles").Strings(),
		}
		if languages := firstSetting(value.Get("sites", "matrix", "languages"), value.Get("lang")).Strings(); len(languages) == 1 {
			if _, known := h.languages[strings.ToLower(languages[0])]; known {
				mount.language = strings.ToLower(languages[0])
			}
		}
		for _, glob := range value.Get("files").Strings() {
			if negated, ok := strings.CutPrefix(glob, "! "); ok {
				mount.exclude = append(mount.exclude, negated)
			} else {
				mount.include = append(mount.include, glob)
			}
		}
		h.mounts = append(h.mounts, mount)
	}
	if len(h.mounts) == 0 {
		h.mounts = []hugoMount{{source: folderSetting(h.home, h.option(h.language, "contentDir"), "content")}}
		for name, options := range h.config.Get("languages").Entries() {
			if dir := folderSetting(h.home, options.Get("contentDir"), ""); options.Get("contentDir").Exists() && dir != h.mounts[0].source {
				h.mounts = append(h.mounts, hugoMount{source: dir, language: strings.ToLower(name)})
			}
		}
	}
	h.mounts = moveFirst(h.mounts, slices.IndexFunc(h.mounts, func(m hugoMount) bool { return cmp.Or(m.language, h.language) == h.language && h.tree.IsDir(m.source) }))
}

func (m hugoMount) holds(file string) bool {
	matches := func(glob string) bool {
		for name := range source.Upward(source.Rel(file, m.source)) {
			if name != "." && hugoGlob(strings.Trim(glob, "/"), name) {
				return true
			}
		}
		return false
	}
	return source.Within(file, m.source) && !slices.ContainsFunc(m.exclude, matches) && (m.include == nil || slices.ContainsFunc(m.include, matches))
}

func (h *hugo) readIgnoredFiles() error {
	for _, expression := range h.config.Get("ignoreFiles").Strings() {
		compiled, err := regexp.Compile(expression)
		if err != nil {
			return fmt.Errorf("ignoreFiles: %w", err)
		}
		h.ignored = append(h.ignored, compiled)
	}
	return nil
}

var doubleStar = regexp.MustCompile(`\*\*+`)

// hugoGlob matches as Hugo does: in any letter case, and with a "**" that
// crosses slashes even within a name.
func hugoGlob(glob, name string) bool {
	matched, _ := doublestar.Match(doubleStar.ReplaceAllString(strings.ToLower(glob), "{*,*/**/*}"), strings.ToLower(name))
	return matched
}
