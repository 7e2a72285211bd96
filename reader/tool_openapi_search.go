package reader

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// An operationCall is a call of get_openapi_spec that gives an operation.
type operationCall struct {
	Tool      string `json:"tool"`
	Spec      string `json:"spec"`
	Operation string `json:"operation"`
	Summary   string `json:"summary,omitempty"`
	Project   string `json:"project,omitempty"`
}

// An operationIndex finds the operations that have no page to be found by.
type operationIndex struct {
	*search.Index
	calls  []operationCall // by number in Index
	onPage map[*snapshot.Page]*operationCall
}

var operationsOf = derivation[*operationIndex]{func(v view, e *snapshot.Edition) *operationIndex {
	ix := &operationIndex{onPage: map[*snapshot.Page]*operationCall{}}
	var pages []search.Page
	for _, a := range apisOf.of(v, e) {
		for _, op := range a.listed {
			call := operationCall{Tool: getOpenAPISpecTool.Name, Spec: a.Group, Operation: op.Name}
			if page := a.Pages[op.Ref()]; page != nil {
				ix.onPage[page] = &call
				continue
			}
			call.Summary, call.Project = text.Shorten(op.Summary, 120), projectOf(v.snapshot, e)
			doc := markdown.Parse(markdown.Open("operation.md", []byte(a.spec.Keywords(op))), markdown.Dialect{Anchors: e.Site().Dialect.Anchors}, noSite{})
			ix.calls, pages = append(ix.calls, call), append(pages, search.Page{Content: search.Content{Doc: doc, Address: op.Name}})
		}
	}
	ix.Index = search.New(pages, search.LanguageOf(e.Locale.Name))
	return ix
}}

// noSite is the surroundings of a text that is only indexed.
type noSite struct{}

func (noSite) Resolve(target, _ string) string                  { return target }
func (noSite) DefaultTitle() string                             { return "" }
func (noSite) Include(markdown.Include) (string, []byte, error) { return "", nil, fs.ErrNotExist }
func (noSite) Variable(string) (string, bool)                   { return "", false }

func (v view) offersSpecs(e *snapshot.Edition) bool {
	return hasSpecs(e) && !v.snapshot.Tools.Off(getOpenAPISpecTool.Name)
}

// operationOn returns the call for the operation that a hit's page shows, or nil.
func (v view) operationOn(h hit) *operationCall {
	if !v.offersSpecs(h.edition) {
		return nil
	}
	return operationsOf.of(v, h.edition).onPage[h.page()]
}

// addOperations adds the best operations without a page to the first reply of a search of whole editions.
func (v view) addOperations(reply *searchReply[*pageHit], args searchDocsArgs) {
	if args.Cursor != "" || args.Prefix != "" {
		return
	}
	var hits []hit
	limit := (args.Limit + 1) / 2
	for _, e := range v.firstEditions() {
		if v.offersSpecs(e) && len(operationsOf.of(v, e).calls) > 0 {
			for _, h := range operationsOf.of(v, e).Search(search.Request{Query: args.Query, Limit: limit}).Hits {
				hits = append(hits, hit{h, e})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.Score, a.Score) })
	for _, h := range hits[:min(len(hits), limit)] {
		reply.Operations, reply.Hint = append(reply.Operations, operationsOf.of(v, h.edition).calls[h.Page]), ""
		reply.cite(v, h.edition)
	}
}
