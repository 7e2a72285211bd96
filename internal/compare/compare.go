// Package compare tells what changed between two versions of the docs.
package compare

import (
	"slices"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// A Kind says what became of a page or a section.
type Kind string

// The kinds of change. A moved page may have been edited as well.
const (
	Removed Kind = "removed"
	Moved   Kind = "moved"
	Added   Kind = "added"
	Edited  Kind = "changed"
	Same    Kind = "unchanged"
)

// A Change is one page in two editions. From or To is nil if only one has it.
type Change struct {
	Kind     Kind
	From, To *snapshot.Page

	before, after *snapshot.Edition
}

// Editions pairs all the pages of two editions: first the removed ones, then the
// moved, added, edited and same, each in navigation order.
func Editions(before, after *snapshot.Edition) []Change {
	p := pairing{before: before, after: after, old: before.AllPages(), fresh: after.AllPages(), origin: map[*snapshot.Page]*snapshot.Page{}}
	p.pair(func(_ *snapshot.Edition, page *snapshot.Page) string { return site.Route(page.Key) }, nil)
	p.pair(func(_ *snapshot.Edition, page *snapshot.Page) string { return page.Path }, nil)
	p.pair(p.destination, nil)
	p.pair(neutralText, nil)
	p.pair(func(_ *snapshot.Edition, page *snapshot.Page) string { return page.Title }, p.sharing(0.5))
	p.pair(func(_ *snapshot.Edition, page *snapshot.Page) string { return slug(page) }, p.sharing(0.5))
	p.pair(func(_ *snapshot.Edition, page *snapshot.Page) string { return slug(page) + "/" + page.Title }, p.sharing(0.15))

	var changes []Change
	for _, page := range p.old {
		changes = append(changes, Change{Removed, page, nil, before, after})
	}
	for _, page := range after.AllPages() {
		c := Change{Same, p.origin[page], page, before, after}
		switch {
		case c.From == nil:
			c.Kind = Added
		case site.Route(c.From.Key) != site.Route(page.Key):
			c.Kind = Moved
		case !c.sameText() || len(c.Fields()) > 0:
			c.Kind = Edited
		}
		changes = append(changes, c)
	}
	order := []Kind{Removed, Moved, Added, Edited, Same}
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })
	return changes
}

// Listed reports whether either edition lists the page.
func (c Change) Listed() bool {
	return c.From != nil && c.before.Number(c.From) >= 0 || c.To != nil && c.after.Number(c.To) >= 0
}

// Under keeps the changes to pages under a prefix, which may be spelled as in
// either edition. It returns nil if neither has such a page.
func Under(changes []Change, prefix string, wholeNames bool) (kept []Change) {
	if len(changes) == 0 {
		return nil
	}
	under := snapshot.UnderInAny([]*snapshot.Edition{changes[0].before, changes[0].after}, prefix, wholeNames)
	for _, c := range changes {
		if under(c.From) || under(c.To) {
			kept = append(kept, c)
		}
	}
	return kept
}
