package hosts

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/text"
)

func TestManualHasEachHostAndTheConnectorsSteps(t *testing.T) {
	data, err := os.ReadFile("../../docs/connect.md")
	if err != nil {
		t.Fatal(err)
	}
	var wanted []string
	for _, h := range All {
		wanted = append(wanted, fmt.Sprintf("| `%s` | %s | `%s` |", h.ID, h.Name, h.File))
	}
	for _, c := range Connectors {
		section := "## " + c.Name + "\n\n"
		for i, step := range c.Steps {
			section += fmt.Sprintf("%d. %s\n", i+1, step)
		}
		wanted = append(wanted, section+"\n")
	}
	for _, want := range wanted {
		if !strings.Contains(text.Decode(data), want) {
			t.Errorf("docs/connect.md lacks:\n%s", want)
		}
	}
}

// Each layout takes each server in turn, under one name.
func TestMergeIntoEachLayout(t *testing.T) {
	jsonLayouts := []string{
		`{}`, `{"KEY":null}`, `{"KEY":{}}`, `{"other":1}`, `{"KEY":{"kiln":null}}`, `{"KEY":{"kiln":{}}}`, " \n",
		`{"KEY":{"kiln":{"command":"docent","args":["serve","--ref","v1","other"]}}}`,
		`{"KEY":{"kiln":{"command":"npx","args":"clay","type":"sse"}},"KEY":{"clay":{"command":"clay"}}}`,
	}
	tomlLayouts := []string{
		"# only this", "model = 'a'", "[KEY]", "KEY = {}", "KEY = { clay = { command = 'clay' } }", "KEY.clay.command = 'clay'\n",
		"[KEY]\nkiln = { command = 'clay', env = { A = 'b' } }\n", "[KEY]\nkiln.command = 'clay'\nkiln.enabled = true\n",
		"[KEY.kiln]\n", "[KEY.'kiln']\ncommand = 'clay'\nenv.A = 'b'\n[tui]\na = 1", "[KEY.kiln.env]\nA = 'b'\n[KEY.kiln]\ncommand = 'clay'\n",
		"[KEY.kiln]\ncommand = 'docent'\nargs = [\n  'serve', # why\n]\n[KEY.kiln.env]\n[KEY.kiln.tools.read_page]\napproval_mode = 'approve'\n",
	}
	servers := []Server{
		{Name: "kiln", Args: []string{"serve", `:/a "b" é`}},
		{Name: "kiln", URL: "https://kiln.example/mcp", TokenVariable: "DOCENT_TOKEN"},
		{Name: "kiln", URL: "https://glaze.example/mcp"},
		{Name: "kiln", Args: []string{"author", ":/"}},
	}
	for _, h := range All {
		layouts := jsonLayouts
		if h.Format == TOML {
			layouts = tomlLayouts
		}
		for _, layout := range layouts {
			for first := range servers {
				file := []byte(strings.ReplaceAll(layout, "KEY", h.Key))
				for _, server := range servers[first:] {
					file = checkMerge(t, h, file, server)
				}
			}
		}
	}
}

func checkMerge(t *testing.T, h Host, file []byte, server Server) []byte {
	t.Helper()
	merged, _, err := h.Merge(file, server, true)
	if err != nil {
		t.Errorf("%s, %v: %v in\n%s", h.ID, server, err, file)
		return file
	}
	entries, err := h.Read(string(merged))
	found := slices.ContainsFunc(entries, func(e Entry) bool { return e.URL == server.URL && slices.Equal(e.Args, server.Args) && !e.Mistyped })
	if err != nil || !found || strings.Contains(string(merged), "DOCENT_TOKEN") != (server.TokenVariable != "") {
		t.Errorf("%s, %v: %v from\n%s\nto\n%s", h.ID, server, err, file, merged)
	}
	if again, _, err := h.Merge(merged, server, false); err != nil || !slices.Equal(again, merged) {
		t.Errorf("%s: a repeat gives %v from\n%s\nto\n%s", h.ID, err, merged, again)
	}
	return merged
}
