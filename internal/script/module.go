package script

import (
	"errors"
	"path"
	"slices"
	"strings"
)

const (
	maxFiles = 100
	maxDepth = 200
	// maxWork counts nodes visited, values copied and, by 16, bytes joined.
	maxWork = 2_000_000
)

// Extensions are those of the files that can be read, less JSON.
var Extensions = []string{".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".tsx", ".jsx"}

// A File is what a configuration file exports.
type File struct {
	// Default is the default export or module.exports. A function is replaced
	// by what it returns, and a package's wrapper by the object that it wraps.
	Default Value
	// Exports is an object of all its exports by name.
	Exports Value
}

// Read reads a JavaScript, TypeScript or JSON file and those that it imports
// by relative paths, all through open. Paths are relative to the project, and
// one that the code makes absolute starts with a slash at the project's root.
// dir is the folder that a build would run in. Each of methods that the default
// export has is replaced by what it returns.
func Read(name, dir string, open func(name string) (string, error), methods ...string) (File, error) {
	content, err := open(name)
	if err != nil {
		return File{}, err
	}
	r := &reader{open: open, dir: dir, modules: map[string]*module{}}
	m, err := r.load(name, content)
	if err != nil {
		return File{}, err
	}
	v := r.unwrap(m.defaultExport())
	for _, name := range methods {
		if method := v.Get(name); method.function != nil {
			v.parts.set(name, r.unwrap(method))
		}
	}
	file := File{Default: r.freeze(v, map[*parts]bool{}), Exports: r.freeze(m.exports(), map[*parts]bool{})}
	if r.work > maxWork {
		return File{}, errors.New("it takes too many steps to read")
	}
	return file, nil
}

type reader struct {
	open        func(name string) (string, error)
	dir         string
	modules     map[string]*module
	work, depth int
}

type module struct {
	path string
	// object is CommonJS's "module"; its exports hold those of ES modules too.
	object Value
}

func (m *module) exports() Value { return m.object.Get("exports") }

func (m *module) export(name string, v Value) {
	if exports := m.exports(); exports.Kind == Object {
		exports.parts.set(name, v)
	}
}

func (m *module) defaultExport() Value { return defaultOf(m.exports()) }

func defaultOf(exports Value) Value {
	if v := exports.Get("default"); exports.Kind == Object && v.Kind != Missing {
		return v
	}
	return exports
}

// enter counts a step and a level, and reports whether there is room for them.
func (r *reader) enter() bool {
	r.depth++
	return r.spend(1) && r.depth <= maxDepth
}

func (r *reader) leave() { r.depth-- }

func (r *reader) spend(steps int) bool {
	r.work += steps
	return r.work <= maxWork
}

func (r *reader) load(name, content string) (*module, error) {
	m := &module{path: name, object: objectValue()}
	m.object.parts.set("exports", unknown)
	r.modules[name] = m
	tree, err := parseFile(name, content)
	if err != nil {
		return nil, err
	}
	m.object.parts.set("exports", objectValue())
	top := &scope{reader: r, module: m, frame: &frame{}, names: map[string]Value{
		"module": m.object, "exports": m.exports(), "undefined": {},
		"__dirname": stringValue(path.Join("/", path.Dir(name))), "__filename": stringValue("/" + name),
	}}
	top.run(tree.List)
	return m, nil
}

// require returns the exports of the module that a file names.
func (r *reader) require(from, specifier string) Value {
	if !strings.HasPrefix(specifier, ".") {
		return Value{Kind: Unknown, module: strings.TrimPrefix(specifier, "node:")}
	}
	for _, name := range candidates(path.Join(path.Dir(from), specifier)) {
		if m, ok := r.modules[name]; ok {
			return m.exports()
		}
		if len(r.modules) >= maxFiles || !r.spend(100) {
			break
		}
		if content, err := r.open(name); err == nil {
			if m, err := r.load(name, content); err == nil {
				return m.exports()
			}
			break
		}
	}
	return unknown
}

// candidates lists the files that an import may mean. TypeScript lets "x.js" mean "x.ts".
func candidates(name string) (names []string) {
	extension := path.Ext(name)
	if extension == ".json" {
		return []string{name}
	}
	if slices.Contains(Extensions, extension) {
		return []string{name, strings.TrimSuffix(name, extension) + strings.Replace(extension, "j", "t", 1)}
	}
	for _, stem := range []string{name, name + "/index"} {
		for _, extension := range Extensions {
			names = append(names, stem+extension)
		}
	}
	return append(names, name+".json")
}

// unwrap looks through functions and calls to packages for the configuration.
func (r *reader) unwrap(v Value) Value {
	defer r.leave()
	switch {
	case !r.enter():
		return unknown
	case v.function != nil:
		return r.unwrap(v.function.call(v.function.scope, []Value{unknown}).doubted(v.Guessed))
	case v.Kind == Unknown && v.parts != nil:
		for _, argument := range v.parts.values {
			if inner := r.unwrap(argument); inner.Kind == Object {
				return inner.doubted(v.Guessed)
			}
		}
	}
	return v
}

// freeze copies v as a tree, so that no cycle or shared branch can make a walk endless.
func (r *reader) freeze(v Value, above map[*parts]bool) Value {
	defer r.leave()
	if !r.enter() || above[v.parts] || !r.spend(len(v.text)/16) {
		return unknown
	}
	v.function = nil
	if v.parts == nil {
		return v
	}
	above[v.parts] = true
	defer delete(above, v.parts)
	copied := *v.parts
	copied.values = make([]Value, len(v.parts.values))
	for i, part := range v.parts.values {
		copied.values[i] = r.freeze(part, above)
	}
	v.parts = &copied
	return v
}
