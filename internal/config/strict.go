package config

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/text"
)

// operatorKeys belong to whoever runs the server. A docs repository may be
// someone else's, so it must not be able to set them.
var operatorKeys = []string{
	"http", "listen", "port", "host", "auth", "author", "issuer", "resource", "scope", "scopes", "token",
	"forge", "forge_url", "publish", "allow_publish", "branch_prefix", "feedback", "sources",
}

// A file collects the faults of one configuration file.
type file struct {
	name   string
	lines  map[string]int // by dotted key
	faults []text.Problem
	// foreignKeys belong in the operator's file.
	foreignKeys []string
}

func (f *file) fault(key, message string) { f.faultAt(f.lines[key], key+": "+message) }

func (f *file) faultAt(line int, message string) {
	f.faults = append(f.faults, text.Problem{Path: f.name, Line: line, Message: message})
}

func (f *file) err() error {
	slices.SortStableFunc(f.faults, func(a, b text.Problem) int { return a.Line - b.Line })
	errs := make([]error, len(f.faults))
	for i, fault := range f.faults {
		errs[i] = fault
	}
	return errors.Join(errs...)
}

// decodeStrict fills the struct at target and refuses keys that it lacks.
func decodeStrict[T any](name, content string, target *T, foreignKeys []string) (*file, error) {
	f := &file{name: name, foreignKeys: foreignKeys, lines: map[string]int{}}
	decoder := yaml.NewDecoder(strings.NewReader(text.PlainYAMLSpaces(content)))
	for documents := 0; ; documents++ {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return f, f.err()
		case err != nil:
			line, message := text.YAMLError(err, content)
			f.faultAt(line, message)
			return f, f.err()
		case documents > 0 && document.Content[0].Tag != "!!null":
			f.faultAt(document.Line, "a second document starts here; remove the --- line")
		default:
			f.decode(document.Content[0], reflect.ValueOf(target).Elem(), "")
		}
	}
}

func (f *file) decode(node *yaml.Node, value reflect.Value, key string) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch kind := value.Kind(); {
	case node.Tag == "!!null":
	case kind == reflect.Struct && node.Kind == yaml.MappingNode:
		f.decodeStruct(node, value, key)
	case kind == reflect.Map && node.Kind == yaml.MappingNode:
		value.Set(reflect.MakeMap(value.Type()))
		for pair := range slices.Chunk(node.Content, 2) {
			item, itemKey := reflect.New(value.Type().Elem()).Elem(), key+"."+pair[0].Value
			f.lines[itemKey] = pair[0].Line
			f.decode(pair[1], item, itemKey)
			value.SetMapIndex(reflect.ValueOf(pair[0].Value), item)
		}
	case kind == reflect.Slice:
		items := node.Content
		if node.Kind != yaml.SequenceNode {
			items = []*yaml.Node{node} // a list of one need not be written as a list
		}
		value.Set(reflect.MakeSlice(value.Type(), len(items), len(items)))
		for i, item := range items {
			f.lines[fmt.Sprintf("%s[%d]", key, i)] = item.Line
			f.decode(item, value.Index(i), fmt.Sprintf("%s[%d]", key, i))
		}
	case kind == reflect.Struct || node.Decode(value.Addr().Interface()) != nil:
		expected := map[reflect.Kind]string{
			reflect.Struct: `lines of the form "key: value"`, reflect.Bool: "true or false",
			reflect.Int: "a whole number", reflect.String: "text; put it in quotes", reflect.Map: `lines of the form "key: value"`,
		}
		f.faultAt(node.Line, strings.TrimPrefix(key+": expected "+expected[kind], ": "))
	}
}

// Keys gives the keys of a struct of this package, each with its field. The
// field's other tags describe it in the schema and the manual:
//
//	help     its meaning
//	flag     in place of help, the flag that does the same
//	default  what holds without it
//	required "true" if it must be given
//	max      a number's greatest value
//	see      the manual's page about it
func Keys(t reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && !yield(name, field) {
				return
			}
		}
	}
}

func (f *file) decodeStruct(node *yaml.Node, value reflect.Value, parent string) {
	fields := map[string][]int{}
	for name, field := range Keys(value.Type()) {
		fields[name] = field.Index
	}
	for pair := range slices.Chunk(node.Content, 2) {
		name, line := pair[0].Value, pair[0].Line
		key := strings.TrimPrefix(parent+"."+name, ".")
		index, known := fields[name]
		switch first, repeated := f.lines[key]; {
		case repeated:
			f.faultAt(line, fmt.Sprintf("%q is set on line %d already; remove one", key, first))
		case known:
			f.lines[key] = line
			f.decode(pair[1], value.FieldByIndex(index), key)
		default:
			f.faultAt(line, f.unknownKey(name, slices.Sorted(maps.Keys(fields))))
		}
	}
}

// OperatorsKey is the fault of a key whose value may well be a secret.
const OperatorsKey = "is the operator's setting and cannot travel with the docs"

func (f *file) unknownKey(name string, valid []string) string {
	if slices.Contains(f.foreignKeys, strings.ToLower(strings.ReplaceAll(name, "-", "_"))) {
		return fmt.Sprintf("%q %s; remove it here and see docent serve --help", name, OperatorsKey)
	}
	if near := text.Nearest(name, slices.Values(valid), 1); len(near) > 0 {
		return fmt.Sprintf("unknown key %q; did you mean %q?", name, near[0])
	}
	return fmt.Sprintf("unknown key %q; the keys are %s", name, strings.Join(valid, ", "))
}
