package config

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/record"
)

// Record lists a configuration's fields in a snapshot file: its values as
// YAML, under the keys of docent.yaml, and the line of each key.
func (c *Config) Record(coder *record.Coder) {
	const bytesPerYAMLByte = 128 // at worst, while it is parsed
	type keyLine struct {
		key  string
		line int
	}
	var data []byte
	var lines []keyLine
	var err error
	if !coder.Reading() {
		data, err = c.setValues()
		for _, key := range slices.Sorted(maps.Keys(c.keys)) {
			if !strings.Contains(key, "=") { // uniqueName's notes, which name drafts too
				lines = append(lines, keyLine{key, c.keys[key]})
			}
		}
	}
	coder.Bytes(&data)
	record.List(coder, &lines, func(l *keyLine) {
		coder.String(&l.key)
		record.Int(coder, &l.line)
	})
	if coder.Reading() && coder.Spend(bytesPerYAMLByte*int64(len(data))) {
		err, c.keys = yaml.Unmarshal(data, c), map[string]int{}
		for _, l := range lines {
			c.keys[l.key] = l.line
		}
	}
	coder.Fail(err)
}

// setValues returns the YAML of the keys that the file has.
func (c *Config) setValues() ([]byte, error) {
	var all yaml.Node
	if err := all.Encode(c); err != nil {
		return nil, err
	}
	set := yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(all.Content, 2) {
		if c.Sets(pair[0].Value) {
			set.Content = append(set.Content, pair...)
		}
	}
	return yaml.Marshal(&set)
}

// Published returns c less the settings that name what is withheld. Lists keep
// their lengths, so that Line still finds their items.
func (c Config) Published() Config {
	c.Exclude, c.Redirects, c.Projects = make([]string, len(c.Exclude)), make([]Redirect, len(c.Redirects)), slices.Clone(c.Projects)
	for i, project := range c.Projects {
		if project.Draft {
			c.Projects[i] = Project{Draft: true}
		}
	}
	return c
}
