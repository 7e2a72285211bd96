package reader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

const maxCandidates = 5

// find returns the page that an argument names, or where it leaves the docs.
// An address that several versions share means the first that the pins allow.
func (v view) find(name string) (snapshot.Match, error) {
	// An address selects a version of its own site. It does not select another
	// git ref: a page that is gone must not come back from an old one unasked.
	matches := slices.DeleteFunc(snapshot.Find(v.editions, name), func(m snapshot.Match) bool {
		first := v.editions[slices.IndexFunc(v.editions, func(e *snapshot.Edition) bool { return e.Project == m.Edition.Project })]
		return !v.named && m.Edition.Site() != first.Site()
	})
	if len(matches) == 0 {
		return snapshot.Match{}, v.noSuchPage(name)
	}
	var projects []string
	for _, match := range matches {
		if name := match.Edition.Project.Name; match.Page != nil && !slices.Contains(projects, name) {
			projects = append(projects, name)
		}
	}
	if len(projects) > 1 {
		failure := mcpserver.Invalid("Pass one of the candidates as project.", "Several projects have a page %q.", text.Shorten(name, 200))
		failure.Candidates = projects
		return snapshot.Match{}, failure
	}
	return matches[max(0, slices.IndexFunc(matches, func(m snapshot.Match) bool { return m.Page != nil }))], nil
}

// page is find for a tool that needs a page.
func (v view) page(name string) (snapshot.Match, error) {
	match, err := v.find(name)
	if err == nil && match.Page == nil {
		err = &mcpserver.Failure{
			Code: mcpserver.NotFound, Message: fmt.Sprintf("%q redirects to %s, which is outside these docs.", text.Shorten(name, 200), match.RedirectsTo),
			NextStep: "Fetch that address yourself if you need it.", RedirectsTo: match.RedirectsTo,
		}
	}
	return match, err
}

func (v view) noSuchPage(name string) error {
	failure := &mcpserver.Failure{
		Code: mcpserver.NotFound, Message: fmt.Sprintf("There is no single page %q.", text.Shorten(name, 200)),
		NextStep: "Use a candidate, or find the page with search_docs or list_docs.", Candidates: []string{},
	}
	if elsewhere := snapshot.Find(v.snapshot.Editions, name); len(elsewhere) > 0 {
		e := elsewhere[0].Edition
		failure.Message = fmt.Sprintf("Page %q is not in what this call asks for, but in version %q, locale %q of %s.",
			text.Shorten(name, 200), e.Version.Name, e.Locale.Name, e.Project.Name)
		failure.NextStep = "Use a candidate, or ask for that version, locale or project."
		// An address that says which version it is contradicts the call; one that does not is just absent.
		if e.Site() == v.editions[0].Site() {
			failure.Code = mcpserver.InvalidArgument
		}
	}
	editions := v.firstEditions()
	for _, e := range editions {
		for _, candidate := range e.Candidates(name, max(2, maxCandidates/len(editions))) {
			failure.Candidates = append(failure.Candidates, candidate.URL)
		}
	}
	return failure
}

// A part is the pages of one edition that a call ranges over.
type part struct {
	*snapshot.Edition
	allowed []bool // by page; nil means all
}

// firstEditions returns that of each project.
func (v view) firstEditions() (first []*snapshot.Edition) {
	for _, e := range v.editions {
		if len(first) == 0 || first[len(first)-1].Project != e.Project {
			first = append(first, e)
		}
	}
	return first
}

// span returns, for each project, its first edition with pages under a
// prefix. A prefix that names a folder means only that folder.
func (v view) span(prefix string) (parts []part, err error) {
	if strings.Trim(prefix, "/. ") == "" {
		for _, e := range v.firstEditions() {
			parts = append(parts, part{Edition: e})
		}
		return parts, nil
	}
	for _, wholeNames := range []bool{true, false} {
		for _, e := range v.editions {
			if len(parts) > 0 && parts[len(parts)-1].Project == e.Project {
				continue
			}
			if allowed := e.Under(prefix, wholeNames); allowed != nil {
				parts = append(parts, part{e, allowed})
			}
		}
		if len(parts) > 0 {
			return parts, nil
		}
	}
	return nil, &mcpserver.Failure{
		Code: mcpserver.NotFound, Message: fmt.Sprintf("No page lies under %q.", text.Shorten(prefix, 200)),
		NextStep: "Use a candidate, see get_navigation, or leave prefix out.", Candidates: append([]string{}, v.editions[0].Folders(prefix, 2*maxCandidates)...),
	}
}
