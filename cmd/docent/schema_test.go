package main

import (
	"encoding/json"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
	"github.com/docent-mcp/docent/internal/text"
)

func printedSchema(t *testing.T) []byte {
	t.Helper()
	printed, err := exec.CommandContext(t.Context(), "docent", "init", "--schema").Output()
	fixture.Must(t, err)
	return printed
}

func TestManualHasTheSchema(t *testing.T) {
	golden.File(t, manual+"docent.schema.json", string(printedSchema(t)))
}

// judges returns what the parser and the schema say of a docent.yaml.
func judges(t *testing.T) func(content string) (parsed, validated error) {
	var schema jsonschema.Schema
	fixture.Must(t, json.Unmarshal(printedSchema(t), &schema))
	resolved, err := schema.Resolve(nil)
	fixture.Must(t, err)
	return func(content string) (parsed, validated error) {
		_, parsed = config.Parse("a/b/docent.yaml", content)
		var value any
		if err := yaml.Unmarshal([]byte(text.PlainYAMLSpaces(content)), &value); err != nil {
			return parsed, err
		}
		return parsed, resolved.Validate(value)
	}
}

var yamlFence = regexp.MustCompile("(?s)```yaml\n(.*?)```")

// samplesIn returns whatever may be a docent.yaml in a page, an archive or a test.
func samplesIn(kind string, data []byte) (samples []string) {
	switch kind {
	case ".md":
		for _, match := range yamlFence.FindAllSubmatch(data, -1) {
			samples = append(samples, string(match[1]))
		}
	case ".txtar":
		for name, content := range fixture.Archive(string(data)) {
			if slices.Contains(config.FileNames, path.Base(name)) {
				samples = append(samples, content)
			}
		}
	case ".go":
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile("", -1, len(data)), data, nil, 0)
		for _, next, literal := tokens.Scan(); next != token.EOF; _, next, literal = tokens.Scan() {
			if content, _ := strconv.Unquote(literal); strings.Contains(content, ": ") && strings.HasSuffix(content, "\n") {
				samples = append(append(samples, content), samplesIn(".txtar", []byte(content))...)
			}
		}
	}
	return samples
}

func TestSchemaTakesWhatTheParserTakes(t *testing.T) {
	judge, repository := judges(t), os.DirFS("../..")
	taken := map[string]int{}
	fixture.Must(t, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		kind := path.Ext(name)
		if err != nil || kind != ".md" && kind != ".txtar" && !strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(repository, name)
		for _, content := range samplesIn(kind, data) {
			parsed, validated := judge(content)
			if parsed == nil && strings.Contains(content, ": ") {
				taken[kind]++
			}
			if parsed == nil && validated != nil || parsed != nil && strings.HasPrefix(content, "# docent.yaml") {
				t.Errorf("%s: parser: %v; schema: %v\n%s", name, parsed, validated, content)
			}
		}
		return err
	}))
	t.Logf("the parser took %v", taken)
	if taken[".md"] < 10 || taken[".txtar"] < 10 || taken[".go"] < 10 {
		t.Error("too few samples were found")
	}
	for _, content := range []string{
		"", "name:\nmcp:\ntools:\nversions:\n", "version: 1.10\nname: true\n", "exclude: internal/\n", "require_version: yes\n", "mcp: {enabled: off}\n",
		"versions: {name: 2, path: docs}\n", "versions: []\n", "checks: {links: off}\n", "tools: {search: true, fetch: no}\n",
	} {
		if parsed, validated := judge(content); parsed != nil || validated != nil {
			t.Errorf("%q: parser: %v; schema: %v", content, parsed, validated)
		}
	}
}

func TestSchemaRefusesWhatTheParserRefuses(t *testing.T) {
	judge := judges(t)
	for _, content := range []string{
		"nmae: a", "Name: a", "symbols: {files: a}", "versions: [{name: a, path: b, label: c}]", "tools: {search_doc: false}",
		"http: {rate: off}", "auth: {issuer: x}", "author:", "feedback:", "sources: []", "allow_publish: true", "mcp: {path: /x}",
		"- a", "name: [a]", "require_version: perhaps", "format: 2", "format: -1", "checks: {links: fatal}", "checks: {other: fatal}",
		"locales: [{name: fr}]", "projects: [{path: a}]", "redirects: [{from: /a}]", "golden_queries: [{query: a, expect: /a, within: 51}]",
		"instructions: " + strings.Repeat("é", config.MaxInstructions+1),
	} {
		if parsed, validated := judge(content); parsed == nil || validated == nil {
			t.Errorf("%.60q: parser: %v; schema: %v", content, parsed, validated)
		}
	}
}
