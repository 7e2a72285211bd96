package openapi

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// ErrNoSpec is for a JSON or YAML file of another kind.
var ErrNoSpec = errors.New(`it has no "openapi" or "swagger" version at its top level; name an OpenAPI document`)

// referenced holds the targets of references that are no components of the document itself.
const referenced = "x-referenced"

// slot matches a reference to a component. After Load, each one that has a target is such.
var slot = regexp.MustCompile(`^#/(?:components/[^/]+|definitions|parameters|responses|securityDefinitions|` + referenced + `)/[^/]+$`)

// Load reads a spec, less what it marks as hidden. It takes in what the spec
// refers to in other files, which read gives by their paths, and nothing else.
// The faults are references that lead nowhere.
func Load(name, data string, read func(name string) (string, error)) (_ *Spec, faults []string, _ error) {
	root, err := parse(data)
	if err != nil {
		return nil, nil, err
	}
	s := &Spec{targets: map[string]*node{}}
	if version := root.get("openapi").string(); strings.HasPrefix(version, "3.") {
		s.Format = "OpenAPI " + text.Shorten(version, 20)
	} else if root.get("swagger").string() == "2.0" {
		s.Format = "Swagger 2.0"
	} else {
		return nil, nil, ErrNoSpec
	}
	if hidden(root) || hidden(root.get("info")) {
		return s, nil, nil
	}
	l := &loader{
		spec: s, name: name, read: read, room: min(maxSize, 40*len(data)+1<<20),
		files: map[string]parsed{name: {root: root}}, links: map[place]link{}, members: map[*node]map[string]*node{}, taken: map[string]int{},
	}
	if l.load(root); l.room < 0 {
		return nil, nil, errTooLarge
	}
	slices.Sort(l.faults)
	return s, slices.Compact(l.faults), nil
}

// hidden reports whether an object is marked as not for the public.
func hidden(n *node) bool {
	mint := n.get("x-mint")
	meta := mint.get("metadata")
	return n.get("x-excluded").isTrue() || n.get("x-hidden").isTrue() || n.get("x-internal").isTrue() ||
		len(mint.get("groups").list()) > 0 || meta.get("hidden").isTrue() || meta.get("public").string() == "false" ||
		len(meta.get("groups").list()) > 0 && !meta.get("public").isTrue()
}

type loader struct {
	spec *Spec
	name string
	read func(string) (string, error)
	room int

	files   map[string]parsed
	links   map[place]link
	pending []link
	members map[*node]map[string]*node
	taken   map[string]int
	faults  []string
}

type parsed struct {
	root *node
	err  error
}

// A place is a file and a JSON pointer into it.
type place struct{ file, pointer string }

// A link is where a reference leads, and what it is called from now on.
type link struct {
	ref, file string
	target    *node
	hidden    bool
}

func (l *loader) load(root *node) {
	s := l.spec
	s.head = l.copy(root.filtered(func(key string, _ *node) bool {
		return slices.Contains([]string{"openapi", "swagger", "info", "servers", "host", "basePath", "schemes", "consumes", "produces", "security", "externalDocs"}, key)
	}), l.name)
	info := s.head.get("info")
	s.Title, s.Version = info.get("title").string(), info.get("version").string()
	hiddenTags := map[string]bool{}
	for _, tag := range root.get("tags").list() {
		hiddenTags[tag.get("name").string()] = hidden(tag)
	}
	for _, section := range []string{"paths", "webhooks", "x-webhooks"} {
		items, file := l.inline(root.get(section), l.name)
		for route, item := range items.all() {
			if item, file := l.inline(item, file); item.isObject() && !strings.HasPrefix(route, "x-") {
				s.addOperations(section != "paths", route, l.copy(item, file), hiddenTags)
			}
		}
	}
	// Pages and security requirements name these without a reference.
	for _, holder := range [][]string{{"components", "schemas"}, {"components", "securitySchemes"}, {"definitions"}, {"securityDefinitions"}} {
		for name := range root.get(holder...).all() {
			l.follow("#/"+strings.Join(holder, "/")+"/"+escapeToken(name), l.name, 0)
		}
	}
	for ; len(l.pending) > 0; l.pending = l.pending[1:] {
		next := l.pending[0]
		s.targets[next.ref] = l.copy(next.target, next.file)
	}
}

// inline returns what a reference stands for, with the file that has it.
func (l *loader) inline(n *node, file string) (*node, string) {
	for range maxChain {
		if hidden(n) {
			return nil, file
		} else if n.ref() == "" {
			break
		}
		to := l.follow(n.ref(), file, 0)
		if to.hidden {
			return nil, file
		}
		n, file = to.target, to.file
	}
	return n, file
}

// maxChain bounds references that lead straight to references.
const maxChain = 32

func (l *loader) follow(ref, from string, depth int) link {
	file, pointer, _ := strings.Cut(ref, "#")
	if strings.Contains(file, ":") || strings.HasPrefix(file, "//") {
		l.fault(ref, "nothing remote is fetched; keep a copy in the project and refer to that")
		return link{ref: ref}
	}
	at := place{from, pointer}
	if file != "" {
		at.file = path.Join(path.Dir(from), text.UnescapePath(file))
	}
	if known, ok := l.links[at]; ok {
		return known
	}
	to := link{ref: ref, file: at.file}
	if file == "" && from != l.name {
		to.ref = path.Base(from) + ref // or it might name a component of the spec itself
	}
	root, err := l.file(at.file)
	if err != nil {
		l.fault(ref, err.Error())
	} else if to.target, to.hidden = l.descend(root, pointer); to.target == nil {
		l.fault(ref, "there is no such part; correct it")
	} else if to.ref = l.slotOf(at); to.target.get("paths") != nil && pointer == "" {
		to.hidden = true // a whole spec, whose operations have rules of their own
	}
	l.links[at] = to
	if next := to.target.ref(); next != "" && !to.hidden {
		to.hidden = depth > maxChain || l.follow(next, at.file, depth+1).hidden
		l.links[at] = to
	}
	if to.target != nil && !to.hidden {
		l.pending = append(l.pending, to)
	}
	return to
}

func (l *loader) fault(ref, cause string) {
	l.faults = append(l.faults, fmt.Sprintf("the reference %q is not resolved: %s", text.Shorten(ref, 200), cause))
}

func (l *loader) file(name string) (*node, error) {
	file, known := l.files[name]
	if !known {
		var data string
		if data, file.err = l.read(name); file.err == nil {
			file.root, file.err = parse(data)
			l.room += 4 * len(data)
		}
		l.files[name] = file
	}
	return file.root, file.err
}

// descend follows a JSON pointer, and reports whether anything on the way is hidden.
func (l *loader) descend(n *node, pointer string) (_ *node, isHidden bool) {
	if pointer != "" && pointer[0] != '/' {
		return nil, false
	}
	for _, token := range tokens(pointer) {
		if n == nil {
			return nil, false
		}
		members := l.members[n]
		if members == nil {
			members = make(map[string]*node, len(n.items))
			for i, item := range n.items {
				members[n.token(i)] = item
			}
			if l.members[n] = members; hidden(n) {
				members[hiddenMember] = n
			}
		}
		n, isHidden = members[escapeToken(token)], isHidden || members[hiddenMember] != nil
	}
	return n, isHidden || hidden(n)
}

// hiddenMember is a key that no escaped token can be.
const hiddenMember = "/"

func tokens(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
		parts[i] = unescapeToken(text.UnescapePath(part))
	}
	return parts
}

// token names a member in a JSON pointer.
func (n *node) token(i int) string {
	if n.kind == object {
		return escapeToken(n.keys[i])
	}
	return strconv.Itoa(i)
}

func (l *loader) slotOf(at place) string {
	parts := tokens(at.pointer)
	if at.file == l.name && slot.MatchString("#"+at.pointer) {
		for i, part := range parts {
			parts[i] = escapeToken(part)
		}
		return "#/" + strings.Join(parts, "/")
	}
	name := strings.TrimSuffix(path.Base(at.file), path.Ext(at.file))
	if len(parts) > 0 {
		name = parts[len(parts)-1]
	}
	if l.taken[name]++; l.taken[name] > 1 {
		name += fmt.Sprintf("(%d)", l.taken[name])
	}
	return "#/" + referenced + "/" + escapeToken(name)
}

// copy returns a value less its hidden parts and the references to such, or nil if it is one.
func (l *loader) copy(n *node, file string) *node {
	if l.room -= len(n.text) + 4; l.room < 0 || hidden(n) {
		return nil
	} else if n.kind >= str {
		return n
	}
	out := newContainer(n.kind)
	for key, value := range n.all() {
		l.room -= len(key)
		switch {
		case key == "$ref" && value.kind == str:
			to := l.follow(value.text, file, 0)
			if to.hidden {
				return nil
			}
			out.add(key, newString(to.ref))
		case key == "mapping" && n.get("propertyName") != nil:
			out.add(key, l.copyMapping(value, file))
		default:
			out.add(key, l.copy(value, file))
		}
	}
	if properties := n.get("properties"); len(out.get("properties").list()) < len(properties.list()) {
		return withoutMentions(out, properties)
	}
	return out
}

// copyMapping copies a discriminator's mapping, whose values are references or the names of schemas.
func (l *loader) copyMapping(mapping *node, file string) *node {
	out := newObject()
	for key, value := range mapping.all() {
		ref := value.string()
		if !strings.ContainsAny(ref, "#/") && !IsFileName(ref) {
			ref = "#/components/schemas/" + ref
		}
		if to := l.follow(ref, file, 0); !to.hidden {
			out.add(key, newString(to.ref))
		}
	}
	return out
}

// withoutMentions takes the properties that a schema has lost out of its other members.
func withoutMentions(schema, before *node) *node {
	lost := map[string]bool{}
	for name := range before.all() {
		lost[name] = true
	}
	for name := range schema.get("properties").all() {
		delete(lost, name)
	}
	out := newObject()
	for key, value := range schema.all() {
		switch {
		case key == "required" && value.kind == array:
			value = value.filtered(func(_ string, name *node) bool { return !lost[name.text] })
		case key == "example", key == "examples", key == "default":
			continue
		}
		out.add(key, value)
	}
	return out
}
