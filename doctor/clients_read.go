package doctor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/docent-mcp/docent/internal/hosts"
	"github.com/docent-mcp/docent/internal/text"
)

// readers return the entries of all tables of a host's file, or a syntaxError.
var readers = map[hosts.Format]func(content string) ([]clientEntry, error){
	hosts.JSON: readStrictJSON, hosts.JSONWithComments: readJSONWithComments, hosts.TOML: readTOML,
}

// A clientEntry is one server of a host's file. Any of its values may be a secret.
type clientEntry struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Cwd     string   `json:"cwd"`
	URL     string   `json:"url"`
	HTTPURL string   `json:"httpUrl"`
	Enabled *bool    `json:"enabled"`

	table string
	line  int
	// mistyped is set if one of the values above has another type.
	mistyped bool
}

func newClientEntry(table string, line int, value []byte) clientEntry {
	entry := clientEntry{table: table, line: line}
	entry.mistyped = json.Unmarshal(value, &entry) != nil
	entry.URL = cmp.Or(entry.URL, entry.HTTPURL)
	return entry
}

// A syntaxError has only a line, since the parsers' own messages quote the file.
type syntaxError struct {
	format string
	line   int
}

func (e syntaxError) Error() string { return "it is not valid " + e.format }

func readStrictJSON(content string) ([]clientEntry, error) {
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(content), new(json.RawMessage))); ok && strings.TrimSpace(content) != "" {
		return nil, syntaxError{"JSON, which has no comments or final commas", text.LineAt(content, max(0, int(fault.Offset)-1))}
	}
	return readJSONWithComments(content)
}

func readJSONWithComments(content string) (entries []clientEntry, _ error) {
	if _, err := hujson.Parse([]byte(content + "\n{}")); err == nil {
		return nil, nil // it has nothing but comments
	}
	root, err := hujson.Parse([]byte(content + "\n"))
	if err != nil {
		fault := syntaxError{format: "JSON"}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &fault.line) // without one, it is about the whole file
		fault.line = min(fault.line, text.LineAt(content, len(strings.TrimRight(content, "\n"))))
		return nil, fault
	}
	root.Standardize()
	for _, table := range membersOf(root) {
		for _, server := range membersOf(table.Value) {
			name, _ := table.Name.Value.(hujson.Literal)
			entries = append(entries, newClientEntry(name.String(), text.LineAt(content, server.Name.StartOffset), server.Value.Pack()))
		}
	}
	return entries, nil
}

func membersOf(value hujson.Value) []hujson.ObjectMember {
	if object, ok := value.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

func readTOML(content string) (entries []clientEntry, _ error) {
	var tables map[string]any // the rest of the file is the host's own business
	if err := toml.Unmarshal([]byte(content), &tables); err != nil {
		fault := syntaxError{format: "TOML"}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.line, _ = placed.Position()
		}
		return nil, fault
	}
	lines := strings.Split(content, "\n")
	for table, value := range tables {
		servers, _ := value.(map[string]any)
		for name, server := range servers {
			if encoded, err := json.Marshal(server); err == nil {
				key := regexp.MustCompile(`^\s*\[?\s*(["']?` + regexp.QuoteMeta(table) + `["']?\s*\.\s*)?["']?` + regexp.QuoteMeta(name) + `["']?\s*[\]=.]`)
				entries = append(entries, newClientEntry(table, slices.IndexFunc(lines, key.MatchString)+1, encoded))
			}
		}
	}
	return entries, nil
}
