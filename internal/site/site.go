// Package site reads a tree as its generator would: which files are pages,
// at which addresses, in which order and in which dialect.
//
// Each generator implements the interface in generator.go, in the files that
// start with its name: *_links.go has what the checks of links and navigation
// need, and *_amend.go how its settings follow an edit.
package site

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// The names of docs that declare no version or locale.
const (
	DefaultVersion = "current"
	DefaultLocale  = "en"
)

// A Site is a set of docs as its generator and docent.yaml describe it.
type Site struct {
	Config config.Config
	// ConfigPath is where docent.yaml is, if there is one.
	ConfigPath string
	// Generator is the generator's name, and GeneratorPath the file that shows it.
	Generator, GeneratorPath string

	Name         string
	Description  string
	Instructions string
	// Origin is the scheme and host of the published site, if they are known.
	Origin string
	// Base is the path that every address starts with, without a final slash.
	Base string
	// LinksOmitBase is set where the generator puts Base before links that start with a slash.
	LinksOmitBase bool
	// Root is the content root, from the project's root.
	Root      string
	Dialect   markdown.Dialect
	Variables map[string]string
	// Versions and Locales have the default first. After Place, neither is empty.
	Versions, Locales []Variant
	Redirects         []Redirect
	Guesses           []Guess

	settingFiles []string // besides ConfigPath and GeneratorPath

	generator generator
	exclude   source.Patterns
	dir       string // where it was looked for
	only      string // the folder that is served, if the operator named one within the site
}

// A Variant is a version or a locale.
type Variant struct {
	// Name is what a request gives: "29.7", "pt-BR".
	Name string
	// Label is what the site shows for it, if that differs.
	Label string
}

// A Guess is something that the site's files do not settle.
type Guess struct {
	// Key is the key of docent.yaml that does, if there is one.
	Key     string
	Message string
}

func (g Guess) String() string {
	if g.Key == "" {
		return g.Message
	}
	return fmt.Sprintf("%s; %q in docent.yaml overrides that", g.Message, g.Key)
}

// guess reports a guess, unless docent.yaml has settled the matter.
func (s *Site) guess(key, message string) {
	if g := (Guess{key, message}); !s.Config.Sets(key) && !slices.Contains(s.Guesses, g) {
		s.Guesses = append(s.Guesses, g)
	}
}

// setURL sets Origin and Base from a whole URL, or Base alone from a path.
func (s *Site) setURL(address string) {
	published, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return
	}
	if published.Host != "" {
		s.Origin = cmp.Or(published.Scheme, "https") + "://" + published.Host
	}
	s.Base = strings.TrimRight("/"+strings.Trim(strings.TrimPrefix(published.Path, "."), "/"), "/")
}

// IncludePaths returns the files that an include may mean, likeliest first.
func (s *Site) IncludePaths(include markdown.Include) []string {
	return s.generator.includePaths(include)
}

// AddressOf returns the address, below Base, of a file in the content root
// that is no page here, such as one that only the site's build writes.
func (s *Site) AddressOf(file string) string {
	if !markdown.IsFileName(file) {
		return defaults{s}.addressOf(file)
	}
	return cmp.Or(s.generator.addressOf(file), defaults{s}.addressOf(file))
}

// Navigation arranges the listed pages of one version and locale.
func (s *Site) Navigation(scope Scope, pages []Placed) []*Node {
	return s.generator.navigation(scope, pages)
}

// Place says where each file stands, and completes Versions and Locales. It
// is called once.
func (s *Site) Place(files []*markdown.File) []Placement {
	placements := s.generator.place(files)
	if len(s.Versions) == 0 && s.Config.Versions == nil {
		s.guessVersions(files, placements)
	}
	s.Versions = arrange(s.Versions, s.Config.Versions, s.Config.Version, DefaultVersion)
	s.Locales = arrange(s.Locales, s.Config.Locales, s.Config.Locale, DefaultLocale)
	for i, file := range files {
		p := &placements[i]
		switch {
		case file.Meta.Draft():
			p.State = Excluded
		case p.State < Partial && s.only != "" && !source.Within(file.Path, s.only):
			p.State = Partial
		}
		p.Version = variantOf(file.Path, p.Version, s.Versions, s.Config.Versions)
		p.Locale = cmp.Or(variantOf(file.Path, p.Locale, s.Locales, s.Config.Locales), s.Locales[0].Name)
		p.Title = cmp.Or(p.Title, titleFromPath(source.Rel(file.Path, s.Root)))
	}
	return placements
}

// BelowBase takes Base off an address that starts with it.
func (s *Site) BelowBase(address string) string {
	if rest, ok := strings.CutPrefix(address, s.Base); ok && (rest == "" || rest[0] == '/') {
		return rest
	}
	return address
}

// addressedFrom returns the folder that addresses start at: the generator's
// own, which a narrower "root" in docent.yaml does not change.
func (s *Site) addressedFrom(own string) string {
	if source.Within(s.Root, own) {
		return own
	}
	return s.Root
}

// setPublishedURL takes the site's address from the setting with the given name.
func (s *Site) setPublishedURL(name, address string) {
	if s.setURL(address); s.Origin == "" {
		s.guess("url", fmt.Sprintf("%s names no host, so addresses are paths from %s/", name, s.Base))
	}
}
