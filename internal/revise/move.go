package revise

import (
	"fmt"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// Move gives a page, partial or draft another path. Links in and out,
// includes, navigation and golden queries follow, and its old address redirects.
func Move(state *snapshot.State, from, to string) (Result, error) {
	r, data, err := begin(state, from)
	if err != nil {
		return Result{}, err
	}
	if state.Tree.Has(to) {
		return Result{}, refuse("Choose a path that is free.", "%s exists already.", to)
	}
	r.to = to
	if err := r.apply(source.Change{Path: to, Data: data, MovedFrom: from}, source.Change{Path: from, Remove: true}); err != nil {
		return Result{}, err
	}
	move := site.Move{From: from, To: to, FromAddress: r.belowBase(state.PageOf(from))}
	if move.FromAddress != "" {
		page, err := r.movedPage(move)
		if err != nil {
			return Result{}, err
		}
		move.ToAddress = r.belowBase(page)
	}
	if err := r.amend(r.site().MovePage(r.after.Tree, move)); err != nil {
		return Result{}, err
	}
	if err := r.checkStanding(); err != nil {
		return Result{}, err
	}
	return r.finish()
}

// movedPage returns the page at its new path. On some sites only the navigation makes it one.
func (r *revision) movedPage(move site.Move) (*snapshot.Page, error) {
	if page := r.after.judges[r.project].Page(r.to); page != nil {
		return page, nil
	}
	move.ToAddress = move.FromAddress
	amendment, err := r.site().MovePage(r.after.Tree, move)
	if err != nil {
		return nil, err
	}
	trial, err := r.after.With(amendment.Changes)
	if err != nil {
		return nil, err
	}
	if page := trial.PageOf(r.to); page != nil {
		return page, nil
	}
	return nil, r.unserved()
}

func (r *revision) unserved() error {
	return refuse("Choose a path among the site's other pages.", "At %s the file would not be a page of this site, or another page has that address.", r.to)
}

// checkStanding refuses a move that would publish what is withheld, leave a locale, or take another page's address.
func (r *revision) checkStanding() error {
	was, now := r.before.judges[r.project], r.after.judges[r.project]
	if was.Withholds(r.file) && !now.Withholds(r.to) || was.Page(r.file) == nil && r.after.PageOf(r.to) != nil {
		return refuse("Choose a path of the same kind. To publish its text, write it as a new page.", "%s is withheld or a partial, and at %s it would be published.", r.file, r.to)
	}
	if was.Page(r.file) != nil && now.Page(r.to) == nil {
		return r.unserved()
	}
	if old, page := was.Page(r.file), now.Page(r.to); old != nil && old.Locale() != page.Locale() {
		return refuse("Choose a path in its own locale, or write a new page there and delete this one.",
			"At %s the page would be in the locale %s, and its links and navigation are those of %s.", r.to, page.Locale(), old.Locale())
	}
	if clashes(r.after) > clashes(r.before) {
		return refuse("Choose another path, or move that page first.", "At %s the page would have the address of another.", r.to)
	}
	return nil
}

func clashes(v view) (n int) {
	for _, problem := range v.Problems {
		if problem.Kind == text.KindAddresses {
			n++
		}
	}
	return n
}

// finish mends the links, and checks that each leads where it should.
func (r *revision) finish() (Result, error) {
	astray := r.pagesAstray()
	edits := append(r.mendSources(astray), r.mendGoldenQueries()...)
	if err := r.apply(edits...); err != nil {
		return Result{}, err
	}
	r.verify(astray)
	r.noteOtherPages()
	return r.result(), nil
}

// noteOtherPages tells of pages that a generator places by this one, such as its translations.
func (r *revision) noteOtherPages() {
	var notes []string
	for i, j := range r.before.judges {
		for _, page := range j.Pages() {
			switch now := r.after.judges[i].Page(page.Path); {
			case page.Path == r.file:
			case now == nil:
				notes = append(notes, fmt.Sprintf("%s is no longer served, since it depended on %s; move or delete it too.", page.Path, r.file))
			case now.Address != page.Address:
				notes = append(notes, fmt.Sprintf("%s is now at %s; redirect its old address, %s.", page.Path, now.Address, page.Address))
			}
		}
	}
	r.byHand = append(r.byHand, notes[:min(len(notes), maxListed)]...)
}
