package site

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// Where a site's configuration may be, below a source. The rarer places count
// only if there is no docs folder.
var (
	usualPlaces = []string{"website", "docs"}
	rarerPlaces = []string{"doc", "documentation", "site", "www", "book", "guide", "apps/docs", "packages/docs"}
)

func places(tree *source.Tree, dir string) []string {
	all := []string{dir}
	for _, name := range usualPlaces {
		all = append(all, tree.Find(dir, name))
	}
	if !tree.IsDir(tree.Find(dir, "docs")) {
		for _, name := range rarerPlaces {
			all = append(all, path.Join(dir, name))
		}
	}
	return slices.DeleteFunc(all, func(place string) bool { return !tree.IsDir(place) })
}

func findConfig(tree *source.Tree, dir string) string {
	for _, place := range places(tree, dir) {
		if name := tree.Find(place, config.FileNames...); name != "" {
			return name
		}
	}
	return ""
}

// findGenerator looks for the named generator or, without a name, for any.
func findGenerator(tree *source.Tree, dir, name string) (kind, string) {
	for _, place := range places(tree, dir) {
		for _, k := range kinds {
			if name != "" && name != k.name {
				continue
			}
			if file := k.find(tree, place); file != "" {
				return k, file
			}
		}
	}
	return kind{}, ""
}

// IsConfigured reports whether dir has a configuration that describes docs.
func IsConfigured(tree *source.Tree, dir string) bool {
	if findConfig(tree, dir) != "" {
		return true
	}
	_, file := findGenerator(tree, dir, "")
	return file != ""
}

// Detect works out the site in a tree's folder. A folder within a site keeps
// the rules and addresses of the whole.
func Detect(tree *source.Tree) (*Site, error) {
	own, err := DetectIn(tree, tree.Dir)
	if err != nil || own.ConfigPath != "" || tree.Dir == "." {
		return own, err
	}
	for dir := range source.Upward(path.Dir(tree.Dir)) {
		if findConfig(tree, dir) == "" && (own.GeneratorPath != "" || !IsConfigured(tree, dir)) {
			continue
		}
		outer, err := DetectIn(tree, dir)
		switch {
		case err != nil:
			return nil, err
		case own.GeneratorPath != "" && outer.GeneratorPath == own.GeneratorPath:
			return outer, nil
		case own.GeneratorPath != "" || len(outer.Config.Projects) > 0:
		case slices.ContainsFunc(outer.generator.folders(), func(folder string) bool {
			return source.Within(tree.Dir, folder) || source.Within(folder, tree.Dir)
		}):
			outer.only = tree.Dir
			return outer, nil
		}
		// What an outer docent.yaml withholds stays withheld.
		own.exclude = append(own.exclude, outer.exclude...)
	}
	return own, nil
}

// DetectVersion works out another version of a site in its tree. What the
// site withholds stays withheld, and a version from before there was a
// docent.yaml follows the one that there is now.
func DetectVersion(tree *source.Tree, now *Site) (*Site, error) {
	s, err := Detect(tree)
	if err == nil && s.ConfigPath == "" && now.ConfigPath != "" {
		only := s.only
		if s, err = complete(&Site{ConfigPath: now.ConfigPath, Config: now.Config}, tree, now.dir); err == nil {
			s.only = cmp.Or(now.only, only)
		}
	}
	if err != nil {
		return nil, err
	}
	s.exclude = append(s.exclude, now.exclude...)
	return s, nil
}

// DetectIn works out the site in dir, without looking above it.
func DetectIn(tree *source.Tree, dir string) (*Site, error) {
	s := &Site{ConfigPath: findConfig(tree, dir)}
	if s.ConfigPath != "" {
		content, err := tree.Setting(s.ConfigPath)
		if err != nil {
			return nil, text.Problem{Path: s.ConfigPath, Message: err.Error() + "; make it readable or remove it"}
		}
		if s.Config, err = config.Parse(s.ConfigPath, content); err != nil {
			return nil, err
		}
	}
	return complete(s, tree, dir)
}

// complete adds what the generator says to a site that has only its docent.yaml.
func complete(s *Site, tree *source.Tree, dir string) (*Site, error) {
	s.dir, s.Generator = dir, plainName
	home := dir
	if s.ConfigPath != "" {
		home = path.Dir(s.ConfigPath)
	}
	if err := s.loadGenerator(tree, dir, home); err != nil {
		return nil, err
	}
	c := s.Config
	s.Name, s.Description = cmp.Or(c.Name, s.Name), cmp.Or(c.Description, s.Description)
	s.Instructions, s.Root = strings.TrimSpace(cmp.Or(c.Instructions, s.Instructions)), cmp.Or(c.Root, s.Root)
	if c.URL != "" {
		s.setURL(c.URL)
	}
	for _, r := range slices.Backward(c.Redirects) {
		s.Redirects = slices.Insert(s.Redirects, 0, Redirect{From: r.From, To: r.To})
	}
	// A pattern holds from either place, so that a doubt about which withholds the page.
	excluded := strings.ReplaceAll(strings.Join(c.Exclude, "\n"), `\`, "/")
	s.exclude = append(source.ParsePatterns(excluded, home), source.ParsePatterns(excluded, s.Root)...)
	return s, nil
}

// Inherit makes a project's site withhold what the docent.yaml above it does,
// and leave out the other projects that lie within it.
func (s *Site) Inherit(outer *Site, own config.Project) {
	s.exclude = append(s.exclude, outer.exclude...)
	for _, other := range outer.Config.Projects {
		if other.Path != own.Path && (other.Draft || source.Within(other.Path, own.Path)) {
			s.exclude = append(s.exclude, source.ParsePatterns("*", other.Path)...)
		}
	}
}

func (s *Site) loadGenerator(tree *source.Tree, dir, home string) error {
	wanted := strings.ToLower(s.Config.Generator)
	k, file := findGenerator(tree, dir, wanted)
	if file == "" && wanted != "" && wanted != plainName {
		return text.Problem{Path: s.ConfigPath, Line: s.Config.Line("generator"), Message: fmt.Sprintf(
			`there is no configuration of a generator %q here; "generator" takes %s`, wanted, strings.Join(Generators(), ", "))}
	}
	if file != "" && len(s.Config.Projects) == 0 {
		loaded := *s
		g, err := k.load(s, tree, file)
		if err != nil {
			problem, ok := errors.AsType[text.Problem](err)
			if !ok {
				problem = text.Problem{Path: file, Message: strings.TrimPrefix(err.Error(), file+": ")}
			}
			problem.Message += `; correct it, or set "generator: plain" in docent.yaml to serve every file as it is`
			return problem
		}
		// A root that lies elsewhere is other docs than the generator's.
		if root := s.Config.Root; root == "" || wanted != "" || !tree.IsDir(s.Root) || source.Within(root, s.Root) || source.Within(s.Root, root) {
			s.Generator, s.GeneratorPath, s.generator = k.name, file, g
			return nil
		}
		*s = loaded
	}
	s.generator = loadPlain(s, tree, home)
	return nil
}

// Widens reports whether detection, missing a content root that it found
// before, fell back on a folder above it. That would publish files that were
// never docs.
func (s *Site) Widens(tree *source.Tree, root string) bool {
	return s.Config.Root == "" && s.GeneratorPath == "" && s.Root != root && source.Within(root, s.Root) && !tree.IsDir(root)
}
