package author

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/internal/forge"
	"github.com/docent-mcp/docent/internal/text"
)

// sections are what a pull request says below the agent's summary.
func (p *proposal) sections() []forge.Section {
	commit := forge.Section{Heading: "Commit", Text: fmt.Sprintf("Checked at %s.", p.commit)}
	return slices.Concat([]forge.Section{p.pagesSection()}, p.feedbackSections(), []forge.Section{p.doctorSection(), commit})
}

func (p *proposal) pagesSection() forge.Section {
	section := forge.Section{Heading: "Changed pages"}
	for _, file := range p.changed {
		item := forge.Code(file.Path) + ": " + file.Status
		if file.From != "" {
			item += " from " + forge.Code(file.From)
		}
		if p.isSetting(file.Path) {
			item += " (configuration)"
		}
		section.Items = append(section.Items, item)
	}
	return section
}

func (p *proposal) doctorSection() forge.Section {
	section := forge.Section{Heading: "Doctor", Text: "No new errors"}
	if len(p.errors) > 0 {
		section.Text = fmt.Sprintf("**Published with %s, accepted by the caller**", text.Count(len(p.errors), "new error"))
	}
	if len(p.warnings) > 0 {
		section.Text += "; " + text.Count(len(p.warnings), "new warning")
	}
	section.Text += "."
	for _, finding := range slices.Concat(p.errors, p.warnings) {
		// A message quotes the page, so it is set as code too.
		section.Items = append(section.Items, fmt.Sprintf("%s (%s) in %s: %s", finding.Severity, finding.Check, forge.Code(placeOf(finding)), forge.Code(finding.Message)))
	}
	return section
}

func placeOf(finding doctor.Finding) string {
	if finding.Line > 0 {
		return fmt.Sprintf("%s:%d", finding.Path, finding.Line)
	}
	return cmp.Or(finding.Path, "the site")
}
