package hosts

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

	"github.com/docent-mcp/docent/internal/text"
)

// Read returns the entries of all tables of the host's file, or a SyntaxError.
func (h Host) Read(content string) ([]Entry, error) {
	switch h.Format {
	case JSON:
		return readStrictJSON(content)
	case TOML:
		return readTOML(content)
	}
	return readJSON(content, h.Format)
}

// An Entry is one server of a host's file. Any of its values may be a secret.
type Entry struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Cwd     string   `json:"cwd"`
	URL     string   `json:"url"`
	HTTPURL string   `json:"httpUrl"`
	Enabled *bool    `json:"enabled"`

	Table string `json:"-"`
	Line  int    `json:"-"`
	// Mistyped is set if one of the values above has another type.
	Mistyped bool `json:"-"`
}

var docentProgram = regexp.MustCompile(`(?i)(?:^|[/\\])docent(?:\.exe)?( [a-z]+(?: .*)?)?$`)

// RunsDocent reports whether a command is Docent, and whether arguments were written into it.
func RunsDocent(command string) (runs, withArguments bool) {
	match := docentProgram.FindStringSubmatch(command)
	return match != nil, match != nil && match[1] != ""
}

func newEntry(table string, line int, value []byte) Entry {
	entry := Entry{Table: table, Line: line}
	entry.Mistyped = json.Unmarshal(value, &entry) != nil
	entry.URL = cmp.Or(entry.URL, entry.HTTPURL)
	return entry
}

// A SyntaxError has only a line, since the parsers' own messages quote the file.
type SyntaxError struct {
	format string
	Line   int
}

func (e SyntaxError) Error() string { return "it is not valid " + e.format }

func readStrictJSON(content string) ([]Entry, error) {
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(content), new(json.RawMessage))); ok && strings.TrimSpace(content) != "" {
		return nil, SyntaxError{"JSON, which has no comments or final commas", text.LineAt(content, max(0, int(fault.Offset)-1))}
	}
	return readJSON(content, JSON)
}

func readJSON(content string, format Format) (entries []Entry, _ error) {
	if hasOnlyComments(content) {
		return nil, nil
	}
	root, err := hujson.Parse([]byte(content + "\n"))
	if err != nil {
		fault := SyntaxError{format: "JSON"}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &fault.Line) // without one, it is about the whole file
		fault.Line = min(fault.Line, text.LineAt(content, len(strings.TrimRight(content, "\n"))))
		return nil, fault
	}
	if last := beforeFinalComma(root); last != nil && format == JSONWithComments {
		return nil, SyntaxError{"JSON, which has no final commas", text.LineAt(content, last.EndOffset)}
	}
	root.Standardize()
	for _, table := range membersOf(root) {
		for _, server := range membersOf(table.Value) {
			name, _ := table.Name.Value.(hujson.Literal)
			entries = append(entries, newEntry(name.String(), text.LineAt(content, server.Name.StartOffset), server.Value.Pack()))
		}
	}
	return entries, nil
}

// beforeFinalComma returns a value that ends its list or object and yet has a comma, or nil.
func beforeFinalComma(root hujson.Value) *hujson.Value {
	for value := range root.All() {
		var last *hujson.Value
		if members := membersOf(*value); len(members) > 0 {
			last = &members[len(members)-1].Value
		} else if list, ok := value.Value.(*hujson.Array); ok && len(list.Elements) > 0 {
			last = &list.Elements[len(list.Elements)-1]
		}
		if last != nil && last.AfterExtra != nil { // which is how hujson marks that comma
			return last
		}
	}
	return nil
}

func hasOnlyComments(content string) bool {
	_, err := hujson.Parse([]byte(content + "\n{}"))
	return err == nil
}

func membersOf(value hujson.Value) []hujson.ObjectMember {
	if object, ok := value.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

func readTOML(content string) (entries []Entry, _ error) {
	var tables map[string]any // the rest of the file is the host's own business
	if err := toml.Unmarshal([]byte(content), &tables); err != nil {
		fault := SyntaxError{format: "TOML"}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, _ = placed.Position()
		}
		return nil, fault
	}
	lines := strings.Split(content, "\n")
	for table, value := range tables {
		servers, _ := value.(map[string]any)
		for name, server := range servers {
			if encoded, err := json.Marshal(server); err == nil {
				key := regexp.MustCompile(`^\s*\[?\s*(["']?` + regexp.QuoteMeta(table) + `["']?\s*\.\s*)?["']?` + regexp.QuoteMeta(name) + `["']?\s*[\]=.]`)
				entries = append(entries, newEntry(table, slices.IndexFunc(lines, key.MatchString)+1, encoded))
			}
		}
	}
	return entries, nil
}
