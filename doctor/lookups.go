package doctor

import (
	"slices"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/snapshot"
)

var (
	symbolsCheck     = lookupCheck(snapshot.SymbolsFile, "The symbols file", func(c config.Config) string { return c.Symbols.File })
	diagnosticsCheck = lookupCheck(snapshot.DiagnosticsFile, "The catalogue of error codes", func(c config.Config) string { return c.Diagnostics.File })
)

func lookupCheck(kind snapshot.AttachmentKind, noun string, file func(config.Config) string) *check {
	return &check{
		name: string(kind), severity: Error,
		summary: noun + " cannot be read, or an entry points to no page or section.",
		hint:    "correct the file",
		applies: func(s *subject) bool {
			return slices.ContainsFunc(s.snap.Projects, func(p *snapshot.Project) bool { return file(p.Site.Config) != "" })
		},
		run: func(p *pass) error {
			for _, project := range p.snap.Projects {
				for _, e := range project.Editions[:min(1, len(project.Editions))] {
					_, problems := e.Entries(kind)
					for _, problem := range problems {
						p.reportProblem(problem)
					}
				}
			}
			return nil
		},
	}
}
