// Package site reads a tree as its generator would: which files are pages,
// at which addresses, in which order and in which dialect.
package site

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// DefaultVersion names docs that declare no version.
const DefaultVersion = "current"

// A Site is what is known of a set of docs before any page is read.
type Site struct {
	Config config.Config
	// ConfigPath is where docent.yaml is, if there is one.
	ConfigPath string

	Name         string
	Description  string
	Instructions string
	Version      string
	// Origin is the scheme and host of the published site, if they are known.
	Origin string
	// Base is the path that every address starts with, without a final slash.
	Base string
	// Root is the content root, from the project's root.
	Root    string
	Dialect markdown.Dialect

	exclude source.Patterns
}

// IsConfigured reports whether dir has a configuration that describes docs.
func IsConfigured(tree *source.Tree, dir string) bool { return findConfig(tree, dir) != "" }

func findConfig(tree *source.Tree, dir string) string {
	for _, place := range []string{dir, tree.Find(dir, "website"), tree.Find(dir, "docs")} {
		if tree.IsDir(place) {
			if name := tree.Find(place, config.FileNames...); name != "" {
				return name
			}
		}
	}
	return ""
}

// Detect works out the site in a tree's folder.
func Detect(tree *source.Tree) (*Site, error) {
	for dir := range source.Upward(tree.Dir) {
		name := findConfig(tree, dir)
		if name == "" {
			continue
		}
		s, err := configured(tree, name)
		if err != nil || dir == tree.Dir {
			return s, err
		}
		// A folder within configured docs keeps their rules and addresses.
		if source.Within(tree.Dir, s.Root) {
			return s, nil
		}
	}
	return newSite(tree, tree.Dir, config.Config{}), nil
}

func configured(tree *source.Tree, name string) (*Site, error) {
	content, err := tree.Setting(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; make it readable or remove it", name, err)
	}
	c, err := config.Parse(name, content)
	if err != nil {
		return nil, err
	}
	s := newSite(tree, path.Dir(name), c)
	s.ConfigPath = name
	return s, nil
}

func newSite(tree *source.Tree, dir string, c config.Config) *Site {
	s := &Site{
		Config:       c,
		Name:         cmp.Or(c.Name, tree.Name),
		Description:  c.Description,
		Instructions: strings.TrimSpace(c.Instructions),
		Version:      cmp.Or(c.Version, DefaultVersion),
		Root:         c.Root,
	}
	if s.Root == "" {
		if s.Root = tree.Find(dir, "docs"); !tree.IsDir(s.Root) {
			s.Root = dir
		}
	}
	// A pattern holds from either place, so that a doubt about which withholds the page.
	excluded := strings.ReplaceAll(strings.Join(c.Exclude, "\n"), `\`, "/")
	s.exclude = append(source.ParsePatterns(excluded, dir), source.ParsePatterns(excluded, s.Root)...)
	if published, err := url.Parse(c.URL); err == nil && published.Host != "" {
		s.Origin, s.Base = published.Scheme+"://"+published.Host, strings.TrimRight(published.Path, "/")
	}
	return s
}

// Files lists the files that may be pages; their front matter decides.
func (s *Site) Files(tree *source.Tree) ([]string, error) {
	dir := s.Root
	if source.Within(tree.Dir, s.Root) && s.ConfigPath != "" && !source.Within(s.ConfigPath, tree.Dir) {
		dir = tree.Dir
	}
	files, err := tree.Files(dir, func(name string) bool { return IsMarkdown(name) && !isBoilerplate(name) && !s.exclude.Match(name) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: the content root %s does not exist; correct \"root\"", s.ConfigPath, dir)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the content root %s: %w", dir, err)
	}
	return files, nil
}

// Address returns a page's URL path, unescaped: in a plain tree, its path
// below the content root without the extension.
func (s *Site) Address(file string) string { return s.Base + "/" + stemOf(source.Rel(file, s.Root)) }
