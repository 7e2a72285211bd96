// Package config reads docent.yaml, the optional file that describes a set of docs.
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

const (
	// Format is the newest version of the file's format.
	Format = 1
	// MaxInstructions limits a site's own instructions, in characters.
	MaxInstructions = 4000
)

// Config is the content of docent.yaml. An empty field leaves the matter to detection.
type Config struct {
	Format         int        `yaml:"format"`
	Name           string     `yaml:"name"`
	Description    string     `yaml:"description"`
	Instructions   string     `yaml:"instructions"`
	Root           string     `yaml:"root"`
	URL            string     `yaml:"url"`
	Repository     string     `yaml:"repository"`
	Exclude        []string   `yaml:"exclude"`
	Version        string     `yaml:"version"`
	RequireVersion bool       `yaml:"require_version"`
	Generator      string     `yaml:"generator"`
	Versions       []Variant  `yaml:"versions"`
	Tags           []string   `yaml:"tags"`
	Locale         string     `yaml:"locale"`
	Locales        []Variant  `yaml:"locales"`
	Redirects      []Redirect `yaml:"redirects"`
	Projects       []Project  `yaml:"projects"`
	// Checks sets the severity of doctor's checks, by name.
	Checks        map[string]string `yaml:"checks"`
	GoldenQueries []GoldenQuery     `yaml:"golden_queries"`

	MCP MCP `yaml:"mcp"`
	// Tools turns tools on or off, by name.
	Tools       Tools       `yaml:"tools"`
	Examples    []Example   `yaml:"examples"`
	Symbols     Symbols     `yaml:"symbols"`
	Diagnostics Diagnostics `yaml:"diagnostics"`
	// Skills are folders, outside the content root, whose skills are published.
	Skills []string `yaml:"skills"`
	// OpenAPI names documents besides those in the content root.
	OpenAPI []string `yaml:"openapi"`

	keys map[string]int
}

// MCP has what the docs may say of the endpoint.
type MCP struct {
	Enabled *bool `yaml:"enabled"`
}

// Off reports whether the endpoint is turned off.
func (m MCP) Off() bool { return m.Enabled != nil && !*m.Enabled }

// An Example is a folder of source files that agents may read.
type Example struct {
	Name        string `yaml:"name"`
	Path        string `yaml:"path"`
	Description string `yaml:"description"`
	// Pages are the addresses or source paths of the pages that explain it.
	Pages []string `yaml:"pages"`
}

// A GoldenQuery is a question whose answer must stay easy to find.
type GoldenQuery struct {
	Query string `yaml:"query"`
	// Expect is the page, or with an anchor the section, that answers it.
	Expect string `yaml:"expect"`
	// Within is the lowest rank that it may have; 0 means DefaultRank.
	Within  int    `yaml:"within"`
	Project string `yaml:"project"`
	Version string `yaml:"version"`
	Locale  string `yaml:"locale"`
}

// DefaultRank is how high a golden query's answer must rank, unless it says.
const DefaultRank = 5

// Line returns the line of a key such as "checks.links" or "golden_queries[0]", or 0.
func (c Config) Line(key string) int { return c.keys[key] }

// A Variant is a version or a locale, and the folder of its pages.
type Variant struct {
	Name string `yaml:"name"`
	Path string `yaml:"path"`
}

// A Redirect sends an old address to a new one.
type Redirect struct {
	From string `yaml:"from"`
	To   string `yaml:"to"`
}

// A Project is one of several sets of docs in a source.
type Project struct {
	Name        string `yaml:"name"`
	Path        string `yaml:"path"`
	Description string `yaml:"description"`
	Draft       bool   `yaml:"draft"`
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
		if !slices.Contains([]string{"error", "warning", "note", "off"}, severity) {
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
