package reader

import (
	"strings"

	"github.com/docent-mcp/docent/internal/lookup"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

var getDiagnosticTool = mcpserver.Tool{
	Name: "get_diagnostic", Title: "Look up an error code",
	Description: "Get the meaning, remedy and section ids of an error code. A pasted message that holds the code will do.",
}

type getDiagnosticArgs struct {
	Code   string `json:"code" required:"true" max:"8000"`
	Cursor string `json:"cursor"`
	pins
}

type getDiagnosticReply struct {
	Diagnostics []diagnosticItem `json:"diagnostics"`
	Total       int              `json:"total"`
	NextCursor  *string          `json:"nextCursor"`
	stamped
}

type diagnosticItem struct {
	Code    string `json:"code"`
	Meaning string `json:"meaning"`
	Remedy  string `json:"remedy,omitempty"`
	definedAt
}

var diagnosticIndex = &derivation[*lookup.Diagnostics]{func(_ view, e *snapshot.Edition) *lookup.Diagnostics {
	entries, _ := e.Entries(snapshot.DiagnosticsFile) // doctor reports the rest
	return lookup.IndexDiagnostics(lookupPages(e), entries, e.Site().Config.Diagnostics.Regexp())
}}

func (v view) getDiagnostic(args getDiagnosticArgs) (*getDiagnosticReply, error) {
	const listed = 5
	p, err := v.pager(args.Cursor, "diagnostic", args.Code)
	if err != nil {
		return nil, err
	}
	type match struct {
		lookup.Code
		edition *snapshot.Edition
	}
	var matches []match
	editions := v.firstEditions()
	for _, e := range editions {
		for _, code := range diagnosticIndex.of(v, e).Find(args.Code) {
			matches = append(matches, match{code, e})
		}
	}
	if matches == nil {
		return nil, undefined("error code", args.Code, editions, func(e *snapshot.Edition, n int) []string { return diagnosticIndex.of(v, e).Near(args.Code, n) })
	}
	reply := &getDiagnosticReply{Diagnostics: []diagnosticItem{}, Total: len(matches), NextCursor: p.next(listed, len(matches))}
	for _, m := range stretch(p, matches, listed) {
		d := diagnosticIndex.of(v, m.edition).Describe(m.Code)
		reply.cite(v, m.edition)
		reply.Diagnostics = append(reply.Diagnostics, diagnosticItem{d.Code, d.Meaning, d.Remedy, v.definedAt(m.edition, d.Places)})
	}
	return reply, nil
}

func (r *getDiagnosticReply) Markdown() string {
	var out strings.Builder
	for _, d := range r.Diagnostics {
		writeFields(&out, "code", d.Code, "meaning", d.Meaning, "remedy", d.Remedy)
		d.write(&out)
	}
	return out.String() + endOfList(r.Total, r.NextCursor) + r.footer()
}
