package snapshot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/openapi"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

const (
	// APISpec is the public part of an OpenAPI document, as JSON. Its Group is its id.
	APISpec AttachmentKind = "openapi"
	// apiUses says where the site shows the document of the same Group, as a JSON list of apiUse.
	apiUses AttachmentKind = "openapi-uses"
)

// An apiUse is a page or a setting that names a document. It is stored format.
type apiUse struct {
	// Ref is to an operation or a schema; without it the use is of the whole.
	Ref      string `json:"ref,omitempty"`
	Page     string `json:"page,omitempty"` // its address
	Version  string `json:"version,omitempty"`
	Locale   string `json:"locale,omitempty"`
	Unlisted bool   `json:"unlisted,omitempty"`

	closed, schema bool // closed: behind a login, or a draft
}

// An apiGathering finds a site's OpenAPI documents, and what the site does with them.
type apiGathering struct {
	*gathering
	files map[string]*specFile
	specs []*specFile // the sound ones, by name
	uses  map[*specFile][]apiUse
}

func gatherSpecs(g *gathering) {
	s := g.table.site
	a := &apiGathering{gathering: g, files: map[string]*specFile{}, uses: map[*specFile][]apiUse{}}
	names, _ := g.tree.Files(s.Root, func(name string) bool { return openapi.IsFileName(name) && !s.Excludes(name) && !s.Ignores(name) }) // the pages' walk reports a failure
	found := make([]*specFile, len(names))
	parallel.Each(len(names), func(i int) { found[i] = g.specFile(names[i]) })
	for _, f := range found {
		a.adopt(f)
	}
	for i, name := range s.Config.OpenAPI {
		if f := a.file(name); f.spec != nil {
			a.uses[f] = append(a.uses[f], apiUse{})
		} else if !f.resembles {
			g.misconfigured(text.KindOpenAPI, fmt.Sprintf("openapi[%d]", i), "the OpenAPI document %s is not served: %v", name, f.err)
		}
	}
	entries, needsLogin := s.APIEntries()
	for _, entry := range entries {
		entry.Locale = cmp.Or(entry.Locale, s.Locales[0].Name)
		a.use(entry, s.GeneratorPath, apiUse{})
	}
	for _, c := range g.contents {
		a.readPage(c)
	}
	for _, f := range a.specs {
		a.publish(f, needsLogin)
	}
}

func (a *apiGathering) file(name string) *specFile {
	if a.files[name] == nil {
		a.adopt(a.specFile(name))
	}
	return a.files[name]
}

func (a *apiGathering) adopt(f *specFile) {
	if a.files[f.name] = f; len(f.inputs) > 0 && !slices.Contains(a.usedSpecs[f.name], f) {
		a.usedSpecs[f.name] = append(a.usedSpecs[f.name], f)
	}
	if !f.resembles {
		return
	}
	for _, in := range f.inputs {
		if !in.withheld {
			a.inputs = append(a.inputs, in.Input)
		}
	}
	if f.spec == nil {
		a.report(f.name, false, "the OpenAPI document is not served: %v", f.err)
		return
	}
	const maxFaults = 20
	for _, fault := range f.faults[:min(len(f.faults), maxFaults)] {
		a.report(f.name, true, "%s", fault)
	}
	at, _ := slices.BinarySearchFunc(a.specs, f, func(x, y *specFile) int { return strings.Compare(x.name, y.name) })
	a.specs = slices.Insert(a.specs, at, f)
}

func (a *apiGathering) report(file string, minor bool, format string, values ...any) {
	a.problems = append(a.problems, text.Problem{Path: file, Kind: text.KindOpenAPI, Minor: minor, Message: fmt.Sprintf(format, values...)})
}

func (a *apiGathering) readPage(c *content) {
	name, meta := c.file.Path, c.file.Meta
	var use apiUse
	entry, ok := site.ParseAPIEntry(meta.Get("openapi").String())
	if words := strings.Fields(meta.Get("openapi-schema").String()); !ok && len(words) > 0 {
		entry, use.schema = site.APIEntry{File: strings.Join(words[:len(words)-1], " "), Operation: words[len(words)-1]}, true
	} else if !ok {
		return
	}
	if page := a.table.byPath(name); page != nil {
		entry.Scope, entry.State, use.Page = page.placement.Scope, page.placement.State, page.Address
	} else if entry.State = site.Excluded; !a.table.excluded[name] {
		return
	}
	if reference := a.use(entry, name, use); reference != "" {
		if a.table.references == nil {
			a.table.references = map[string]string{}
		}
		a.table.references[name] = reference
	}
}

// use notes what an entry in the file from names and, for a page, returns its Markdown.
func (a *apiGathering) use(entry site.APIEntry, from string, use apiUse) (reference string) {
	use.Version, use.Locale, use.Unlisted, use.closed = entry.Version, entry.Locale, entry.State == site.Unlisted, entry.State == site.Excluded
	candidates, err := a.named(entry.File, from)
	for _, f := range candidates {
		var op *openapi.Operation
		if use.schema {
			use.Ref = f.spec.Schema(entry.Operation)
		} else if op = f.spec.Find(entry.Operation); op != nil {
			use.Ref = op.Ref()
		} else {
			use.Ref = ""
		}
		if use.Ref == "" && entry.Operation != "" {
			if use.closed && entry.File != "" { // it still says whom the document is for
				a.uses[f] = append(a.uses[f], apiUse{Ref: entry.Operation, closed: true})
			}
			continue
		}
		if a.uses[f] = append(a.uses[f], use); use.Page != "" {
			return f.describe(op, use.Ref)
		} else if !use.closed { // what is closed is so in each document that it may mean
			return ""
		}
	}
	switch {
	case use.closed:
	case err != nil:
		a.report(from, errors.Is(err, errRemoteSpec) || isWithheld(err) || IsBuilt(a.tree, a.table.site.APIPaths(entry.File, from)[0]),
			"the OpenAPI document %s is not served: %v", entry.File, err)
	default:
		a.report(from, true, "%q is not in %s, or is hidden there; correct the name", entry.Operation, cmp.Or(entry.File, "any OpenAPI document of the site"))
	}
	return ""
}

var errRemoteSpec = errors.New("nothing remote is fetched; keep a copy in the project and name that")

// named returns the documents that a name may mean: all, if it is empty.
func (a *apiGathering) named(written, from string) (_ []*specFile, err error) {
	if written == "" {
		return a.specs, nil
	} else if strings.Contains(written, "://") {
		return nil, errRemoteSpec
	}
	for _, name := range a.table.site.APIPaths(written, from) {
		f := a.file(name)
		if f.spec != nil {
			return []*specFile{f}, nil
		}
		err = cmp.Or(err, f.err)
	}
	// A bare name, with or without its extension, finds a document in any folder.
	for _, f := range a.specs {
		if base := path.Base(f.name); base == written || strings.TrimSuffix(base, path.Ext(base)) == written {
			return []*specFile{f}, nil
		}
	}
	return nil, err
}

// publish attaches what the public may see of a document. Once a part of it
// needs a login, that is only what the site shows without one.
func (a *apiGathering) publish(f *specFile, needsLogin bool) {
	s := a.table.site
	open, closed, schemas := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, use := range a.uses[f] {
		if use.closed {
			closed[use.Ref] = true
		} else if open[use.Ref] = true; use.schema {
			schemas[use.Ref] = true
		}
	}
	whole := open[""] && !closed[""] || !needsLogin && len(closed) == 0 && s.Serves(f.name)
	operations := slices.DeleteFunc(slices.Clone(f.spec.Operations), func(op *openapi.Operation) bool {
		return !open[op.Ref()] && (!whole || closed[op.Ref()])
	})
	if len(operations) == 0 && len(schemas) == 0 {
		return
	}
	document := f.published(operations, slices.Sorted(maps.Keys(schemas)))
	document.Group = strings.TrimPrefix(source.RelativeTo(s.Root, f.name), "./")
	a.attach(document)
	uses, _ := json.Marshal(slices.DeleteFunc(a.uses[f], func(use apiUse) bool { return use.closed })) // strings and booleans
	a.attach(Attachment{Kind: apiUses, Group: document.Group, Path: f.name, Data: string(uses)})
}

// An API is an OpenAPI document as one edition has it.
type API struct {
	*Attachment
	// Pages are those that show an operation, by its reference.
	Pages map[string]*Page

	listed map[string]bool // by reference, "" for the whole; false if only unlisted pages show it
	hides  bool            // some use is unlisted
}

// Lists reports whether an operation is listed and searched, and not just given to who names it.
func (a API) Lists(ref string) bool {
	if listed, named := a.listed[ref]; named {
		return listed
	} else if listed, named = a.listed[""]; named {
		return listed
	}
	return !a.hides || slices.Contains(slices.Collect(maps.Values(a.listed)), true)
}

// APIs returns the documents that the edition shows, and those that nothing in the site names.
func (e *Edition) APIs() (apis []API) {
	stored := e.Attachments(apiUses)
	for i, document := range e.Attachments(APISpec) {
		var uses []apiUse
		if i >= len(stored) || json.Unmarshal([]byte(stored[i].Data), &uses) != nil {
			continue // a damaged snapshot file
		}
		api := API{Attachment: document, Pages: map[string]*Page{}, listed: map[string]bool{}}
		for _, use := range uses {
			if use.Locale != "" && use.Locale != e.scope.Locale || use.Version != "" && use.Version != e.scope.Version {
				continue
			}
			api.listed[use.Ref], api.hides = api.listed[use.Ref] || !use.Unlisted, api.hides || use.Unlisted
			if page := e.addresses.byAddress(use.Page); page != nil && (api.Pages[use.Ref] == nil || !use.Unlisted) {
				api.Pages[use.Ref] = page
			}
		}
		if len(uses) == 0 || len(api.listed) > 0 {
			apis = append(apis, api)
		}
	}
	return apis
}
