package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var configChecks = []*check{configCheck, guessesCheck, filesCheck, examplesCheck, openAPICheck, symbolsCheck, diagnosticsCheck, skillsCheck}

var configCheck = &check{
	name: "config", severity: Error, ofLayout: true,
	summary: "`docent.yaml` or the generator's configuration is broken, or its settings contradict the docs.",
	hint:    "correct the setting",
}

func init() { configCheck.run = checkConfig } // it reads the list of checks, which holds it

func checkConfig(p *pass) error {
	c := p.snap.Config
	report := func(key, message, hint string) {
		p.report(Finding{Path: p.snap.ConfigPath, Line: c.Line(key), Message: message, Hint: hint})
	}
	var names []string
	for _, known := range checks() {
		names = append(names, known.name)
	}
	for name := range c.Checks {
		if !slices.Contains(names, name) {
			report("checks."+name, fmt.Sprintf("there is no check %q", name), didYouMean(name, names, "see docent doctor --list"))
		}
	}
	if len(c.Projects) > 0 {
		return nil
	}
	var versions, locales []string
	for _, e := range p.snap.Editions {
		versions, locales = append(versions, e.Version.Name), append(locales, e.Locale.Name)
	}
	served := func(key, noun, name string, names []string) {
		if name != "" && !slices.Contains(names, name) {
			report(key, fmt.Sprintf("the %s %q has no pages", noun, name), didYouMean(name, names, "correct its name or its path"))
		}
	}
	served("version", "version", c.Version, versions)
	served("locale", "locale", c.Locale, locales)
	for i, v := range c.Versions {
		served(fmt.Sprintf("versions[%d]", i), "version", v.Name, versions)
	}
	for i, l := range c.Locales {
		served(fmt.Sprintf("locales[%d]", i), "locale", l.Name, locales)
	}
	return nil
}

func didYouMean(name string, names []string, otherwise string) string {
	if near := text.Nearest(name, slices.Values(names), 1); len(near) > 0 {
		return fmt.Sprintf("did you mean %q?", near[0])
	}
	return otherwise
}

var guessesCheck = &check{
	name: "guesses", severity: Note, ofLayout: true,
	summary: "The site's files do not settle something, so Docent guessed.",
	hint:    "nothing to do if that is right",
	run: func(p *pass) error {
		for _, project := range p.snap.Projects {
			for _, guess := range project.Site.Guesses {
				f := Finding{Path: cmp.Or(project.Site.GeneratorPath, project.Site.ConfigPath), Message: guess.Message}
				if guess.Key != "" {
					f.Hint = fmt.Sprintf("if that is wrong, set %q in docent.yaml", guess.Key)
				}
				p.report(f)
			}
		}
		return nil
	},
}

var filesCheck = &check{
	name: "files", severity: Error,
	summary: "A file or folder cannot be read, is not text, or is a link that is not followed.",
	hint:    `mend it, or list it under "exclude" in docent.yaml`,
}

var examplesCheck = &check{
	name: text.KindExamples, severity: Error,
	summary: "An example in `docent.yaml` has no files, is too large, or names a page that is not served.",
	hint:    "correct the example",
	applies: func(s *subject) bool {
		return slices.ContainsFunc(s.snap.Projects, func(p *snapshot.Project) bool { return len(p.Site.Config.Examples) > 0 })
	},
}

var skillsCheck = &check{
	name: text.KindSkills, severity: Error,
	summary: "A `SKILL.md` lacks a valid name or description, has the name of another, or its folder is missing or too large.",
	hint:    "correct the skill",
}

var openAPICheck = &check{
	name: text.KindOpenAPI, severity: Error,
	summary: "An OpenAPI document cannot be read, has a reference that leads nowhere, or lacks what a page names.",
	hint:    "correct the document, or the name",
	applies: func(s *subject) bool {
		return slices.ContainsFunc(s.snap.Problems, func(p text.Problem) bool { return p.Kind == text.KindOpenAPI }) ||
			slices.ContainsFunc(s.snap.Editions, func(e *snapshot.Edition) bool { return len(e.Attachments(snapshot.APISpec)) > 0 })
	},
}
