package markdown

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/text"
)

// A shape is what readContract takes of a value. It drops the rest.
type shape struct {
	// described completes "must be".
	described  string
	text, list bool
	number     bool
	keys       map[string]*shape // nil for a key that is not the contract's to read
	// needs are the keys of which a mapping must have one.
	needs []string
}

var (
	oneText   = &shape{described: "text", text: true}
	someTexts = &shape{described: "text or a list of texts", text: true, list: true}
	someSteps = &shape{
		described: "a list of texts, or of entries with run, description or expect", text: true, list: true,
		keys: map[string]*shape{"run": oneText, "description": oneText, "expect": oneText}, needs: []string{"run", "description", "expect"},
	}
	contractShape = &shape{described: "a mapping with keys such as task", keys: map[string]*shape{
		"task": oneText, "outcome": oneText, "prerequisites": someTexts, "files": someTexts, "sideEffects": someTexts, "rollback": someTexts,
		"commands": someSteps, "verification": someSteps, "access": nil,
		"tokenBudget": {described: "a positive number", number: true},
		"appliesTo": {
			described: "a mapping with framework, version or package",
			keys:      map[string]*shape{"framework": someTexts, "version": someTexts, "package": someTexts}, needs: []string{"framework", "version", "package"},
		},
		"failureModes": {
			described: "a list of texts, or of entries with a symptom", text: true, list: true,
			keys: map[string]*shape{"symptom": oneText, "resolution": oneText}, needs: []string{"symptom"},
		},
	}}
)

type contractChecker struct {
	file     File
	room     int // values still to look at, since aliases can multiply them
	problems []text.Problem
}

// contractProblems names the values under "agent" that an agent would never see.
func contractProblems(f File) []text.Problem {
	c := contractChecker{file: f, room: maxContractBytes}
	c.check("agent", f.Meta.key("agent"), f.Meta.Get("agent"), contractShape)
	return c.problems
}

func (c *contractChecker) report(at *yaml.Node, minor bool, format string, values ...any) {
	c.problems = append(c.problems, text.Problem{
		Path: c.file.Path, Line: c.file.lineOf(at), Kind: text.KindContracts, Minor: minor, Message: fmt.Sprintf(format, values...),
	})
}

func (c *contractChecker) spent() bool {
	c.room--
	return c.room < 0 || len(c.problems) >= maxProblems
}

func (c *contractChecker) check(name string, key *yaml.Node, value FrontMatter, want *shape) {
	if !want.list || value.node.Kind != yaml.SequenceNode {
		c.checkOne(name, key, value, want)
		return
	}
	for _, item := range value.node.Content {
		if c.spent() {
			return
		}
		at := key
		if c.file.metaLine > 0 {
			at = item
		}
		c.checkOne(name, at, valueOf(item), want)
	}
}

func (c *contractChecker) checkOne(name string, at *yaml.Node, value FrontMatter, want *shape) {
	fits := value.node.Kind == yaml.ScalarNode && (want.text || value.Text() == "")
	switch {
	case want.number && !fits:
		fits = value.tokenBudget() > 0
	case want.keys != nil && value.node.Kind == yaml.MappingNode:
		before := len(c.problems)
		c.checkKeys(name, value, want)
		fits = want.needs == nil || len(value.node.Content) == 0 || len(c.problems) > before ||
			slices.ContainsFunc(want.needs, func(key string) bool { return value.Get(key).Exists() })
	}
	if fits {
		return
	}
	remedy := "correct it"
	if want.text && want.keys == nil {
		remedy += ", and quote text that holds a colon or starts with a bracket"
	}
	// Other tools have a key "agent" too.
	c.report(at, want == contractShape, "%q must be %s, so this value is left out; %s", name, want.described, remedy)
}

func (c *contractChecker) checkKeys(name string, mapping FrontMatter, want *shape) {
	known := slices.Collect(maps.Keys(want.keys))
	for pair := range slices.Chunk(mapping.node.Content, 2) {
		if c.spent() {
			return
		}
		key := strings.TrimSpace(pair[0].Value)
		switch near := text.Nearest(key, slices.Values(known), 1); {
		case len(near) == 0:
		case !strings.EqualFold(near[0], key):
			// One that is only like a known key may be the author's own.
			limit := min(2, len(key)/4)
			isTypo := text.Distance(strings.ToLower(key), strings.ToLower(near[0]), limit) <= limit && !mapping.Get(near[0]).Exists()
			c.report(pair[0], !isTypo, "unknown key %q under %q; did you mean %q?", text.Shorten(key, 60), name, near[0])
		case want.keys[near[0]] != nil:
			c.check(name+"."+near[0], pair[0], valueOf(pair[1]), want.keys[near[0]])
		}
	}
}

// tokenBudget returns 0 for a value that is none.
func (m FrontMatter) tokenBudget() int {
	if budget, ok := m.Number(); ok && budget >= 1 && budget < 1e9 {
		return int(budget)
	}
	return 0
}

// key returns the node of the key whose value Get gives. There must be one.
func (m FrontMatter) key(name string) (key *yaml.Node) {
	for pair := range slices.Chunk(m.node.Content, 2) {
		if strings.EqualFold(strings.TrimSpace(pair[0].Value), name) {
			key = pair[0]
		}
	}
	return key
}

// lineOf returns the line of a key. Only YAML that parses
// keeps lines; elsewhere it is the key's first mention after "agent".
func (f File) lineOf(key *yaml.Node) int {
	if f.metaLine > 0 {
		return f.metaLine + key.Line
	}
	start := max(0, strings.Index(f.head, "agent"))
	return text.LineAt(f.head, start+max(0, strings.Index(f.head[start:], key.Value)))
}
