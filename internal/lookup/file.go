package lookup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/text"
)

const maxSections = 10

// An Entry is a symbol or an error code that a file lists.
type Entry struct {
	Name, Signature, Summary, Remedy string
	// Sections are as the file names them, and Places those of them that are served.
	Sections []string
	Places   []Place
	Line     int
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAML respells what JSON has and the YAML library refuses: surrogate pairs and tabs.
func asYAML(content string) string {
	if !json.Valid([]byte(content)) {
		return content
	}
	return jsonString.ReplaceAllStringFunc(strings.ReplaceAll(content, "\t", " "), func(literal string) string {
		var s string
		_ = json.Unmarshal([]byte(literal), &s) // the whole is valid
		return strconv.Quote(s)
	})
}

// ParseFile reads a JSON or YAML file that is a list, or has one under the key
// list. A faulty entry is left out; a key that it does not know is passed over.
func ParseFile(path, content, list string) (entries []Entry, problems []text.Problem) {
	fault := func(line int, format string, values ...any) {
		problems = append(problems, text.Problem{Path: path, Line: line, Message: fmt.Sprintf(format, values...)})
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(asYAML(content)), &root); err != nil {
		line, message := text.YAMLError(err, content)
		fault(line, "the file cannot be read: %s", message)
		return nil, problems
	}
	items := listIn(&root, list)
	if items == nil {
		fault(1, "the file has no list; make it a list of entries, or put one under %q", list)
		return nil, problems
	}
	for _, node := range items.Content {
		item := markdown.ValueOf(node)
		first := func(n int, keys ...string) (value string) {
			for _, key := range keys {
				value = cmp.Or(value, strings.TrimSpace(item.Get(key).Text()))
			}
			return text.Shorten(value, n)
		}
		entry := Entry{
			Name: text.OneLine(first(maxName, "code", "name")), Signature: first(maxRemedy, "signature"), Line: node.Line,
			Summary: first(maxRemedy, "summary", "meaning", "description", "message", "slug"), Remedy: first(maxRemedy, "remedy", "remediation"),
		}
		for _, key := range []string{"section", "sections", "docsAnchor"} {
			entry.Sections = append(entry.Sections, item.Get(key).Strings()...)
		}
		if len(entry.Sections) > maxSections {
			fault(node.Line, "the entry names more than %d sections; keep those that explain it", maxSections)
			entry.Sections = entry.Sections[:maxSections]
		}
		if entry.Name == "" {
			fault(node.Line, `the entry is left out; give a symbol its "name" and an error its "code"`)
			continue
		}
		entries = append(entries, entry)
	}
	return entries, problems
}

func listIn(root *yaml.Node, key string) *yaml.Node {
	if len(root.Content) == 0 {
		return nil
	}
	top := root.Content[0]
	if top.Kind == yaml.SequenceNode {
		return top
	}
	for i := 0; i+1 < len(top.Content); i += 2 {
		if top.Content[i].Value == key && top.Content[i+1].Kind == yaml.SequenceNode {
			return top.Content[i+1]
		}
	}
	return nil
}
