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
	Format   int      `yaml:"format"`
	Sources  []Source `yaml:"sources"`
	HTTP     HTTP     `yaml:"http"`
	MCP      Endpoint `yaml:"mcp"`
	Auth     Auth     `yaml:"auth"`
	Author   Author   `yaml:"author"`
	Feedback Feedback `yaml:"feedback"`
}

// Feedback says where the reports of agents are kept, and how many.
type Feedback struct {
	// DSN is a URL, or an SQLite file from the file's own folder.
	DSN      string `yaml:"dsn"`
	Capacity int    `yaml:"capacity"`
	Rate     string `yaml:"rate"`
	// Given is set if the file has the key, even with nothing below it. That turns feedback on.
	Given bool
}

// HTTP says where the server is reached, and by whom.
type HTTP struct {
	PublicURL string `yaml:"public_url"`
	BasePath  string `yaml:"base_path"`
	Listening `yaml:",inline"`
}

// Listening is how a server guards its listener, and what it reports.
type Listening struct {
	AllowHosts     []string `yaml:"allow_hosts"`
	AllowOrigins   []string `yaml:"allow_origins"`
	TrustedProxies []string `yaml:"trusted_proxies"`
	Rate           string   `yaml:"rate"`
	Metrics        string   `yaml:"metrics"`
	LogFormat      string   `yaml:"log_format"`
	AccessLog      bool     `yaml:"access_log"`
	ShutdownDelay  string   `yaml:"shutdown_delay"`
}

// Auth says whose OAuth tokens a server accepts.
type Auth struct {
	Issuer           string   `yaml:"issuer"`
	Resource         string   `yaml:"resource"`
	Audience         string   `yaml:"audience"`
	Scopes           []string `yaml:"scopes"`
	AdvertisedScopes []string `yaml:"advertised_scopes"`
	Subjects         []string `yaml:"subjects"`
	AcceptPlainJWT   bool     `yaml:"accept_plain_jwt"`
	// Given is set if the file has the key, even with nothing below it.
	Given bool
}

// Author holds the settings of the authoring server, which shares none with the reader.
type Author struct {
	HTTP Listening `yaml:"http"`
	Auth Auth      `yaml:"auth"`
}

// Endpoint says whether and where MCP is served over HTTP.
type Endpoint struct {
	MCP  `yaml:",inline"`
	Path string `yaml:"path"`
}

// A Source is one project of a server that has several.
type Source struct {
	Name string `yaml:"name"`
	// Source is a URL, or a folder or snapshot file from the file's own folder.
	Source string   `yaml:"source"`
	Refs   []string `yaml:"refs"`
	Draft  bool     `yaml:"draft"`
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
