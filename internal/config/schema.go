package config

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema returns the JSON Schema of docent.yaml, for editors. It suggests the
// names of the generators and checks, which later stages know and judge.
func Schema(generators, checks []string) ([]byte, error) {
	root := schemaOf(reflect.TypeFor[Config]())
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", FileNames[0] // the draft that editors know best
	root.Description = "Describes a set of docs to Docent. Every key is optional, and overrides what is detected."
	keys := root.Properties
	keys["format"].Maximum = new(float64(Format))
	keys["instructions"].MaxLength = new(MaxInstructions)
	for _, name := range generators {
		keys["generator"].Examples = append(keys["generator"].Examples, name)
	}
	keys["tools"].Properties, keys["tools"].AdditionalProperties = map[string]*jsonschema.Schema{}, nothing()
	for _, name := range ToolNames {
		keys["tools"].Properties[name] = schemaOf(reflect.TypeFor[bool]())
	}
	severity := &jsonschema.Schema{}
	for _, name := range severities {
		severity.Enum = append(severity.Enum, name)
	}
	keys["checks"].Properties, keys["checks"].AdditionalProperties = map[string]*jsonschema.Schema{}, severity
	for _, name := range checks {
		keys["checks"].Properties[name] = &jsonschema.Schema{Ref: "#/properties/checks/additionalProperties"}
	}
	encoded, err := json.MarshalIndent(root, "", "  ")
	return append(encoded, '\n'), err
}

// schemaOf mirrors [file.decode]. The library's own inference would follow
// encoding/json, which has other names and takes less.
func schemaOf(t reflect.Type) *jsonschema.Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Bool:
		return &jsonschema.Schema{Types: []string{"boolean", "string", "null"}, Pattern: "^([yYnN]|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$"}
	case reflect.Int:
		return &jsonschema.Schema{Types: []string{"integer", "null"}, Minimum: new(0.0)}
	case reflect.Slice:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "array", Items: schemaOf(t.Elem())}, schemaOf(t.Elem())}}
	case reflect.Map:
		return &jsonschema.Schema{Types: []string{"object", "null"}, AdditionalProperties: schemaOf(t.Elem())}
	case reflect.Struct:
		return objectOf(t)
	default:
		return &jsonschema.Schema{Types: []string{"string", "number", "boolean", "null"}}
	}
}

func objectOf(t reflect.Type) *jsonschema.Schema {
	object := &jsonschema.Schema{Types: []string{"object", "null"}, Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: nothing()}
	for name, field := range Keys(t) {
		property := schemaOf(field.Type)
		if property.Description = field.Tag.Get("help"); field.Tag.Get("default") != "" {
			property.Description += " Default: " + field.Tag.Get("default") + "."
		}
		if limit, err := strconv.ParseFloat(field.Tag.Get("max"), 64); err == nil {
			property.Maximum = &limit
		}
		if field.Tag.Get("required") == "true" {
			object.Required = append(object.Required, name)
		}
		object.Properties[name], object.PropertyOrder = property, append(object.PropertyOrder, name)
	}
	return object
}

// nothing is the schema that no value fits.
func nothing() *jsonschema.Schema { return &jsonschema.Schema{Not: &jsonschema.Schema{}} }
