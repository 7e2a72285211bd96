package doctor

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/snapshot"
)

var credentialsCheck = &check{
	name: "credentials", severity: Error,
	summary: "Published text holds a private key, a token of a well-known shape, or a URL with a password.",
	hint:    "if it is real, revoke it, since git keeps it, and write a placeholder such as <token>",
	run: func(p *pass) error {
		p.eachDocument(func(page *snapshot.Page) {
			for _, found := range firstSecrets(page.Text) {
				path, line := page.Position(found.Start)
				p.reportSecret(found, found.In(page.Text), path, line)
			}
			// The description is served apart from the text, unless it is taken from it.
			for _, found := range firstSecrets(page.Description) {
				if value := found.In(page.Description); !strings.Contains(page.Text, value) {
					p.reportSecret(found, value, page.Path, 0)
				}
			}
		})
		return nil
	},
}

// firstSecrets bounds what one text gives, since each finding may read the whole file for its line.
func firstSecrets(s string) []secret.Secret {
	const most = 100
	found := secret.Find(s)
	return found[:min(len(found), most)]
}

// redact keeps a credential out of a finding that quotes it, as one about a
// link does, even if the check for them is off.
func (f *Finding) redact() {
	f.Message, f.Hint, f.gist = secret.Redact(f.Message), secret.Redact(f.Hint), ""
	if len(secret.Find(f.excerpt+"\n"+f.Fix.Old+"\n"+f.Fix.New)) > 0 {
		f.excerpt, f.Fix = "", Fix{}
	}
}

// reportSecret moves to the line that has the value if the given one has not,
// as with text from the front matter.
func (p *pass) reportSecret(found secret.Secret, value, path string, line int) {
	firstLine, _, _ := strings.Cut(value, "\n")
	holds := func(line string) bool { return strings.Contains(line, firstLine) }
	if !holds(p.sourceLine(path, line)) {
		if i := slices.IndexFunc(p.sourceLines(path), holds); i >= 0 {
			line = i + 1
		}
	}
	f := Finding{Path: path, Line: line, Message: "the text has " + found.Kind, secret: true}
	if !found.Certain {
		f.Message, f.Severity = "the text has what may be "+found.Kind, Warning
	}
	p.report(f)
}
