package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// Operator is the file named with --config. It holds the settings of whoever
// runs the server, and never travels with the docs.
type Operator struct {
	Format   int      `yaml:"format" help:"The version of this file's format." default:"1"`
	Sources  []Source `yaml:"sources" help:"Further sources, each served as a project." see:"configuration.md#several-projects"`
	HTTP     HTTP     `yaml:"http" help:"Where the public server is reached, and by whom." see:"deployment.md"`
	MCP      Endpoint `yaml:"mcp" help:"The public server's MCP endpoint." see:"deployment.md#discovery"`
	Auth     Auth     `yaml:"auth" help:"Whose OAuth tokens the public server accepts." see:"auth.md#oauth"`
	Author   Author   `yaml:"author" help:"The authoring server, which takes nothing from http or auth." see:"auth.md#the-authoring-server-over-http"`
	Feedback Feedback `yaml:"feedback" help:"Turns feedback on, even with nothing below it." see:"feedback.md#the-store"`
}

// Feedback says where the reports of agents are kept, and how many.
type Feedback struct {
	DSN      string `yaml:"dsn" help:"A postgres:// URL without a password, or an SQLite file." default:".docent/feedback.db in the project"`
	Capacity int    `yaml:"capacity" help:"The most unresolved reports that are kept." default:"100000"`
	Rate     string `yaml:"rate" help:"Reports from one client after a burst of 100, or off." default:"10/m"`
	// Given is set if the file has the key, even with nothing below it. That turns feedback on.
	Given bool
}

// HTTP says where the server is reached, and by whom.
type HTTP struct {
	PublicURL string `yaml:"public_url" flag:"public-url"`
	BasePath  string `yaml:"base_path" flag:"base-path"`
	Listening `yaml:",inline"`
}

// Listening is how a server guards its listener, and what it reports.
type Listening struct {
	AllowHosts     []string `yaml:"allow_hosts" flag:"allow-host"`
	AllowOrigins   []string `yaml:"allow_origins" flag:"allow-origin"`
	TrustedProxies []string `yaml:"trusted_proxies" flag:"trusted-proxy"`
	Rate           string   `yaml:"rate" flag:"rate"`
	Metrics        string   `yaml:"metrics" flag:"metrics"`
	LogFormat      string   `yaml:"log_format" flag:"log-format"`
	AccessLog      bool     `yaml:"access_log" flag:"access-log"`
	ShutdownDelay  string   `yaml:"shutdown_delay" flag:"shutdown-delay"`
}

// Auth says whose OAuth tokens a server accepts.
type Auth struct {
	Issuer           string   `yaml:"issuer" flag:"issuer"`
	Resource         string   `yaml:"resource" flag:"resource"`
	Audience         string   `yaml:"audience" flag:"audience"`
	Scopes           []string `yaml:"scopes" flag:"scope"`
	AdvertisedScopes []string `yaml:"advertised_scopes" help:"Clients are told to ask for these scopes too; they are not required."`
	Subjects         []string `yaml:"subjects" flag:"subject"`
	AcceptPlainJWT   bool     `yaml:"accept_plain_jwt" flag:"accept-plain-jwt"`
	// Given is set if the file has the key, even with nothing below it.
	Given bool
}

// Author holds the settings of the authoring server, which shares none with the reader.
type Author struct {
	HTTP Listening `yaml:"http" help:"Who reaches it."`
	Auth Auth      `yaml:"auth" help:"Whose OAuth tokens it accepts."`
}

// Endpoint says whether and where MCP is served over HTTP.
type Endpoint struct {
	MCP  `yaml:",inline"`
	Path string `yaml:"path" help:"Where it is, below the base path." default:"/mcp"`
}

// A Source is one project of a server that has several.
type Source struct {
	Name   string   `yaml:"name" required:"true" help:"The project's name."`
	Source string   `yaml:"source" required:"true" help:"A folder, a git URL, or a snapshot file or its URL."`
	Refs   []string `yaml:"refs" flag:"ref"`
	Draft  bool     `yaml:"draft" help:"Hides it entirely." default:"false"`
}

// ReadOperator reads an operator's file. Folders in the result are as the
// process would name them; isURL tells them from git URLs.
func ReadOperator(name string, isURL func(string) bool) (Operator, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return Operator{}, fmt.Errorf("%w; give --config the path of a YAML file", err)
	}
	var o Operator
	file, err := decodeStrict(name, text.Decode(data), &o, nil)
	if err != nil {
		return Operator{}, err
	}
	file.checkFormat(o.Format)
	for key, auth := range map[string]*Auth{"auth": &o.Auth, "author.auth": &o.Author.Auth} {
		_, auth.Given = file.lines[key]
		if _, listed := file.lines[key+".subjects"]; listed && len(auth.Subjects) == 0 {
			file.fault(key+".subjects", "it lists nobody; name a subject, or remove the key to allow all")
		}
	}
	_, o.Feedback.Given = file.lines["feedback"]
	if _, set := file.lines["feedback.capacity"]; set && o.Feedback.Capacity < 1 {
		file.fault("feedback.capacity", "give a number of reports, at least 1")
	}
	if dsn := &o.Feedback.DSN; *dsn != "" && !strings.Contains(*dsn, "://") && !filepath.IsAbs(*dsn) {
		*dsn = filepath.Join(filepath.Dir(name), *dsn)
	}
	for i := range o.Sources {
		s, key := &o.Sources[i], fmt.Sprintf("sources[%d]", i)
		file.uniqueName("sources", key, s.Name)
		if s.Source == "" {
			file.fault(key, `give its "source", a folder, a git URL or a snapshot file`)
		} else if !isURL(s.Source) && !filepath.IsAbs(s.Source) {
			s.Source = filepath.Join(filepath.Dir(name), s.Source)
		}
	}
	return o, file.err()
}
