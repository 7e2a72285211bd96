package mcpserver

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A parameter is one argument of a tool, read from a struct field's tags:
//
//	json     its name
//	required "true" if it must be given
//	help     its description
//	verbatim "true" for text in which white space counts, and which may be empty
//	enum     the values that a string may have, in lower case with spaces between
//	default  a number's value when it is absent
//	min      a number's least value; less is refused
//	max      a number's greatest value, to which more is lowered;
//	         or the most characters of a string or items of a list
type parameter struct {
	name, help         string
	field              []int
	kind               reflect.Kind
	required, verbatim bool
	fallback, min, max int
	enum               []string
	// items are the fields of each item, in a list of objects.
	items parameters
}

type parameters []parameter

func parametersOf(args reflect.Type, omit []string) (ps parameters) {
	for _, field := range reflect.VisibleFields(args) {
		name := field.Tag.Get("json")
		if name == "" || slices.Contains(omit, name) {
			continue
		}
		number := func(tag string) int {
			n, _ := strconv.Atoi(field.Tag.Get(tag)) // absent is zero
			return n
		}
		p := parameter{
			name: name, help: field.Tag.Get("help"), field: field.Index, kind: field.Type.Kind(),
			required: field.Tag.Get("required") == "true", verbatim: field.Tag.Get("verbatim") == "true",
			fallback: number("default"), min: number("min"), max: number("max"), enum: strings.Fields(field.Tag.Get("enum")),
		}
		if p.kind == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
			p.items = parametersOf(field.Type.Elem(), nil)
		}
		ps = append(ps, p)
	}
	return ps
}

// A Schema uses only what every client takes: one type for each value, no
// alternatives, and properties even where there are none.
type Schema struct {
	Type                 string            `json:"type"`
	Description          string            `json:"description,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	Properties           map[string]Schema `json:"properties,omitzero"`
	Required             []string          `json:"required,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
	Items                *Schema           `json:"items,omitempty"`
	Default              int               `json:"default,omitempty"`
	Maximum              int               `json:"maximum,omitempty"`

	// Order and Limit, which is any parameter's max, are for the manual. They would only cost a client tokens.
	Order []string `json:"-"`
	Limit int      `json:"-"`
}

func (ps parameters) schema(alsoRequired []string) Schema {
	object := Schema{Type: "object", Properties: map[string]Schema{}, AdditionalProperties: new(false)}
	for _, p := range ps {
		property := Schema{Type: "string", Description: p.help, Enum: p.enum, Limit: p.max}
		switch p.kind {
		case reflect.Int:
			property.Type, property.Default, property.Maximum = "integer", p.fallback, p.max
		case reflect.Bool:
			property.Type = "boolean"
		case reflect.Slice:
			if property.Type, property.Items = "array", (&Schema{Type: "string"}); p.items != nil {
				property.Items = new(p.items.schema(nil))
			}
		}
		object.Properties[p.name], object.Order = property, append(object.Order, p.name)
		if p.required || slices.Contains(alsoRequired, p.name) {
			object.Required = append(object.Required, p.name)
		}
	}
	return object
}
