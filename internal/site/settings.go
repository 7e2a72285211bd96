package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A setting is a generator's configuration in YAML, TOML or JSON, or one value within it.
type setting = markdown.FrontMatter

// Aliases and references can repeat a value without end.
const (
	maxSettingValues = 1 << 20
	maxSettingDepth  = 200
)

var errEndlessSettings = errors.New("its aliases or references form a loop, or repeat too much")

// A settingsReader reads configuration files into trees that have no
// aliases, merge keys, "$ref" or "!ENV" left.
type settingsReader struct {
	tree *source.Tree
	// followRefs replaces {"$ref": "file"} by that file.
	followRefs bool
	// variables are the environment variables whose defaults were taken.
	variables []string

	parsed map[string]*yaml.Node
	values int
}

// read returns a file whose top level is a mapping.
func (r *settingsReader) read(name string) (*yaml.Node, error) {
	node, err := r.file(name, 0)
	if err == nil && node.Kind != yaml.MappingNode {
		err = text.Problem{Path: name, Message: "expected keys with their values"}
	}
	return node, err
}

func (r *settingsReader) file(name string, depth int) (*yaml.Node, error) {
	if r.parsed[name] == nil {
		content, err := r.tree.Setting(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		node, line, err := parseSettings(strings.ToLower(path.Ext(name)), content)
		if err != nil {
			return nil, text.Problem{Path: name, Line: line, Message: err.Error()}
		}
		if r.parsed == nil {
			r.parsed = map[string]*yaml.Node{}
		}
		r.parsed[name] = node
	}
	return r.expand(name, r.parsed[name], depth)
}

func parseSettings(extension, content string) (node *yaml.Node, line int, err error) {
	node = &yaml.Node{}
	var decoded any // only on its way into a node
	switch extension {
	case ".json":
		err = json.Unmarshal([]byte(content), &decoded)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = 1 + strings.Count(content[:max(syntax.Offset-1, 0)], "\n")
		}
	case ".toml":
		decoded = map[string]any{}
		err = toml.Unmarshal([]byte(content), &decoded)
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
	default:
		if err := yaml.Unmarshal([]byte(text.PlainYAMLSpaces(content)), node); err != nil {
			line, message := text.YAMLError(err, content)
			return nil, line, errors.New(message)
		}
		if len(node.Content) == 0 {
			return &yaml.Node{Kind: yaml.MappingNode}, 0, nil
		}
		return node.Content[0], 0, nil
	}
	if err != nil {
		return nil, line, err
	}
	return node, 0, node.Encode(decoded)
}

func (r *settingsReader) expand(name string, node *yaml.Node, depth int) (*yaml.Node, error) {
	if r.values++; r.values > maxSettingValues || depth > maxSettingDepth {
		return nil, fmt.Errorf("%s: %w", name, errEndlessSettings)
	}
	switch {
	case node.Kind == yaml.AliasNode:
		return r.expand(name, node.Alias, depth+1)
	case node.Tag == "!ENV" && len(node.Content) > 1:
		r.variables = append(r.variables, node.Content[0].Value)
		return r.expand(name, node.Content[len(node.Content)-1], depth+1)
	case node.Tag == "!ENV":
		r.variables = append(r.variables, markdown.ValueOf(node).Strings()...)
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
	expanded := *node
	expanded.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		var err error
		if expanded.Content[i], err = r.expand(name, child, depth+1); err != nil {
			return nil, err
		}
	}
	if node.Kind != yaml.MappingNode {
		return &expanded, nil
	}
	return r.inherit(name, &expanded, depth)
}

// inherit gives a mapping the keys of those that it names with "<<" or "$ref".
func (r *settingsReader) inherit(name string, mapping *yaml.Node, depth int) (*yaml.Node, error) {
	var inherited, own []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch key, value := pair[0], pair[1]; {
		case key.Tag == "!!merge" && value.Kind == yaml.MappingNode:
			inherited = append(inherited, value.Content...)
		case key.Tag == "!!merge":
			for _, other := range slices.Backward(value.Content) {
				if other.Kind == yaml.MappingNode {
					inherited = append(inherited, other.Content...)
				}
			}
		case key.Value == "$ref" && r.followRefs:
			target := path.Join(path.Dir(name), value.Value)
			// Its values may be published, so it has to be a file that may be.
			if _, _, err := r.tree.Read(target); err != nil {
				return nil, fmt.Errorf("%s: $ref %q: %w", name, value.Value, err)
			}
			other, err := r.file(target, depth+1)
			if err != nil || other.Kind != yaml.MappingNode {
				return other, err
			}
			inherited = append(inherited, other.Content...)
		default:
			own = append(own, key, value)
		}
	}
	mapping.Content = slices.Concat(inherited, own) // of equal keys, the last counts
	return mapping, nil
}

// mergeSettings lays one mapping over another at every depth. Lists are replaced.
func mergeSettings(base, over *yaml.Node) *yaml.Node {
	if base == nil || base.Kind != yaml.MappingNode || over.Kind != yaml.MappingNode {
		return over
	}
	merged := &yaml.Node{Kind: yaml.MappingNode}
	places := map[string]int{}
	for pair := range slices.Chunk(slices.Concat(base.Content, over.Content), 2) {
		key := strings.ToLower(pair[0].Value)
		if at, ok := places[key]; ok {
			merged.Content[at] = mergeSettings(merged.Content[at], pair[1])
			continue
		}
		merged.Content = append(merged.Content, pair...)
		places[key] = len(merged.Content) - 1
	}
	return merged
}

// firstSetting returns the first value that exists.
func firstSetting(values ...setting) setting {
	if i := slices.IndexFunc(values, setting.Exists); i >= 0 {
		return values[i]
	}
	return setting{}
}

// folderSetting returns the folder that a value names from dir.
func folderSetting(dir string, value setting, fallback string) string {
	return path.Join(dir, strings.ReplaceAll(cmp.Or(value.String(), fallback), `\`, "/"))
}

// files returns those that have been read.
func (r *settingsReader) files() []string { return slices.Sorted(maps.Keys(r.parsed)) }
