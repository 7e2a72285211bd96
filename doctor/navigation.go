package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

func hasSourceTree(s *subject) bool { return s.tree != nil }

var navigationCheck = &check{
	name: "navigation", severity: Error, ofLayout: true, applies: hasSourceTree,
	summary: "An entry of the navigation has no page.",
	hint:    "correct or remove the entry",
	run: func(p *pass) error {
		for _, j := range p.judges() {
			for _, entry := range j.Site().Menu().Entries {
				outcome := j.Entry(entry)
				if outcome != snapshot.Missing { // generators leave a withheld page's entry out
					continue
				}
				f := Finding{Message: fmt.Sprintf("the navigation entry %q has no page", entry.Written)}
				if page := j.NearestEntry(entry); page != nil {
					f.Hint = fmt.Sprintf("did you mean %s?", page.Path)
				}
				name := entry.Written
				f.Path, f.Line = p.findSetting(j.Site(), entry.In, name, "./"+name, "/"+name, name+".mdx", name+".md", strings.ReplaceAll(name, " ", "%20"))
				p.report(f)
			}
		}
		return nil
	},
}

var orphansCheck = &check{
	name: "orphans", severity: Note, ofLayout: true, applies: hasSourceTree,
	summary: "A page is missing from a navigation that is written by hand.",
	hint:    "add it to the navigation, unless only links should lead to it",
	run: func(p *pass) error {
		for _, project := range p.snap.Projects {
			if !project.Site.Menu().Whole {
				continue
			}
			// Translations share the navigation, and old versions are past mending.
			for _, page := range project.Editions[0].Orphans() {
				p.report(Finding{Path: page.Path, Message: "the page is not in the navigation"})
			}
		}
		return nil
	},
}

var addressesCheck = &check{
	name: text.KindAddresses, severity: Error,
	summary: "Two pages have the same address.",
	hint:    "rename one of them",
}

var redirectsCheck = &check{
	name: "redirects", severity: Error, ofLayout: true,
	summary: "A redirect goes round in a loop, or ends at no page.",
	hint:    "point it at a page, or remove it",
	run: func(p *pass) error {
		for _, j := range p.judges() {
			for _, rule := range j.Redirects() {
				f := Finding{Message: fmt.Sprintf("the redirect from %q to %q ", rule.From, rule.To)}
				switch d, loops := j.Redirect(rule); {
				case loops:
					f.Message += "goes round in a loop"
				case d.Outcome == snapshot.Missing || d.Outcome == snapshot.Withheld:
					f.Message += faultOf(d)
					if page := j.NearestEntry(site.MenuEntry{Address: strings.TrimPrefix(rule.To, j.Site().Base)}); page != nil && d.Outcome == snapshot.Missing {
						f.Hint = fmt.Sprintf("did you mean %q?", page.Address)
					}
				default:
					continue
				}
				// MkDocs names the old address by its file.
				stem := strings.TrimSuffix(strings.Trim(rule.From, "/"), ".html")
				f.Path, f.Line = p.findSetting(j.Site(), "", rule.From, strings.TrimPrefix(rule.From, "/"), j.Site().Origin+rule.From, stem+".md", path.Join(stem, "index.md"))
				p.report(f)
			}
		}
		return nil
	},
}

// findSetting returns the place in a site's configuration that has one of the
// spellings of a name, looking first in a given file. Lines where a redirect
// leads to the name count only if there is no other.
func (s *subject) findSetting(in *site.Site, file string, spellings ...string) (string, int) {
	files := slices.Insert(in.SettingFiles(), 0, file)
	for _, strict := range []bool{true, false} {
		for _, file := range files {
			for i, line := range s.sourceLines(file) {
				if slices.ContainsFunc(spellings, func(name string) bool { return spells(line, name) && (!strict || leads(line, name)) }) {
					return file, i + 1
				}
			}
		}
	}
	return cmp.Or(file, in.GeneratorPath, in.ConfigPath), 0
}

// leads reports whether a name is set on a line, and is not in a comment or where something else leads.
func leads(line, name string) bool {
	before, _, _ := strings.Cut(strings.TrimSpace(line), name)
	key := strings.Trim(before, "\"'-:= \t")
	return !strings.ContainsAny(before, "/#") && key != "to" && key != "destination" && !strings.HasSuffix(key, ".md")
}
