package snapshot

import (
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// A ChangeKind says what became of a page or a section.
type ChangeKind string

// The kinds of change. A moved page may have been edited as well.
const (
	Removed ChangeKind = "removed"
	Moved   ChangeKind = "moved"
	Added   ChangeKind = "added"
	Edited  ChangeKind = "changed"
	Same    ChangeKind = "unchanged"
)

// A Change is one page in two editions. From or To is nil if only one has it.
type Change struct {
	Kind     ChangeKind
	From, To *Page

	before, after *Edition
}

// Compare pairs all the pages of two editions: first the removed ones, then the
// moved, added, edited and same, each in navigation order.
func Compare(before, after *Edition) []Change {
	p := pairing{before: before, after: after, old: before.allPages(), fresh: after.allPages(), origin: map[*Page]*Page{}}
	p.pair(func(_ *Edition, page *Page) string { return site.Route(page.Key) }, nil)
	p.pair(func(_ *Edition, page *Page) string { return page.Path }, nil)
	p.pair(p.destination, nil)
	p.pair((*Edition).neutralText, nil)
	p.pair(func(_ *Edition, page *Page) string { return page.Title }, p.sharing(0.5))
	p.pair(func(_ *Edition, page *Page) string { return slug(page) }, p.sharing(0.5))
	p.pair(func(_ *Edition, page *Page) string { return slug(page) + "/" + page.Title }, p.sharing(0.15))

	var changes []Change
	for _, page := range p.old {
		changes = append(changes, Change{Removed, page, nil, before, after})
	}
	for _, page := range after.allPages() {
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
	order := []ChangeKind{Removed, Moved, Added, Edited, Same}
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })
	return changes
}

func (e *Edition) allPages() []*Page { return slices.Concat(e.Pages, e.Unlisted) }

// A pairing finds each page's earlier self, by the surest signs first.
type pairing struct {
	before, after *Edition
	old, fresh    []*Page // not yet paired
	origin        map[*Page]*Page
}

// pair joins pages that have the same sign, in order, if accept is nil or agrees.
func (p *pairing) pair(sign func(*Edition, *Page) string, accept func(old, fresh *Page) bool) {
	waiting, taken := map[string][]*Page{}, map[*Page]bool{}
	for _, page := range p.old {
		key := sign(p.before, page)
		waiting[key] = append(waiting[key], page)
	}
	p.fresh = slices.DeleteFunc(p.fresh, func(page *Page) bool {
		const maxTried = 4 // so that the cost stays linear
		key := sign(p.after, page)
		queue := waiting[key]
		i := slices.IndexFunc(queue[:min(len(queue), maxTried)], func(old *Page) bool { return accept == nil || accept(old, page) })
		if i >= 0 {
			p.origin[page], taken[queue[i]] = queue[i], true
			queue[i], waiting[key] = queue[0], queue[1:]
		}
		return i >= 0
	})
	p.old = slices.DeleteFunc(p.old, func(page *Page) bool { return taken[page] })
}

// destination is the page to which the later edition sends a page's address.
func (p *pairing) destination(e *Edition, page *Page) string {
	if e == p.before {
		if target, _, _ := p.after.addresses.follow(text.UnescapePath(page.Key)); target != nil {
			return target.Key
		}
	}
	return page.Key
}

// sharing accepts two pages if that part of the longer is in lines that both have.
func (p *pairing) sharing(part float64) func(old, fresh *Page) bool {
	return func(old, fresh *Page) bool {
		a, b := p.before.neutralText(old), p.after.neutralText(fresh)
		lines, shared := map[string]int{}, 0
		for line := range strings.Lines(a) {
			lines[line]++
		}
		for line := range strings.Lines(b) {
			if lines[line]--; lines[line] >= 0 {
				shared += len(line)
			}
		}
		return float64(shared) >= part*float64(max(len(a), len(b)))
	}
}

func slug(page *Page) string { return path.Base(site.Route(page.Key)) }

// ChangesUnder keeps the changes to pages under a prefix, which may be spelled
// as in either edition. It returns nil if neither has such a page.
func ChangesUnder(changes []Change, prefix string, wholeNames bool) (kept []Change) {
	if len(changes) == 0 {
		return nil
	}
	folder := "/" + strings.Trim(text.EscapePath(text.UnescapePath(pathOf(prefix))), "/*")
	under := map[*Page]bool{}
	for _, e := range []*Edition{changes[0].before, changes[0].after} {
		for i, allowed := range e.Under(prefix, wholeNames) {
			if page := e.Pages[i]; allowed {
				under[page], folder = true, page.withoutVersion(folder)
			}
		}
	}
	for _, c := range changes {
		if slices.ContainsFunc([]*Page{c.From, c.To}, func(p *Page) bool {
			return p != nil && (under[p] || strings.HasPrefix(p.Key+"/", trimFinalSlash(folder)+"/"))
		}) {
			kept = append(kept, c)
		}
	}
	return kept
}

// Listed reports whether either edition lists the page.
func (c Change) Listed() bool {
	return c.From != nil && c.before.Number(c.From) >= 0 || c.To != nil && c.after.Number(c.To) >= 0
}

func (c Change) sameText() bool {
	return c.From.Text == c.To.Text || c.before.neutralText(c.From) == c.after.neutralText(c.To)
}

// A FieldChange is a change to what is served about a page, beside its text.
type FieldChange struct {
	Name, From, To string
}

// Fields lists what differs about a page that both editions have.
func (c Change) Fields() []FieldChange {
	if c.From == nil || c.To == nil {
		return nil
	}
	fields := []FieldChange{{"title", c.From.Title, c.To.Title}, {"stability", c.From.Stability, c.To.Stability}}
	// A description that the front matter does not give is a part of the text.
	if c.From.content.declaredDescription != c.To.content.declaredDescription {
		fields = append(fields, FieldChange{"description", c.From.Description, c.To.Description})
	}
	return slices.DeleteFunc(fields, func(f FieldChange) bool { return f.From == f.To })
}

// A SectionChange is a section, less its subsections, that differs. The id of
// a removed one is that of the earlier edition.
type SectionChange struct {
	Kind        ChangeKind
	ID, Heading string
}

// Sections lists the sections that differ in a page that both editions have.
func (c Change) Sections() (changes []SectionChange) {
	if c.From == nil || c.To == nil {
		return nil
	}
	old := make(map[string]markdown.Section, len(c.From.Sections))
	for _, s := range c.From.Sections {
		old[s.Anchor] = s
	}
	for i, s := range c.To.Sections {
		if was, ok := old[s.Anchor]; !ok {
			changes = append(changes, SectionChange{Added, c.To.SectionID(i), s.Heading})
		} else if strings.TrimSpace(c.before.neutral(c.From, was.Start, was.End)) != strings.TrimSpace(c.after.neutral(c.To, s.Start, s.End)) {
			changes = append(changes, SectionChange{Edited, c.To.SectionID(i), s.Heading})
		}
		delete(old, s.Anchor)
	}
	for i, s := range c.From.Sections {
		if _, left := old[s.Anchor]; left {
			changes = append(changes, SectionChange{Removed, c.From.SectionID(i), s.Heading})
		}
	}
	return changes
}
