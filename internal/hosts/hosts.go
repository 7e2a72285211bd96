// Package hosts knows the programs that run agents, and how each is told of an MCP server.
package hosts

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Format is the syntax of a host's file.
type Format uint8

// The formats.
const (
	JSON Format = iota
	JSONWithComments
	TOML
)

// A Host is an MCP client that reads its servers from a file of the project.
type Host struct {
	ID, Name, File string
	Format         Format
	// Key is the table that it finds them in.
	Key string
	// NeedsType is set if it takes an entry without a type for a command.
	NeedsType bool

	// remote returns its entry for a URL, with the token in an environment variable unless that is "".
	remote func(url, variable string) Entry
}

// An Entry is one server in a host's file.
type Entry struct {
	Type          string            `json:"type,omitempty" toml:"-"`
	URL           string            `json:"url,omitempty" toml:"url,omitempty"`
	HTTPURL       string            `json:"httpUrl,omitempty" toml:"-"`
	Headers       map[string]string `json:"headers,omitempty" toml:"-"`
	TokenVariable string            `json:"-" toml:"bearer_token_env_var,omitempty"`
}

// All are the hosts that Docent knows.
var All = []Host{
	{"claude-code", "Claude Code", ".mcp.json", JSON, "mcpServers", true, func(url, variable string) Entry {
		return Entry{Type: "http", URL: url, Headers: bearer("${%s}", variable)}
	}},
	{"codex", "Codex", ".codex/config.toml", TOML, "mcp_servers", false, func(url, variable string) Entry {
		return Entry{URL: url, TokenVariable: variable}
	}},
	{"cursor", "Cursor", ".cursor/mcp.json", JSONWithComments, "mcpServers", false, func(url, variable string) Entry {
		return Entry{URL: url, Headers: bearer("${env:%s}", variable)}
	}},
	{"vscode", "VS Code", ".vscode/mcp.json", JSONWithComments, "servers", false, func(url, variable string) Entry {
		return Entry{Type: "http", URL: url, Headers: bearer("${env:%s}", variable)}
	}},
	{"gemini", "Gemini CLI", ".gemini/settings.json", JSONWithComments, "mcpServers", false, func(url, variable string) Entry {
		return Entry{HTTPURL: url, Headers: bearer("${%s}", variable)}
	}},
}

func bearer(reference, variable string) map[string]string {
	if variable == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + fmt.Sprintf(reference, variable)}
}

// A Server is what a host is to connect to.
type Server struct {
	Name, URL string
	// TokenVariable is the environment variable that has a static token, if it needs one.
	TokenVariable string
}

// Configuration returns the text of a file that has just this server.
func (h Host) Configuration(server Server) string {
	file := map[string]map[string]Entry{h.Key: {server.Name: h.remote(server.URL, server.TokenVariable)}}
	if h.Format == TOML {
		data, _ := toml.Marshal(file) // entries are plain strings
		return strings.TrimPrefix(string(data), "["+h.Key+"]\n")
	}
	data, _ := json.MarshalIndent(file, "", "  ")
	return string(data) + "\n"
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// ServerName makes a site's name one that every host takes. It is short,
// since Cursor hides a tool whose name, with the server's, passes 60 characters.
func ServerName(site string) string {
	const most = 20
	name := strings.Trim(notInNames.ReplaceAllString(strings.ToLower(site), "-"), "-")
	name = strings.TrimSuffix(strings.TrimSuffix("-"+name, "-documentation"), "-docs")
	return strings.TrimLeft(strings.TrimRight(name[:min(most, len(name))], "-")+"-docs", "-")
}
