package snapshot

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/openapi"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A specFile is what was made of a JSON or YAML file. Builds share it while its inputs stay the same.
type specFile struct {
	name   string
	inputs []include // its own first
	spec   *openapi.Spec
	err    error // why there is no spec
	// resembles is set if it is meant as a spec, whether or not it is sound.
	resembles bool
	faults    []string

	mu       sync.Mutex
	markdown map[string]string // by reference
	// The last document that was published, and the references that it was made of.
	document  Attachment
	selection string
}

// specFiles are by path, with one entry for each version that differs.
type specFiles map[string][]*specFile

var errNotData = errors.New("it is no JSON or YAML file; refer to one")

func (g *gathering) withholdsSpec(in source.Input) bool {
	return slices.ContainsFunc([]string{in.Path, in.Target()}, func(name string) bool {
		return name != "" && (g.table.withholds(name) || g.table.site.Ignores(name))
	})
}

// specFile may be called for several files at once.
func (g *gathering) specFile(name string) *specFile {
	for _, known := range slices.Concat(g.usedSpecs[name], g.knownSpecs[name]) {
		if !slices.ContainsFunc(known.inputs, func(in include) bool { return in.withheld != g.withholdsSpec(in.Input) || !g.tree.Unchanged(in.Input) }) {
			return known
		}
	}
	f := &specFile{name: name, markdown: map[string]string{}}
	read := func(name string) (string, error) {
		if !openapi.IsFileName(name) {
			return "", errNotData
		}
		data, input, err := g.tree.Read(name)
		withheld := g.withholdsSpec(input)
		switch f.inputs = append(f.inputs, include{input, withheld}); {
		case withheld:
			return "", errWithheld
		case err == nil && !openapi.IsFileName(input.Target()):
			return "", errNotData
		}
		return text.Decode(data), err
	}
	data, err := read(name)
	if f.err, f.resembles = err, openapi.Resembles(data); err == nil && !f.resembles {
		f.err = openapi.ErrNoSpec
	} else if err == nil {
		f.spec, f.faults, f.err = openapi.Load(name, data, read)
		f.resembles = !errors.Is(f.err, openapi.ErrNoSpec)
	}
	return f
}

// describe returns the Markdown of an operation or, for nil, of the schema at ref.
func (f *specFile) describe(op *openapi.Operation, ref string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, known := f.markdown[ref]; !known && op != nil {
		f.markdown[ref] = f.spec.Markdown(op)
	} else if !known {
		f.markdown[ref] = f.spec.SchemaMarkdown(ref)
	}
	return f.markdown[ref]
}

// published returns the document that has just some operations and schemas.
func (f *specFile) published(operations []*openapi.Operation, schemas []string) Attachment {
	refs := slices.Clone(schemas)
	for _, op := range operations {
		refs = append(refs, op.Name)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if selection := strings.Join(refs, "\x00"); selection != f.selection {
		f.selection, f.document = selection, Attachment{Kind: APISpec, Path: f.name, Data: f.spec.Document(operations, schemas)}
	}
	return f.document
}
