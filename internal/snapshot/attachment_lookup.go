package snapshot

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/lookup"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/text"
)

// The files that list API names and error codes. Each value is also the key in
// docent.yaml, the key of the file's list and the name of doctor's check.
const (
	SymbolsFile     AttachmentKind = "symbols"
	DiagnosticsFile AttachmentKind = "diagnostics"
)

func gatherLookupFiles(g *gathering) {
	c := g.table.site.Config
	g.lookupFile(SymbolsFile, c.Symbols.File)
	g.lookupFile(DiagnosticsFile, c.Diagnostics.File)
}

func (g *gathering) lookupFile(kind AttachmentKind, name string) {
	if name == "" {
		return
	}
	data, err := g.read(name)
	if err != nil {
		g.misconfigured(string(kind), string(kind)+".file", "%s is not served: %v; name a JSON or YAML file that may be published", name, err)
		return
	}
	g.attach(Attachment{Kind: kind, Path: name, Data: data})
}

// lookupFile returns the edition's file of that kind, or nil. A tree with
// several versions has one file, which describes the default version.
func (e *Edition) lookupFile(kind AttachmentKind) *Attachment {
	files := e.Attachments(kind)
	if len(files) == 0 {
		return nil
	}
	if i := slices.IndexFunc(e.Project.Editions, func(other *Edition) bool { return other.addresses == e.addresses }); i >= 0 && e.Project.Editions[i].Version != e.Version {
		return nil
	}
	return files[0]
}

// lacking is what a snapshot file says that an edition does not define. Only a scan of all its pages could tell that.
type lacking struct{ symbols, diagnostics bool }

// HasSymbols reports whether the edition defines an API name.
func (e *Edition) HasSymbols() bool {
	return e.lookupFile(SymbolsFile) != nil || !e.lacks.symbols && e.anyPage(lookup.HasSymbols)
}

// HasDiagnostics reports whether the edition explains an error code, or says how its codes look.
func (e *Edition) HasDiagnostics() bool {
	return e.lookupFile(DiagnosticsFile) != nil || e.Site().Config.Diagnostics.Pattern != "" || !e.lacks.diagnostics && e.anyPage(lookup.HasDiagnostics)
}

func (e *Edition) anyPage(has func(lookup.Page) bool) bool {
	var found atomic.Bool
	parallel.Each(len(e.Pages), func(i int) {
		if !found.Load() && has(lookup.Page{Document: e.Pages[i].Document, Path: e.Pages[i].Path}) {
			found.Store(true)
		}
	})
	return found.Load()
}

// Entries reads the lookupFile, and finds the sections that it names among Pages.
func (e *Edition) Entries(kind AttachmentKind) ([]lookup.Entry, []text.Problem) {
	file := e.lookupFile(kind)
	if file == nil {
		return nil, nil
	}
	entries, problems := lookup.ParseFile(file.Path, file.Data, string(kind))
	for i, entry := range entries {
		for _, id := range entry.Sections {
			if place, fault := e.placeOf(id); fault == "" {
				entries[i].Places = append(entries[i].Places, place)
			} else {
				problems = append(problems, text.Problem{Path: file.Path, Line: entry.Line, Message: fmt.Sprintf("%q points to %q, %s", entry.Name, id, fault)})
			}
		}
	}
	return entries, problems
}

func (e *Edition) placeOf(id string) (place lookup.Place, fault string) {
	matches := Find([]*Edition{e}, id)
	if len(matches) == 0 || matches[0].Page == nil || e.Number(matches[0].Page) < 0 {
		return place, "which is no listed page; give a page's address or source path"
	}
	page, anchor, found := matches[0].Page, matches[0].Anchor, true
	if place.Page = e.Number(page); anchor != "" {
		place.Section, found = page.FindSection(anchor)
	}
	if !found {
		return place, "but the page has no such section; correct the anchor"
	}
	return place, ""
}
