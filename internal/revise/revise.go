// Package revise restructures docs and keeps the site whole. Each operation
// takes a state and returns the changes of one commit; none writes anything.
package revise

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A Result is what an operation would change.
type Result struct {
	// Changes have the file that the operation is about first.
	Changes []source.Change
	// ByHand says what the changes leave undone, such as a link that could not be mended.
	ByHand []string
}

// A Refusal says why an operation cannot be done, in words for whoever asked.
type Refusal struct {
	Message, NextStep string
	// Links are those that stand in the way, as "file:line: target".
	Links []string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(nextStep, format string, values ...any) *Refusal {
	return &Refusal{Message: fmt.Sprintf(format, values...), NextStep: nextStep}
}

// A view is a state with the judges of its projects.
type view struct {
	*snapshot.State
	judges []*snapshot.Judge
}

func viewOf(state *snapshot.State) view { return view{state, state.Judges(state.Tree)} }

// projectOf returns the number of the project that a file is a page, partial or draft of, or -1.
func (v view) projectOf(file string) int {
	if n := slices.IndexFunc(v.judges, func(j *snapshot.Judge) bool { return j.Page(file) != nil }); n >= 0 {
		return n
	}
	return slices.IndexFunc(v.judges, func(j *snapshot.Judge) bool { return slices.Contains(j.Sources(), file) })
}

// A revision is an operation under way.
type revision struct {
	// Links are spelt anew so that they lead in after to where they led in before.
	before, after view
	// file is what the operation is about, and to where its links shall lead: the same, another, or nowhere.
	file, to string
	project  int
	deletes  bool
	// anchor, if set, is where on to the links to a deleted page shall lead.
	anchor string
	// renamed has the new ids of pages, by file and old id.
	renamed map[string]map[string]string

	changes map[string]source.Change
	byHand  []string
	// unmended are the links that lead astray, each as "file:line: target", by file and target.
	unmended map[[2]string]string
	// included is set if a deleted file is.
	included bool
}

// begin opens a file, and a revision about it.
func begin(state *snapshot.State, file string) (*revision, []byte, error) {
	r := &revision{before: viewOf(state), file: file, to: file, changes: map[string]source.Change{}, unmended: map[[2]string]string{}}
	r.after, r.project = r.before, r.before.projectOf(file)
	data, input, err := state.Tree.Read(file)
	if err != nil || input.Target() != file {
		return nil, nil, refuse("Name a file of the docs, where it is stored.", "%s is not a file that can be changed.", file)
	}
	if r.project < 0 { // a partial beside the pages
		r.project = max(0, slices.IndexFunc(state.Projects, func(p *snapshot.Project) bool { return source.Within(file, p.Site.Root) }))
	}
	return r, data, nil
}

func (r *revision) site() *site.Site { return r.before.judges[r.project].Site() }

// apply adds changes to those made so far, and brings after up to date.
func (r *revision) apply(changes ...source.Change) error {
	if len(changes) == 0 {
		return nil
	}
	state, err := r.after.With(changes)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(state.Projects, r.before.Projects, func(a, b *snapshot.Project) bool { return a.Site.Generator == b.Site.Generator }) {
		return refuse("Leave this file where it is.", "Without %s as it is, the site would not be recognised.", r.file)
	}
	r.after = viewOf(state)
	r.keep(changes)
	return nil
}

func (r *revision) keep(changes []source.Change) {
	for _, change := range changes {
		change.MovedFrom = cmp.Or(change.MovedFrom, r.changes[change.Path].MovedFrom)
		r.changes[change.Path] = change
	}
}

func (r *revision) amend(amendment site.Amendment, err error) error {
	if err != nil {
		return err
	}
	r.byHand = append(r.byHand, amendment.ByHand...)
	return r.apply(amendment.Changes...)
}

// belowBase returns a page's address as the site's settings have it, or "" for no page.
func (r *revision) belowBase(page *snapshot.Page) string {
	if page == nil {
		return ""
	}
	return strings.TrimPrefix(page.Place().Address, r.site().Base)
}

func (r *revision) fail(file string, line int, target string) {
	if key := [2]string{file, target}; r.unmended[key] == "" {
		r.unmended[key] = fmt.Sprintf("%s:%d: %s", file, line, text.Shorten(target, 200))
	}
}

// maxListed is how many links a reply names.
const maxListed = 50

// listed returns the links that lead astray.
func (r *revision) listed() []string {
	links := slices.Sorted(maps.Values(r.unmended))
	if more := len(links) - maxListed; more > 0 {
		return append(links[:maxListed], fmt.Sprintf("and %d more", more))
	}
	return links
}

func (r *revision) result() Result {
	first := r.to
	if r.deletes {
		first = r.file
	}
	result := Result{ByHand: r.byHand}
	if change, ok := r.changes[first]; ok {
		result.Changes = append(result.Changes, change)
	}
	for _, name := range slices.Sorted(maps.Keys(r.changes)) {
		if name != first {
			result.Changes = append(result.Changes, r.changes[name])
		}
	}
	for _, link := range r.listed() {
		result.ByHand = append(result.ByHand, "This link could not be made to follow; correct it: "+link)
	}
	return result
}
