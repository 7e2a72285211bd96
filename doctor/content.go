package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var contentChecks = []*check{
	frontMatterCheck, includesCheck, syntaxCheck, fencesCheck, missingTranslationsCheck, staleTranslationsCheck,
	contractsCheck, tokenBudgetCheck, sectionSizeCheck, credentialsCheck,
}

var frontMatterCheck = &check{
	name: text.KindFrontMatter, severity: Error,
	summary: "A file's front matter does not parse, is never closed, or repeats a key.",
	hint:    "correct its YAML, TOML or JSON",
}

var includesCheck = &check{
	name: text.KindIncludes, severity: Error,
	summary: "An included file, region or range of lines is missing, is withheld, or includes itself.",
	hint:    "correct the path, or remove the include",
}

var syntaxCheck = &check{
	name: text.KindSyntax, severity: Error,
	summary: "A component, import, export or MDX comment does not parse, or is never closed.",
	hint:    "close it, or put it in backticks if it is meant as text",
}

var contractsCheck = &check{
	name: text.KindContracts, severity: Error,
	summary: "A key under `agent` in the front matter is misspelt or has the wrong shape, so agents never see its value.",
	hint:    "correct the key or its value",
}

var fencesCheck = &check{
	name: "fences", severity: Error,
	summary: "A code fence is not closed, so the text after it is served as code.",
	hint:    "close the fence",
	run: func(p *pass) error {
		p.eachDocument(func(page *snapshot.Page) {
			for _, problem := range page.OpenFences {
				p.reportProblem(problem)
			}
		})
		return nil
	},
}

// bytesPerToken is the usual rule of thumb. Bytes suit more scripts than characters do.
const bytesPerToken = 4

var tokenBudgetCheck = &check{
	name: "token-budget", severity: Warning,
	summary: "A page, as it is served, is estimated to be over its `agent.tokenBudget`.",
	hint:    "shorten or split the page, or raise the budget",
	run: func(p *pass) error {
		p.eachDocument(func(page *snapshot.Page) {
			tokens := (len(page.Text) + bytesPerToken - 1) / bytesPerToken
			if page.Contract == nil || page.Contract.TokenBudget == 0 || tokens <= page.Contract.TokenBudget {
				return
			}
			line := 1 + slices.IndexFunc(p.sourceLines(page.Path), func(line string) bool { return strings.Contains(strings.ToLower(line), "tokenbudget") })
			p.report(Finding{
				Path: page.Path, Line: line, Message: fmt.Sprintf("the page is over its budget of %s", text.Count(page.Contract.TokenBudget, "token")),
				Hint: fmt.Sprintf("it has about %d, at %d bytes a token: %s", tokens, bytesPerToken, p.check.hint),
			})
		})
		return nil
	},
}

// The default and the maximum of get_sections' maxCharacters.
const (
	usualSectionRoom = 20_000
	mostSectionRoom  = 40_000
)

var sectionSizeCheck = &check{
	name: "section-size", severity: Warning,
	summary: "A section's own text is too large for `get_sections` to return, ever or by default.",
	hint:    "divide it with subheadings",
	run: func(p *pass) error {
		p.eachDocument(func(page *snapshot.Page) {
			for _, section := range page.Sections {
				if section.End-section.Start <= usualSectionRoom {
					continue
				}
				size := text.Length(page.Text[section.Start:section.End])
				f := Finding{Hint: fmt.Sprintf("it has %d characters: %s", size, p.check.hint)}
				switch {
				case size > mostSectionRoom:
					f.Message = fmt.Sprintf("the section is over the %d characters that get_sections can return", mostSectionRoom)
				case size > usualSectionRoom:
					f.Message, f.Severity = fmt.Sprintf("the section is over the %d characters that get_sections returns by default", usualSectionRoom), Note
				default:
					continue
				}
				f.Path, f.Line = page.Position(section.Start)
				p.report(f)
			}
		})
		return nil
	},
}
