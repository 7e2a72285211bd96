package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

const (
	// namedTranslations is how many missing pages of a locale are named.
	namedTranslations = 3
	historyTime       = 10 * time.Second
)

var missingTranslationsCheck = &check{
	name: "translations-missing", severity: Note, ofLayout: true,
	summary: "A locale lacks pages that the default locale has.",
	hint:    "translate it, if agents should find it in that locale",
	applies: func(s *subject) bool { return len(translationsIn(s.snap)) > 0 },
	run: func(p *pass) error {
		for _, t := range translationsIn(p.snap) {
			p.reportMissingTranslations(t)
		}
		return nil
	},
}

func (p *pass) reportMissingTranslations(t translation) {
	translated := map[*snapshot.Page]bool{}
	for _, original := range t.originals() {
		translated[original] = true
	}
	var missing []string
	for _, page := range t.from.Pages {
		if !translated[page] {
			missing = append(missing, page.Path)
		}
	}
	if len(missing) > namedTranslations {
		p.report(Finding{
			Path: missing[0], Message: fmt.Sprintf("this page and others have no translation in the locale %q", t.to.Locale.Name),
			Hint: fmt.Sprintf("it lacks %d of %s, such as %s: translate those that agents should find in it",
				len(missing), text.Count(len(t.from.Pages), "page"), strings.Join(missing[1:namedTranslations], " and ")),
		})
		return
	}
	for _, name := range missing {
		p.report(Finding{Path: name, Message: fmt.Sprintf("the page has no translation in the locale %q", t.to.Locale.Name)})
	}
}

var staleTranslationsCheck = &check{
	name: "translations-stale", severity: Note,
	summary: "A page's original has changed in git since its translation last did.",
	hint:    "bring the translation up to date",
	applies: func(s *subject) bool {
		return s.tree != nil && slices.ContainsFunc(translationsIn(s.snap), func(t translation) bool { return t.to.Revision.Commit != "" })
	},
	run: func(p *pass) error {
		originals := map[string]string{}
		for _, t := range translationsIn(p.snap) {
			for page, original := range t.originals() {
				if !t.to.Revision.Changed[page.Path] { // it is being brought up to date
					originals[page.Path] = original.Path
				}
			}
		}
		ctx, cancel := context.WithTimeout(p.ctx, historyTime)
		defer cancel()
		outdated, complete := p.tree.Outdated(ctx, originals)
		for name, change := range outdated {
			p.report(Finding{
				Path: name, Message: fmt.Sprintf("the translation is older than its original, %s", originals[name]),
				Hint: fmt.Sprintf("%s with the changes up to %.10s of %s", p.check.hint, change.Commit, change.Day),
			})
		}
		if !complete {
			p.report(Finding{
				Severity: Note, Message: fmt.Sprintf("only as much of the history was read as %v allow", historyTime),
				Hint: "pages that have not changed for a long time were not compared",
			})
		}
		return nil
	},
}

// A translation is an edition, and that of the default locale in the same version.
type translation struct{ from, to *snapshot.Edition }

// translationsIn returns those of each project's default version.
func translationsIn(snap *snapshot.Snapshot) (all []translation) {
	for _, project := range snap.Projects {
		from := project.Editions[0]
		for _, e := range project.Editions[1:] {
			if e.Version.Name == from.Version.Name && len(e.Pages) > 0 {
				all = append(all, translation{from, e})
			}
		}
	}
	return all
}

// originals pairs pages by their files, since an address may be translated,
// and then by their addresses, since translations may be kept anywhere.
func (t translation) originals() map[*snapshot.Page]*snapshot.Page {
	pairs := t.pairBy(func(p *snapshot.Page) string { return p.Address })
	for page, original := range t.pairBy(func(p *snapshot.Page) string { return p.Path }) {
		pairs[page] = original
	}
	return pairs
}

// pairBy pairs the pages whose names differ only in the word for their locale.
// That need not be the locale's name, so it is the word that pairs the most.
func (t translation) pairBy(nameOf func(*snapshot.Page) string) map[*snapshot.Page]*snapshot.Page {
	language, _, _ := strings.Cut(t.from.Locale.Name, "-")
	originals := map[string]*snapshot.Page{}
	for _, word := range []string{language, t.from.Locale.Name, ""} {
		for _, page := range t.from.Pages {
			originals[nameWithout(nameOf(page), word)] = page
		}
	}
	best := map[*snapshot.Page]*snapshot.Page{}
	for _, word := range append([]string{t.to.Locale.Name}, wordsOfName(nameOf(t.to.Pages[0]))...) {
		pairs := map[*snapshot.Page]*snapshot.Page{}
		for _, page := range slices.Concat(t.to.Pages, t.to.Unlisted) {
			if original := originals[nameWithout(nameOf(page), word)]; original != nil {
				pairs[page] = original
			}
		}
		if len(pairs) > len(best) {
			best = pairs
		}
	}
	return best
}

func wordsOfName(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '.' })
}

// nameWithout returns a key for a path or an address, less the first folder or suffix that is word.
func nameWithout(name, word string) string {
	words := wordsOfName(name)
	if i := slices.IndexFunc(words, func(w string) bool { return strings.EqualFold(w, word) }); i >= 0 {
		words = slices.Delete(words, i, i+1)
	}
	return strings.Join(words, "/")
}
