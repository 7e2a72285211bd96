package reader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/lookup"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var getSymbolTool = mcpserver.Tool{
	Name: "get_symbol", Title: "Look up an API name",
	Description: "Get the signature, summary and section ids of a function, option, flag or variable, by its bare or qualified name.",
}

type getSymbolArgs struct {
	Name   string `json:"name" required:"true" max:"400"`
	Cursor string `json:"cursor"`
	pins
}

type getSymbolReply struct {
	Symbols    []symbolItem `json:"symbols"`
	Total      int          `json:"total"`
	NextCursor *string      `json:"nextCursor"`
	stamped
}

type symbolItem struct {
	Name      string `json:"name"`
	Signature string `json:"signature"`
	Type      string `json:"type,omitempty"`
	Summary   string `json:"summary"`
	definedAt
}

// definedAt has the sections that explain something, and the title and URL of the first.
type definedAt struct {
	SectionIDs []string `json:"sectionIds"`
	Title      string   `json:"title,omitempty"`
	URL        string   `json:"url,omitempty"`
	Project    string   `json:"project,omitempty"`
}

func (v view) definedAt(e *snapshot.Edition, places []lookup.Place) definedAt {
	at := definedAt{SectionIDs: []string{}, Project: projectOf(v.snapshot, e)}
	for i, place := range places {
		page := e.Pages[place.Page]
		if at.SectionIDs = append(at.SectionIDs, page.SectionID(place.Section)); i > 0 {
			continue
		}
		if at.Title, at.URL = text.Shorten(page.Title, 200), page.URL; place.Section > 0 {
			at.URL += "#" + page.Sections[place.Section].Anchor
		}
	}
	return at
}

// writeFields writes each name with the value that follows it, unless that is empty.
func writeFields(out *strings.Builder, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			fmt.Fprintf(out, "%s: %s\n", pair[0], strings.ReplaceAll(pair[1], "\n", "\n  "))
		}
	}
}

func (at definedAt) write(out *strings.Builder) {
	writeFields(out, "sectionIds", strings.Join(at.SectionIDs, " "), "title", at.Title, "url", at.URL, "project", at.Project)
	out.WriteString("\n")
}

func endOfList(total int, cursor *string) string {
	if cursor == nil {
		return fmt.Sprintf("total: %d\n", total)
	}
	return fmt.Sprintf("total: %d\nnextCursor: %s\n", total, *cursor)
}

func lookupPages(e *snapshot.Edition) []lookup.Page {
	pages := make([]lookup.Page, len(e.Pages))
	for i, page := range e.Pages {
		pages[i] = lookup.Page{Document: page.Document, Path: page.Path}
	}
	return pages
}

var symbolIndex = &derivation[*lookup.Symbols]{func(_ view, e *snapshot.Edition) *lookup.Symbols {
	entries, _ := e.Entries(snapshot.SymbolsFile) // doctor reports the rest
	return lookup.IndexSymbols(lookupPages(e), entries)
}}

func (v view) getSymbol(args getSymbolArgs) (*getSymbolReply, error) {
	const listed = 10
	p, err := v.pager(args.Cursor, "symbol", args.Name)
	if err != nil {
		return nil, err
	}
	type match struct {
		lookup.Match
		edition *snapshot.Edition
	}
	var matches []match
	editions := v.firstEditions()
	for _, e := range editions {
		for _, m := range symbolIndex.of(v, e).Find(args.Name) {
			matches = append(matches, match{m, e})
		}
	}
	if matches == nil {
		return nil, undefined("symbol", args.Name, editions, func(e *snapshot.Edition, n int) []string { return symbolIndex.of(v, e).Near(args.Name, n) })
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.Compare(b.Match) })
	reply := &getSymbolReply{Symbols: []symbolItem{}, Total: len(matches), NextCursor: p.next(listed, len(matches))}
	for _, m := range stretch(p, matches, listed) {
		s := m.Describe()
		reply.cite(v, m.edition)
		reply.Symbols = append(reply.Symbols, symbolItem{s.Name, s.Signature, s.Type, s.Summary, v.definedAt(m.edition, s.Places)})
	}
	return reply, nil
}

func undefined(noun, asked string, editions []*snapshot.Edition, near func(e *snapshot.Edition, n int) []string) error {
	candidates := []string{}
	for _, e := range editions {
		for _, name := range near(e, 2*maxCandidates) {
			if len(candidates) < 2*maxCandidates && !slices.Contains(candidates, name) {
				candidates = append(candidates, name)
			}
		}
	}
	return &mcpserver.Failure{
		Code: mcpserver.NotFound, Message: fmt.Sprintf("The docs define no %s %q.", noun, text.Shorten(asked, 200)),
		NextStep: "Use a candidate if it is what you mean, or search the docs for a mention.", Candidates: candidates,
	}
}

func (r *getSymbolReply) Markdown() string {
	var out strings.Builder
	for _, s := range r.Symbols {
		writeFields(&out, "name", s.Name, "signature", s.Signature, "type", s.Type, "summary", s.Summary)
		s.write(&out)
	}
	return out.String() + endOfList(r.Total, r.NextCursor) + r.footer()
}
