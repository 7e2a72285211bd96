// Package config reads docent.yaml, the optional file that describes a set of docs, and the operator's file.
package config

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// FileNames are the names that the file may have.
var FileNames = []string{"docent.yaml", "docent.yml"}

var severities = []string{"error", "warning", "note", "off"}

const (
	// Format is the newest version of the file's format.
	Format = 1
	// MaxInstructions limits a site's own instructions, in characters.
	MaxInstructions = 4000
)

// Config is the content of docent.yaml. An empty field leaves the matter to detection.
// [Keys] explains the tags.
type Config struct {
	Format         int               `yaml:"format" help:"The version of this file's format." default:"1"`
	Name           string            `yaml:"name" help:"What the docs are called in the server's instructions." default:"the site's, else the repository's or folder's"`
	Description    string            `yaml:"description" help:"One sentence about the docs."`
	Instructions   string            `yaml:"instructions" help:"Up to 4,000 characters for agents, after Docent's own."`
	Root           string            `yaml:"root" help:"The content root. It must be inside the project." default:"the generator's, else docs, else this file's folder"`
	URL            string            `yaml:"url" help:"Where the site is published. It makes addresses absolute." default:"the generator's"`
	Repository     string            `yaml:"repository" help:"The repository's web address, for sourceUrl." default:"the git remote"`
	Exclude        []string          `yaml:"exclude" help:"Files to withhold: patterns as in .gitignore, from the content root or from this file's folder."`
	Version        string            `yaml:"version" help:"The default version or, if there is only one, its name." default:"the site's, else current"`
	RequireVersion bool              `yaml:"require_version" help:"Every tool call must name the version." default:"false"`
	Generator      string            `yaml:"generator" help:"Whose rules apply, or plain for none." default:"detected" see:"generators.md"`
	Versions       []Variant         `yaml:"versions" help:"The versions, the default first. An empty list turns the detected ones off." default:"the site's" see:"configuration.md#versions-and-locales"`
	Tags           []string          `yaml:"tags" help:"Patterns of git tags to serve as versions." see:"versions.md#tag-patterns"`
	Locale         string            `yaml:"locale" help:"The default locale or, if there is only one, its language." default:"the site's, else en"`
	Locales        []Variant         `yaml:"locales" help:"The locales, the default first." default:"the site's" see:"configuration.md#versions-and-locales"`
	Redirects      []Redirect        `yaml:"redirects" help:"Old addresses, tried before the site's own redirects."`
	Projects       []Project         `yaml:"projects" help:"Several sets of docs in one repository." see:"configuration.md#several-projects"`
	Checks         map[string]string `yaml:"checks" help:"The severity of doctor's checks, by name: error, warning, note or off." see:"checks.md"`
	GoldenQueries  []GoldenQuery     `yaml:"golden_queries" help:"Questions whose answers must stay easy to find." see:"checks.md#golden-queries"`

	MCP         MCP         `yaml:"mcp" help:"The MCP endpoint."`
	Tools       Tools       `yaml:"tools" help:"Turns public tools on or off, by name." see:"tools.md#turning-tools-on-and-off"`
	Examples    []Example   `yaml:"examples" help:"Folders of source files for get_example." see:"lookups.md#examples"`
	Symbols     Symbols     `yaml:"symbols" help:"API names for get_symbol, besides those that the pages define." see:"lookups.md#the-symbols-file"`
	Diagnostics Diagnostics `yaml:"diagnostics" help:"Error codes for get_diagnostic." see:"lookups.md#error-codes"`
	Skills      []string    `yaml:"skills" help:"Folders of skills to publish, besides those in the content root." see:"skills.md"`
	OpenAPI     []string    `yaml:"openapi" help:"OpenAPI files to serve, besides those in the content root." see:"openapi.md"`

	keys map[string]int
}

// MCP has what the docs may say of the endpoint.
type MCP struct {
	Enabled *bool `yaml:"enabled" help:"If false, only the agent files and pages are served over HTTP. It has no effect on standard input." default:"true"`
}

// Off reports whether the endpoint is turned off.
func (m MCP) Off() bool { return m.Enabled != nil && !*m.Enabled }

// An Example is a folder of source files that agents may read.
type Example struct {
	Name        string   `yaml:"name" required:"true" help:"What agents ask for."`
	Path        string   `yaml:"path" required:"true" help:"Its folder."`
	Description string   `yaml:"description" help:"What it shows."`
	Pages       []string `yaml:"pages" help:"The addresses or source paths of the pages that explain it."`
}

// A GoldenQuery is a question whose answer must stay easy to find.
type GoldenQuery struct {
	Query   string `yaml:"query" required:"true" help:"What a reader would search for."`
	Expect  string `yaml:"expect" required:"true" help:"The URL or source path of the page that answers it, with an anchor for a section."`
	Within  int    `yaml:"within" max:"50" help:"The lowest rank that it may have, up to 50." default:"5"`
	Project string `yaml:"project" help:"The project to ask."`
	Version string `yaml:"version" help:"The version to ask." default:"the page's own"`
	Locale  string `yaml:"locale" help:"The locale to ask." default:"the page's own"`
}

// DefaultRank is how high a golden query's answer must rank, unless it says.
const DefaultRank = 5

// Line returns the line of a key such as "checks.links" or "golden_queries[0]", or 0.
func (c Config) Line(key string) int { return c.keys[key] }

// A Variant is a version or a locale, and the folder of its pages.
type Variant struct {
	Name string `yaml:"name" required:"true" help:"What agents ask for."`
	Path string `yaml:"path" required:"true" help:"The folder of its pages."`
}

// A Redirect sends an old address to a new one.
type Redirect struct {
	From string `yaml:"from" required:"true" help:"A path that starts with a slash. It may have :name for a segment, and end in a star, bare or after :name."`
	To   string `yaml:"to" required:"true" help:"The new address."`
}

// A Project is one of several sets of docs in a source.
type Project struct {
	Name        string `yaml:"name" required:"true" help:"What agents ask for."`
	Path        string `yaml:"path" required:"true" help:"Its folder, which is detected by itself and may have its own docent.yaml."`
	Description string `yaml:"description" help:"One sentence about it."`
	Draft       bool   `yaml:"draft" help:"Hides it entirely." default:"false"`
}

// Sets reports whether the file has a key.
func (c Config) Sets(key string) bool { return c.keys[key] > 0 }

// Parse reads the text of the file at name, a path from the project's root.
// In the result, Root and each Path are such paths too. The error joins one text.Problem
// for each fault.
func Parse(name, content string) (Config, error) {
	var c Config
	file, err := decodeStrict(name, content, &c, operatorKeys)
	if err != nil {
		return Config{}, err
	}
	file.checkFormat(c.Format)
	if n := text.Length(c.Instructions); n > MaxInstructions {
		file.fault("instructions", fmt.Sprintf("they have %d characters and the limit is %d; move the detail to a page and point to it", n, MaxInstructions))
	}
	c.Root = file.projectPath("root", c.Root)
	file.webURL("url", c.URL)
	file.webURL("repository", c.Repository)
	for key, variants := range map[string][]Variant{"versions": c.Versions, "locales": c.Locales} {
		for i := range variants {
			file.namedFolder(key, i, variants[i].Name, &variants[i].Path)
		}
	}
	for i := range c.Projects {
		file.namedFolder("projects", i, c.Projects[i].Name, &c.Projects[i].Path)
	}
	for i, dir := range c.Skills {
		c.Skills[i] = file.projectPath(fmt.Sprintf("skills[%d]", i), cmp.Or(dir, "."))
	}
	for i := range c.Examples {
		file.namedFolder("examples", i, c.Examples[i].Name, &c.Examples[i].Path)
	}
	for i, name := range c.OpenAPI {
		c.OpenAPI[i] = file.projectPath(fmt.Sprintf("openapi[%d]", i), name)
	}
	for i, r := range c.Redirects {
		if !strings.HasPrefix(r.From, "/") || r.To == "" {
			file.fault(fmt.Sprintf("redirects[%d]", i), `give "from", a path that starts with a slash, and "to"`)
		}
	}
	for i, q := range c.GoldenQueries {
		if strings.TrimSpace(q.Query) == "" || q.Expect == "" || q.Within < 0 || q.Within > 50 {
			file.fault(fmt.Sprintf("golden_queries[%d]", i), `give "query", "expect" and, if you like, "within" from 1 to 50`)
		}
	}
	for name, severity := range c.Checks {
		if !slices.Contains(severities, severity) {
			file.fault("checks."+name, fmt.Sprintf("%q is no severity; use error, warning, note or off", severity))
		}
	}
	file.checkTools(c.Tools)
	file.checkLookups(&c)
	c.keys = file.lines
	return c, file.err()
}

func (f *file) checkFormat(format int) {
	if format < 0 || format > Format {
		f.fault("format", fmt.Sprintf("this release reads format %d, not %d; upgrade Docent", Format, format))
	}
}

// namedFolder checks an item of a list that has a name and a path.
func (f *file) namedFolder(list string, i int, name string, folder *string) {
	key := fmt.Sprintf("%s[%d]", list, i)
	f.uniqueName(list, key, name)
	if *folder == "" {
		f.fault(key, `give its "path", a folder`)
	}
	*folder = f.projectPath(key+".path", *folder)
}

func (f *file) uniqueName(list, key, name string) {
	seen := list + "=" + strings.ToLower(name)
	if line, repeated := f.lines[seen]; repeated {
		f.fault(key, fmt.Sprintf("the name %q is used on line %d already; choose another", name, line))
	} else if name == "" {
		f.fault(key, `give it a "name"`)
	}
	f.lines[seen] = f.lines[key]
}

// projectPath turns a path from the file's folder into one from the project's root.
func (f *file) projectPath(key, name string) string {
	if name == "" {
		return ""
	}
	name = strings.ReplaceAll(name, `\`, "/")
	joined := path.Join(path.Dir(f.name), name)
	if path.IsAbs(name) || strings.Contains(name, ":") || joined == ".." || strings.HasPrefix(joined, "../") {
		f.fault(key, fmt.Sprintf("%q is outside the project; give a path from the folder of this file", name))
	}
	return joined
}

func (f *file) webURL(key, value string) {
	if value == "" {
		return
	}
	if u, err := url.Parse(value); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
		f.fault(key, "expected an address without credentials, such as https://example.com/docs")
	}
}
