package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// decode fills args from a call's arguments. Clients send numbers, booleans and lists
// as strings, and absent values as null or "", so all of these are taken.
func (ps parameters) decode(raw json.RawMessage, args reflect.Value) *Failure {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return Invalid("Send an object with "+ps.names()+".", "The arguments are not a JSON object.")
	}
	if failure := ps.refuseUnknown(given); failure != nil {
		return failure
	}
	for _, p := range ps {
		field := args.FieldByIndex(p.field)
		value := scalar(given[p.name])
		var failure *Failure
		absent := strings.TrimSpace(value) == ""
		if p.verbatim {
			absent = len(given[p.name]) == 0 || string(given[p.name]) == "null"
		}
		switch {
		case absent && p.kind == reflect.Int:
			field.SetInt(int64(p.fallback))
		case absent:
		case p.kind == reflect.Int:
			failure = p.setNumber(field, value)
		case p.kind == reflect.Bool:
			failure = p.setBool(field, value)
		case p.items != nil:
			failure = p.setObjects(field, value)
		case p.kind == reflect.Slice:
			failure = p.setList(field, value)
		case given[p.name][0] == '{' || given[p.name][0] == '[':
			failure = Invalid("Send one string.", "Argument %q is not a string.", p.name)
		case len(p.enum) > 0:
			failure = p.setChoice(field, value)
		case p.max > 0 && text.Length(value) > p.max:
			failure = Invalid("Send a shorter one.", "Argument %q has %d characters; the limit is %d.", p.name, text.Length(value), p.max)
		default:
			field.SetString(value)
		}
		if failure == nil && p.required && (absent || p.kind == reflect.Slice && field.Len() == 0) {
			failure = Invalid(fmt.Sprintf("Send it. %s", p.help), "Argument %q is required and must not be empty.", p.name)
		}
		if failure != nil {
			return failure
		}
	}
	return nil
}

// scalar returns a JSON string's content, "" for null, and anything else as written.
func scalar(raw json.RawMessage) string {
	var s string
	if len(raw) == 0 || json.Unmarshal(raw, &s) == nil {
		return s
	}
	return string(raw)
}

func (p parameter) setNumber(field reflect.Value, value string) *Failure {
	n, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || n != math.Trunc(n) || n < float64(p.min) {
		return Invalid("Correct it or leave it out.", "Argument %q must be a whole number of at least %d, not %q.", p.name, p.min, text.Shorten(value, 40))
	}
	if p.max > 0 {
		n = min(n, float64(p.max))
	}
	field.SetInt(int64(min(n, math.MaxInt32)))
	return nil
}

func (p parameter) setChoice(field reflect.Value, value string) *Failure {
	choice := strings.ToLower(strings.TrimSpace(value))
	if !slices.Contains(p.enum, choice) {
		failure := Invalid("Use one of the candidates.", "Argument %q cannot be %q.", p.name, text.Shorten(value, 40))
		failure.Candidates = p.enum
		return failure
	}
	field.SetString(choice)
	return nil
}

func (p parameter) setList(field reflect.Value, value string) *Failure {
	items := []string{value}
	if first := strings.TrimSpace(value)[0]; (first == '[' || first == '{') && json.Unmarshal([]byte(value), &items) != nil {
		return Invalid(`Send a list such as ["a", "b"].`, "Argument %q is not a list of strings.", p.name)
	}
	if failure := p.checkCount(len(items)); failure != nil {
		return failure
	}
	if len(items) > 0 {
		field.Set(reflect.ValueOf(items))
	}
	return nil
}

func (p parameter) checkCount(items int) *Failure {
	if p.max > 0 && items > p.max {
		return Invalid("Split them over several calls.", "Argument %q has %d items; the limit is %d.", p.name, items, p.max)
	}
	return nil
}

func (p parameter) setObjects(field reflect.Value, value string) *Failure {
	items := []json.RawMessage{json.RawMessage(value)}
	if strings.TrimSpace(value)[0] != '{' && json.Unmarshal([]byte(value), &items) != nil {
		return Invalid("Send a list of objects with "+p.items.names()+".", "Argument %q is not a list.", p.name)
	}
	if failure := p.checkCount(len(items)); failure != nil {
		return failure
	}
	field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
	for i, item := range items {
		if failure := p.items.decode(item, field.Index(i)); failure != nil {
			failure.Message = fmt.Sprintf("In %s[%d]: %s", p.name, i, failure.Message)
			return failure
		}
	}
	return nil
}

func (p parameter) setBool(field reflect.Value, value string) *Failure {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "true":
		field.SetBool(true)
	case "false":
	default:
		return Invalid("Correct it or leave it out.", "Argument %q must be true or false, not %q.", p.name, text.Shorten(value, 40))
	}
	return nil
}

func (ps parameters) refuseUnknown(given map[string]json.RawMessage) *Failure {
	known := 0
	for _, p := range ps {
		if _, ok := given[p.name]; ok {
			known++
		}
	}
	if known == len(given) {
		return nil
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(name string) bool { return slices.Contains(ps.list(), name) })
	next := "This tool takes " + ps.names() + "."
	if near := text.Nearest(unknown[0], slices.Values(ps.list()), 1); len(near) > 0 {
		next = fmt.Sprintf("Did you mean %q? %s", near[0], next)
	}
	return Invalid(next, "Unknown argument %s.", text.Shorten(strings.Trim(fmt.Sprintf("%q", unknown), "[]"), 200))
}

func (ps parameters) list() []string {
	names := make([]string, len(ps))
	for i, p := range ps {
		names[i] = p.name
	}
	return names
}

func (ps parameters) names() string {
	if len(ps) == 0 {
		return "no arguments"
	}
	return strings.Join(ps.list(), ", ")
}
