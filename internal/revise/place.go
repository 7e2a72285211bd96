package revise

import (
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// Place puts a page in the navigation: in a group such as "Guides > Basics",
// after the page that after names, under a label. Each may be empty.
func Place(state *snapshot.State, file, group, after, label string) (Result, error) {
	r, _, err := begin(state, file)
	if err != nil {
		return Result{}, err
	}
	page := state.PageOf(file)
	noPage := refuse("Name a page that is served.", "%s is a draft or a partial, so it has no place in the navigation.", file)
	if page == nil && !r.site().NavigationMakesPages() {
		return Result{}, noPage
	}
	place := site.Place{File: file, Address: r.belowBase(page), Group: group, Label: label}
	if after != "" {
		other, _, err := r.findPage(after)
		if err != nil {
			return Result{}, err
		}
		place.After, place.AfterAddress = other.Path, r.belowBase(other)
	}
	if err := r.amend(r.site().PlacePage(state.Tree, place)); err != nil {
		return Result{}, err
	}
	if r.after.PageOf(file) == nil {
		return Result{}, noPage
	}
	return r.result(), nil
}
