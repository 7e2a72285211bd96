// Package hosts knows the programs that run agents, and how each is told of an MCP server.
package hosts

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/docent-mcp/docent/internal/source"
)

// A Format is the syntax of a host's file.
type Format uint8

// The formats.
const (
	JSON Format = iota
	JSONWithComments
	JSONWithCommentsAndCommas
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
	// Next is what its user does once the file has a new server.
	Next string

	start start
	// stdio is its type for a command, if it has one.
	stdio string
	// remote returns its entry for a URL, with the token in an environment variable unless that is "".
	remote func(url, variable string) written
}

// A start says where a host runs a command.
type start uint8

const (
	// besideFile is in the folder whose file it has read.
	besideFile start = iota
	// belowFile is wherever the host was started, since it looks upward for the file.
	belowFile
	// anywhere is not promised, but the host fills in WorkspaceFolder.
	anywhere
)

// WorkspaceFolder is what the editors replace by the folder that is open.
const WorkspaceFolder = "${workspaceFolder}"

// written is a server as Docent writes it in a host's file.
type written struct {
	Type          string            `json:"type,omitempty" toml:"-"`
	Command       string            `json:"command,omitempty" toml:"command,omitempty"`
	Args          []string          `json:"args,omitempty" toml:"args,omitempty"`
	URL           string            `json:"url,omitempty" toml:"url,omitempty"`
	HTTPURL       string            `json:"httpUrl,omitempty" toml:"-"`
	Headers       map[string]string `json:"headers,omitempty" toml:"-"`
	TokenVariable string            `json:"-" toml:"bearer_token_env_var,omitempty"`
}

// All are the hosts that Docent knows.
var All = []Host{
	{
		ID: "claude-code", Name: "Claude Code", File: ".mcp.json", Format: JSON, Key: "mcpServers", NeedsType: true, start: belowFile, stdio: "stdio",
		Next: "Start claude in the project and approve the server. /mcp shows its tools.",
		remote: func(url, variable string) written {
			return written{Type: "http", URL: url, Headers: bearer("${%s}", variable)}
		},
	},
	{
		ID: "codex", Name: "Codex", File: ".codex/config.toml", Format: TOML, Key: "mcp_servers", start: belowFile,
		Next:   "Start codex in the project and trust it, or the file is not read. /mcp shows the tools.",
		remote: func(url, variable string) written { return written{URL: url, TokenVariable: variable} },
	},
	{
		ID: "cursor", Name: "Cursor", File: ".cursor/mcp.json", Format: JSONWithCommentsAndCommas, Key: "mcpServers", start: anywhere, stdio: "stdio",
		Next: "Open the project's root in Cursor, and turn the server on in its MCP settings.",
		remote: func(url, variable string) written {
			return written{URL: url, Headers: bearer("${env:%s}", variable)}
		},
	},
	{
		ID: "vscode", Name: "VS Code", File: ".vscode/mcp.json", Format: JSONWithCommentsAndCommas, Key: "servers", start: anywhere, stdio: "stdio",
		Next: `Open the project's root in VS Code, and start the server from "MCP: List Servers".`,
		remote: func(url, variable string) written {
			return written{Type: "http", URL: url, Headers: bearer("${env:%s}", variable)}
		},
	},
	{
		ID: "gemini", Name: "Gemini CLI", File: ".gemini/settings.json", Format: JSONWithComments, Key: "mcpServers", start: besideFile,
		Next: "Start gemini in the project's root and trust that folder. /mcp shows the tools.",
		remote: func(url, variable string) written {
			return written{HTTPURL: url, Headers: bearer("${%s}", variable)}
		},
	},
}

// Locate returns how the host's file names a path that is given from the
// project's root. It fails if only an absolute path would always lead there.
func (h Host) Locate(name string, inGit bool) (_ string, ok bool) {
	below := strings.TrimSuffix("/"+name, "/.")
	switch h.start {
	case anywhere:
		return WorkspaceFolder + below, true
	case belowFile:
		return source.RootPrefix + strings.TrimPrefix(below, "/"), inGit
	}
	return "." + below, true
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
	// Args, in place of a URL, are docent's command and its source.
	Args []string
}

// Program is the command that a host runs, from its PATH.
const Program = "docent"

// Configuration returns the text of a file that has just this server.
func (h Host) Configuration(server Server) string {
	entry := written{Type: h.stdio, Command: Program, Args: server.Args}
	if server.URL != "" {
		entry = h.remote(server.URL, server.TokenVariable)
	}
	file := map[string]map[string]written{h.Key: {server.Name: entry}}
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
