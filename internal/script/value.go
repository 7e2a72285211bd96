// Package script reads JavaScript and TypeScript configuration for the values
// that its text spells out. It works on the syntax tree alone: no engine runs,
// no package is loaded, and what only a run could tell stays unknown.
package script

import (
	"iter"
	"slices"
	"strconv"

	"github.com/tdewolff/parse/v2/js"
)

// A Kind is the type of a value.
type Kind uint8

// The kinds. Missing is undefined or null.
const (
	Missing Kind = iota
	Unknown
	Bool
	Number
	String
	List
	Object
)

// A Value is a finite tree. Its zero value is missing, and whatever is asked
// of the wrong kind reads as empty.
type Value struct {
	Kind Kind
	// Guessed says that a run may give another value: this one rests on an
	// environment variable being unset, or on the fallback of something unknown.
	Guessed bool

	text  string
	parts *parts
	// module and name tell where an unknown value was imported from.
	module, name string
	function     *function
}

// parts are the items of a list, the fields of an object, or the arguments of
// a call to a package.
type parts struct {
	keys   []string
	values []Value
	index  map[string]int
	// open says that code may add more.
	open bool
}

type function struct {
	params js.Params
	body   []js.IStmt
	scope  *scope
}

var unknown = Value{Kind: Unknown}

func stringValue(s string) Value { return Value{Kind: String, text: s} }
func boolValue(b bool) Value     { return Value{Kind: Bool, text: strconv.FormatBool(b)} }
func listValue(items []Value) Value {
	return Value{Kind: List, parts: &parts{values: items}}
}
func objectValue() Value { return Value{Kind: Object, parts: &parts{index: map[string]int{}}} }
func numberValue(n float64) Value {
	return Value{Kind: Number, text: strconv.FormatFloat(n, 'f', -1, 64)}
}

func (p *parts) set(key string, v Value) {
	if at, ok := p.index[key]; ok {
		p.values[at] = v
		return
	}
	p.index[key] = len(p.keys)
	p.keys, p.values = append(p.keys, key), append(p.values, v)
}

func (v Value) doubted(doubt bool) Value {
	v.Guessed = v.Guessed || doubt
	return v
}

// Certain reports whether a run would give this very value.
func (v Value) Certain() bool { return v.Kind != Unknown && !v.Guessed }

// Complete reports whether a list or an object is known to have no other parts.
func (v Value) Complete() bool { return v.Certain() && (v.parts == nil || !v.parts.open) }

// Get returns the value at a path of keys. All within an unknown is unknown.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		switch v.Kind {
		case Unknown:
			return unknown
		case Object:
			if at, ok := v.parts.index[key]; ok {
				v = v.parts.values[at].doubted(v.Guessed)
			} else {
				v = Value{Guessed: !v.Complete()}
			}
		default:
			v = Value{Guessed: v.Guessed}
		}
	}
	return v
}

// At returns an item of a list.
func (v Value) At(i int) Value {
	switch {
	case v.Kind == Unknown:
		return unknown
	case v.Kind == List && i >= 0 && i < len(v.parts.values):
		return v.parts.values[i].doubted(v.Guessed)
	}
	return Value{Guessed: !v.Complete()}
}

// Items returns the items of a list. An unknown item stands for each run of
// items that cannot be read.
func (v Value) Items() []Value {
	if v.Kind != List {
		return nil
	}
	items := slices.Clone(v.parts.values)
	for i := range items {
		items[i] = items[i].doubted(v.Guessed)
	}
	return items
}

// Fields yields an object's keys and values in the order written.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind != Object {
			return
		}
		for i, key := range v.parts.keys {
			if !yield(key, v.parts.values[i].doubted(v.Guessed)) {
				return
			}
		}
	}
}

// Text returns a string, or a number as it would print.
func (v Value) Text() string {
	if v.Kind == String || v.Kind == Number {
		return v.text
	}
	return ""
}

// Strings returns the strings of a list, or a single one as a list of one.
func (v Value) Strings() (texts []string) {
	for _, item := range append(v.Items(), v) {
		if item.Kind == String {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// number returns the value if it is one.
func (v Value) number() (float64, bool) {
	n, err := strconv.ParseFloat(v.text, 64)
	return n, v.Kind == Number && err == nil
}

// True reports whether the value is the literal true.
func (v Value) True() bool { return v.Kind == Bool && v.text == "true" }

// False reports whether the value is the literal false.
func (v Value) False() bool { return v.Kind == Bool && v.text == "false" }

// CallTo returns the list of arguments, if v is the result of calling something
// imported from the package named.
func (v Value) CallTo(module string) (arguments Value, ok bool) {
	if v.Kind != Unknown || v.module != module || v.parts == nil {
		return Value{}, false
	}
	return listValue(v.parts.values).doubted(v.Guessed), true
}

// truthy takes an unknown for false, so that fallbacks are chosen.
func (v Value) truthy() bool {
	switch v.Kind {
	case Bool:
		return v.True()
	case Number:
		return v.text != "0"
	case String:
		return v.text != ""
	}
	return v.Kind >= List || v.function != nil
}

// printed returns what the value adds to a string.
func (v Value) printed() (string, bool) {
	return v.text, v.Kind == String || v.Kind == Number || v.Kind == Bool
}
