package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

var (
	codeSpan   = regexp.MustCompile("`([^`]+)`")
	toolCall   = regexp.MustCompile(`^(\w+)\((.*)\)$`)
	identifier = regexp.MustCompile(`\w+`)
)

// TestSkillNamesWhatExists reads the skill as an agent gets it. Each `tool(argument, …)` must fit a tool's
// snapshot, and any other name in code must be a field, a value or an error code of a server.
func TestSkillNamesWhatExists(t *testing.T) {
	transport := &mcp.CommandTransport{Command: exec.CommandContext(t.Context(), "docent", "serve", manual)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	fixture.Must(t, err)
	defer session.Close()
	skill, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "skill://using-docent/SKILL.md"})
	fixture.Must(t, err)

	spans := codeSpan.FindAllStringSubmatch(skill.Contents[0].Text, -1)
	if len(spans) < 20 {
		t.Fatalf("the skill has only %d names", len(spans))
	}
	code := serverCode(t)
	for _, span := range spans {
		call := toolCall.FindStringSubmatch(span[1])
		if call == nil {
			if !strings.Contains(code, `"`+span[1]+`"`) && !strings.Contains(code, `json:"`+span[1]+`,`) {
				t.Errorf("no server has %s", span[0])
			}
			continue
		}
		known, required := argumentsOf(t, call[1])
		named := identifier.FindAllString(call[2], -1)
		for _, name := range named {
			if !slices.Contains(known, name) {
				t.Errorf("%s: there is no argument %q", span[0], name)
			}
		}
		for _, name := range required {
			if !slices.Contains(named, name) {
				t.Errorf("%s: it lacks the required %q", span[0], name)
			}
		}
	}
}

// argumentsOf includes the fields of a list's items.
func argumentsOf(t *testing.T, tool string) (known, required []string) {
	type schema struct {
		Properties map[string]schema
		Required   []string
		Items      *schema
	}
	server := "reader"
	if strings.HasPrefix(tool, "authoring_") {
		server = "author"
	}
	saved, err := os.ReadFile("../../" + server + "/testdata/tools/" + tool + ".json")
	fixture.Must(t, err)
	var definition struct{ InputSchema schema }
	fixture.Must(t, json.Unmarshal(saved, &definition))
	var add func(schema)
	add = func(object schema) {
		required = append(required, object.Required...)
		for name, property := range object.Properties {
			if known = append(known, name); property.Items != nil {
				add(*property.Items)
			}
		}
	}
	add(definition.InputSchema)
	return known, required
}

func serverCode(t *testing.T) string {
	var code strings.Builder
	for _, dir := range []string{"../../reader/", "../../author/", "../../internal/mcpserver/"} {
		entries, err := os.ReadDir(dir)
		fixture.Must(t, err)
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				content, err := os.ReadFile(dir + name)
				fixture.Must(t, err)
				code.Write(content)
			}
		}
	}
	return code.String()
}
