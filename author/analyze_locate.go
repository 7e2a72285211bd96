package author

import (
	"cmp"
	"strings"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/triage"
)

// A locator finds where the subjects of reports are in the base.
type locator struct {
	*snapshot.Snapshot
	found map[subject]snapshot.Match
	// byHash is made when a page is first missed.
	byHash map[string]snapshot.Match
}

type subject struct {
	url string
	feedback.Subject
}

func newLocator(base *snapshot.Snapshot) *locator {
	return &locator{Snapshot: base, found: map[subject]snapshot.Match{}}
}

func (l *locator) place(r *feedback.Report) triage.Place {
	m := l.find(r)
	if m.Page == nil {
		return triage.Place{}
	}
	return triage.Place{Page: m.Page.Path, Section: m.Anchor, Topic: l.Name + " " + m.Page.Title + " " + strings.ReplaceAll(m.Anchor, "-", " "), Locale: m.Edition.Locale.Name}
}

// find returns a report's page, if there is one, with an anchor only if that is a section's.
func (l *locator) find(r *feedback.Report) snapshot.Match {
	key := subject{r.URL, r.Subject}
	key.SourceRevision, key.BuildHash = "", ""
	m, known := l.found[key]
	if known {
		return m
	}
	if m = l.follow(r); m.Page != nil {
		_, asked, _ := strings.Cut(r.URL, "#")
		anchor := cmp.Or(r.Section, m.Anchor, asked)
		m.Anchor = ""
		if section, found := m.Page.FindSection(anchor); found && m.Page.Sections[section].Level > 1 {
			m.Anchor = m.Page.Sections[section].Anchor
		}
	}
	l.found[key] = m
	return m
}

// follow tries the file, then the addresses with their redirects, then the text of a page that moved without one.
func (l *locator) follow(r *feedback.Report) snapshot.Match {
	for _, name := range []string{r.Path, r.Page, r.URL} {
		if name == "" {
			continue
		}
		var best snapshot.Match
		for _, m := range snapshot.Find(l.Editions, name) {
			if m.Page != nil && (best.Page == nil || agreement(m.Edition, r) > agreement(best.Edition, r)) {
				best = m
			}
		}
		if best.Page != nil {
			return best
		}
	}
	if l.byHash == nil && r.PageSHA256 != "" {
		l.byHash = map[string]snapshot.Match{}
		for _, e := range l.Editions {
			for _, page := range e.Pages {
				if hash := page.SHA256(); l.byHash[hash].Page == nil {
					l.byHash[hash] = snapshot.Match{Edition: e, Page: page}
				}
			}
		}
	}
	return l.byHash[r.PageSHA256]
}

// agreement counts how many of a report's project, version and locale are an edition's.
func agreement(e *snapshot.Edition, r *feedback.Report) (n int) {
	for _, same := range []bool{e.Project.Name == r.Project, e.Version.Name == r.Version, e.Locale.Name == r.Locale} {
		if same {
			n++
		}
	}
	return n
}
