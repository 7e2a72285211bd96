// Package openapi reads Swagger 2 and OpenAPI 3 documents, and gives their
// operations as JSON of a bounded size and as Markdown. It opens no file and
// no connection.
package openapi

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A Spec is the public part of one document. It is never changed.
type Spec struct {
	Format, Title, Version string
	Operations             []*Operation

	head    *node            // what stands beside the operations and components
	targets map[string]*node // by reference
}

// An Operation is one method of a path or of a webhook.
type Operation struct {
	// Name is "GET /path", or "WEBHOOK POST name".
	Name, ID, Summary string
	Deprecated        bool

	section, route, method string
	own, shared            *node // shared is its path item, less the operations
}

var methods = text.WordSet("get put post delete options head patch trace query")

// IsMethod reports whether a word can open the name of an operation.
func IsMethod(word string) bool {
	return methods[strings.ToLower(word)] || strings.EqualFold(word, "webhook")
}

func (s *Spec) addOperations(webhook bool, route string, item *node, hiddenTags map[string]bool) {
	shared := item.filtered(func(key string, _ *node) bool { return key == "parameters" || key == "servers" })
	for method, own := range item.all() {
		if !methods[method] || !own.isObject() || slices.ContainsFunc(own.get("tags").list(), func(tag *node) bool { return hiddenTags[tag.text] }) {
			continue
		}
		op := &Operation{
			Name: strings.ToUpper(method) + " " + route, ID: own.get("operationId").string(), Deprecated: own.get("deprecated").isTrue(),
			Summary: text.OneLine(cmp.Or(own.get("summary").string(), item.get("summary").string(), own.get("description").string())),
			section: "paths", route: route, method: method, own: own, shared: shared,
		}
		if webhook {
			op.Name, op.section = "WEBHOOK "+op.Name, "webhooks"
		}
		s.Operations = append(s.Operations, op)
	}
}

// Find returns an operation by its operationId, "METHOD /path" or "webhook name", or nil.
func (s *Spec) Find(name string) *Operation {
	name = text.OneLine(name)
	method, route, _ := strings.Cut(name, " ")
	for _, matches := range []func(*Operation) bool{
		func(op *Operation) bool {
			return op.ID == name || op.route == route && (strings.EqualFold(op.method, method) || op.section == "webhooks" && strings.EqualFold(method, "webhook"))
		},
		func(op *Operation) bool { return strings.EqualFold(op.ID, name) || strings.EqualFold(op.Name, name) },
	} {
		if i := slices.IndexFunc(s.Operations, matches); i >= 0 && name != "" {
			return s.Operations[i]
		}
	}
	return nil
}

// Schema returns the reference to a named schema, or "" if there is none.
func (s *Spec) Schema(name string) string {
	return s.component(name, "#/components/schemas/", "#/definitions/")
}

func (s *Spec) component(name string, holders ...string) string {
	for _, holder := range holders {
		if ref := holder + escapeToken(name); s.targets[ref] != nil {
			return ref
		}
	}
	return ""
}

// Ref is the reference to an operation.
func (op *Operation) Ref() string {
	return "#/" + op.section + "/" + escapeToken(op.route) + "/" + op.method
}

// resolve follows references until it reaches a value.
func (s *Spec) resolve(n *node) *node {
	for i := 0; i < maxChain && s.targets[n.ref()] != nil; i++ {
		n = s.targets[n.ref()]
	}
	return n
}

// whole returns an operation with all that it inherits from its path and its document.
func (s *Spec) whole(op *Operation) *node {
	out := op.own.filtered(func(key string, _ *node) bool { return key != "parameters" })
	parameters, seen := newContainer(array), map[[3]string]bool{}
	for _, parameter := range slices.Concat(op.own.get("parameters").list(), op.shared.get("parameters").list()) {
		p := s.resolve(parameter)
		if key := [3]string{p.get("in").string(), p.get("name").string(), p.ref()}; !seen[key] {
			seen[key] = true
			parameters.add("", parameter)
		}
	}
	if len(parameters.items) > 0 {
		out.add("parameters", parameters)
	}
	for _, key := range []string{"servers", "host", "basePath", "schemes", "consumes", "produces", "security"} {
		if out.get(key) == nil && (op.section == "paths" || key == "security") {
			out.add(key, cmp.Or(op.shared.get(key), s.head.get(key)))
		}
	}
	schemes, named := newObject(), map[string]bool{}
	for _, requirement := range out.get("security").list() {
		for name := range requirement.all() {
			if ref := s.component(name, "#/components/securitySchemes/", "#/securityDefinitions/"); ref != "" && !named[name] {
				named[name] = true
				schemes.add(name, newRef(ref))
			}
		}
	}
	if len(schemes.items) > 0 {
		out.add("securitySchemes", schemes)
	}
	return out
}

// Document returns a JSON document of its own with some operations, some
// schemas by reference, and only the components that those lead to.
func (s *Spec) Document(operations []*Operation, schemas []string) string {
	reached, visited := map[string]bool{}, map[*node]bool{}
	var pending []*node
	reach := func(ref string) {
		if target := s.targets[ref]; target != nil && !reached[ref] {
			reached[ref], pending = true, append(pending, target)
		}
	}
	for _, ref := range schemas {
		reach(ref)
	}
	root := &folder{}
	for _, op := range operations {
		item := root.at(op.section).at(op.route)
		for key, value := range op.shared.all() {
			item.at(key).value = value
		}
		item.at(op.method).value, pending = op.own, append(pending, s.whole(op))
	}
	for pending = append(pending, s.head); len(pending) > 0; {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if len(n.items) == 0 || visited[n] {
			continue
		}
		visited[n] = true
		reach(n.ref())
		for _, ref := range n.get("discriminator", "mapping").list() {
			reach(ref.text)
		}
		pending = append(pending, n.items...)
	}
	for _, ref := range slices.Sorted(maps.Keys(reached)) {
		at := root
		for _, token := range tokens(ref) {
			at = at.at(token)
		}
		at.value = s.targets[ref]
	}
	return root.into(s.head.filtered(func(string, *node) bool { return true })).json()
}

// Open reads what Document wrote.
func Open(document string) (*Spec, error) {
	s, _, err := Load("", document, func(string) (string, error) { return "", fs.ErrNotExist })
	return s, err
}

// A folder is an object that is still being filled.
type folder struct {
	value *node
	keys  []string
	inner map[string]*folder
}

func (f *folder) at(key string) *folder {
	if f.inner == nil {
		f.inner = map[string]*folder{}
	}
	if f.inner[key] == nil {
		f.keys, f.inner[key] = append(f.keys, key), &folder{}
	}
	return f.inner[key]
}

func (f *folder) into(out *node) *node {
	for _, key := range f.keys {
		if inner := f.inner[key]; inner.value != nil {
			out.add(key, inner.value)
		} else {
			out.add(key, inner.into(newObject()))
		}
	}
	return out
}
