package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel"
)

const (
	// maxSize bounds a document with its aliases and other files written out.
	maxSize = 32 << 20
	// maxPointer bounds the way to a value, so that any reply has room to name it.
	maxPointer = 1500
)

var (
	errTooLarge = errors.New("its YAML aliases or references multiply it beyond reason; use $ref to components for what is repeated")
	errTooDeep  = errors.New("it is nested too deeply, or a YAML alias contains itself; use $ref to components there")
)

// IsFileName reports whether a file's name says that it is JSON or YAML.
func IsFileName(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".json") || strings.EqualFold(ext, ".yaml") || strings.EqualFold(ext, ".yml")
}

var versionValue = regexp.MustCompile(`^["']?\s*:\s*["']?[23]\.\d`)

// Resembles reports, without parsing it, whether a file may be a spec.
func Resembles(data string) bool {
	for _, key := range []string{"openapi", "swagger"} {
		for _, rest, found := strings.Cut(data, key); found; _, rest, found = strings.Cut(rest, key) {
			if versionValue.MatchString(rest[:min(len(rest), 80)]) {
				return true
			}
		}
	}
	return false
}

// parse reads a spec, or a file that one refers to.
func parse(data string) (_ *node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the parser failed: %v; report this as a bug in Docent", cause)
		}
	}()
	info, err := datamodel.ExtractSpecInfoWithConfig([]byte(data), &datamodel.DocumentConfiguration{SkipJSONConversion: true})
	if info == nil { // with one, the error only says that the file is no spec, as a file of parts is not
		return nil, fmt.Errorf("%w; correct its syntax", err)
	}
	if info.RootNode == nil || len(info.RootNode.Content) == 0 {
		return nil, errors.New("it is empty or no JSON or YAML; correct its syntax")
	}
	c := converter{room: min(maxSize, 20*len(data)+1<<20)}
	return c.convert(info.RootNode.Content[0], 0)
}

// A converter writes YAML's aliases and merge keys out.
type converter struct{ room int }

func (c *converter) convert(from *yaml.Node, pointer int) (*node, error) {
	if c.room -= len(from.Value) + 4; c.room < 0 {
		return nil, errTooLarge
	} else if pointer > maxPointer {
		return nil, errTooDeep
	}
	switch from.Kind {
	case yaml.AliasNode:
		return c.convert(from.Alias, pointer+1)
	case yaml.MappingNode:
		return c.mapping(from, pointer)
	case yaml.SequenceNode:
		n := newContainer(array)
		for _, item := range from.Content {
			value, err := c.convert(item, pointer+len("/99999"))
			if err != nil {
				return nil, err
			}
			n.add("", value)
		}
		return n, nil
	}
	return scalar(from), nil
}

func (c *converter) mapping(from *yaml.Node, pointer int) (*node, error) {
	n, seen := newObject(), make(map[string]bool, len(from.Content)/2)
	var merged []*node
	for pair := range slices.Chunk(from.Content, 2) {
		key := pair[0].Value
		c.room -= len(key)
		value, err := c.convert(pair[1], pointer+len(escapeToken(key))+1)
		switch {
		case err != nil:
			return nil, err
		case pair[0].ShortTag() == "!!merge" && value.kind == array:
			merged = append(merged, value.items...)
		case pair[0].ShortTag() == "!!merge":
			merged = append(merged, value)
		case seen[key]:
			return nil, fmt.Errorf("the key %q is repeated on line %d; remove one", key, pair[0].Line)
		default:
			seen[key] = true
			n.add(key, value)
		}
	}
	for _, other := range merged {
		for key, value := range other.all() {
			if !seen[key] {
				seen[key] = true
				n.add(key, value)
			}
		}
	}
	return n, nil
}

func scalar(from *yaml.Node) *node {
	switch from.ShortTag() {
	case "!!null":
		return newLiteral("null")
	case "!!bool":
		if !strings.EqualFold(from.Value, "true") && !strings.EqualFold(from.Value, "false") {
			break
		}
		return newLiteral(strings.ToLower(from.Value))
	case "!!int", "!!float":
		if json.Valid([]byte(from.Value)) {
			return newLiteral(from.Value)
		}
		var number float64
		if from.Decode(&number) == nil {
			if written, err := json.Marshal(number); err == nil {
				return newLiteral(string(written))
			}
		}
	}
	return newString(from.Value)
}
