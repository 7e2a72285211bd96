package revise

import (
	"strings"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// Delete removes a file and its place in the navigation. Links to it, and its
// address, then lead to the page redirectTo; without one, it must have no links.
func Delete(state *snapshot.State, file, redirectTo string) (Result, error) {
	r, _, err := begin(state, file)
	if err != nil {
		return Result{}, err
	}
	r.deletes, r.to = true, ""
	move := site.Move{From: file, FromAddress: r.belowBase(state.PageOf(file))}
	if redirectTo != "" {
		page, anchor, err := r.findPage(redirectTo)
		if err != nil {
			return Result{}, err
		}
		r.to, r.anchor = page.Path, anchor
		move.To, move.ToAddress = page.Path, strings.TrimSuffix(r.belowBase(page)+"#"+anchor, "#")
	}
	if err := r.apply(source.Change{Path: file, Remove: true}); err != nil {
		return Result{}, err
	}
	if err := r.amend(r.site().RemovePage(r.after.Tree, move)); err != nil {
		return Result{}, err
	}
	result, err := r.finish()
	var refusal *Refusal
	switch {
	case err != nil:
		return Result{}, err
	case r.included:
		refusal = refuse("Take those includes out first.", "Other files include %s.", file)
	case redirectTo == "" && len(r.unmended) > 0:
		refusal = refuse("Give redirectTo, the page that they shall lead to, or take them out first.", "%s has %s to it.", file, text.Count(len(r.unmended), "link"))
	default:
		return result, nil
	}
	refusal.Links = r.listed()
	return Result{}, refusal
}

// findPage returns another page of the file's site, by its file or address, and the anchor that the name has.
func (r *revision) findPage(name string) (*snapshot.Page, string, error) {
	matches := snapshot.Find(r.before.Projects[r.project].Editions, name)
	if len(matches) == 0 || matches[0].Page == nil || matches[0].Page.Path == r.file {
		return nil, "", refuse("Give the path or address of a page that stays.", "%q is no other page of this site.", text.Shorten(name, 200))
	}
	page, anchor := matches[0].Page, matches[0].Anchor
	if r.before.judges[r.project].Anchor(page, anchor) == snapshot.Missing {
		return nil, "", refuse("Name one of its headings, or leave the anchor out.", "%s has no anchor %q.", page.Path, text.Shorten(anchor, 200))
	}
	return page, anchor, nil
}
