package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/catalog"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// An inventory is the pages of one edition, as a snapshot or a server's catalog has them.
type inventory struct {
	catalog.Edition
	pages []inventoryPage
}

type inventoryPage struct {
	// key stands for the address. Source paths would not do: they depend on
	// whether the docs were copied out of their repository.
	key          string
	path, title  string // a catalog does not give these for an unlisted page
	sha256       string
	unlisted     bool
	sourceSHA256 string // nor this for any
}

func inventoriesOf(snap *snapshot.Snapshot) (all []*inventory) {
	for _, e := range snap.Editions {
		inv := &inventory{Edition: catalog.EditionOf(e)}
		for i, page := range slices.Concat(e.Pages, e.Unlisted) {
			inv.pages = append(inv.pages, inventoryPage{
				catalog.Listed(page).Key(), page.Path, page.Title, page.SHA256(), i >= len(e.Pages), page.SourceSHA256(),
			})
		}
		all = append(all, inv)
	}
	return all
}

// counterpart returns the edition among theirs that stands for one of ours, or
// nil. A default version may go by another name there, such as its branch's.
func counterpart(own *inventory, ours, theirs []*inventory) *inventory {
	single := func(all []*inventory) bool { return all[0].Project == all[len(all)-1].Project }
	sameProject := func(all []*inventory) []*inventory {
		return slices.DeleteFunc(slices.Clone(all), func(inv *inventory) bool { return !strings.EqualFold(inv.Project, own.Project) })
	}
	if !single(ours) || !single(theirs) {
		ours, theirs = sameProject(ours), sameProject(theirs)
	}
	var renamed *inventory
	for _, other := range theirs {
		switch {
		case other.Locale != own.Locale:
		case other.Version == own.Version:
			return other
		case own.Version != ours[0].Version || slices.ContainsFunc(ours, func(inv *inventory) bool { return inv.Version == other.Version }):
		case renamed == nil || renamed.SourceRevision != own.SourceRevision && other.SourceRevision == own.SourceRevision:
			renamed = other
		}
	}
	return renamed
}

// A comparison reports how a copy of the docs differs from their original.
type comparison struct {
	// copy and original are what messages call them.
	copy, original string
	report         func(Finding)
	differs        bool
	// compared are the copy's editions that stand for one of the original.
	compared []*inventory
}

func (c *comparison) difference(path, format string, values ...any) {
	c.differs = true
	c.report(Finding{Path: path, Message: fmt.Sprintf(format, values...)})
}

// snapshots compares each edition of the original with the copy's, and
// returns the copy's counterpart of the first.
func (c *comparison) snapshots(original, copied *snapshot.Snapshot) (first *inventory) {
	ours, theirs := inventoriesOf(original), inventoriesOf(copied)
	for _, own := range ours {
		other := counterpart(own, ours, theirs)
		c.editions(own, other)
		first = cmp.Or(first, other)
	}
	c.rest(theirs, original.BuildHash, copied.BuildHash)
	return first
}

func (c *comparison) editions(own, other *inventory) {
	if other == nil {
		c.difference("", "missing: %s lacks version %q, locale %q of %s, with %s", c.copy, own.Version, own.Locale, own.Project, text.Count(len(own.pages), "page"))
		return
	}
	c.compared = append(c.compared, other)
	rest := make(map[string]inventoryPage, len(other.pages))
	for _, page := range other.pages {
		rest[page.key] = page
	}
	for _, page := range own.pages {
		copied, found := rest[page.key]
		delete(rest, page.key)
		if !found {
			c.difference(page.path, "missing: %s lacks this page of %s", c.copy, c.original)
		} else {
			c.pages(page, copied)
		}
	}
	nameless := 0
	for _, page := range rest {
		if page.path == "" {
			nameless++
		} else {
			c.difference(page.path, "extra: %s has this page, and %s does not", c.copy, c.original)
		}
	}
	if nameless > 0 {
		c.difference("", "extra: in version %q, locale %q, %s has %s that %s does not", other.Version, other.Locale, c.copy, text.Count(nameless, "unlisted page"), c.original)
	}
}

func (c *comparison) pages(own, copied inventoryPage) {
	switch {
	case own.unlisted != copied.unlisted:
		c.difference(own.path, "changed: this page is unlisted in just one of %s and %s", c.copy, c.original)
	case own.sha256 == copied.sha256 && (copied.path == "" || own.title == copied.title):
	case copied.sourceSHA256 == "":
		c.difference(own.path, "changed: this page differs between %s and %s", c.copy, c.original)
	case own.sourceSHA256 != copied.sourceSHA256:
		c.difference(own.path, "stale: %s was built from another text of this page than %s has", c.copy, c.original)
	default:
		c.difference(own.path, "altered: this page's own file is the same, but %s serves another text than %s gives", c.copy, c.original)
	}
}

// revisions says what is amiss with the commit that a copy names. Without a
// commit on either side, there is nothing to compare.
func (c *comparison) revisions(own, other catalog.Edition, hint string) {
	if other.Dirty {
		c.report(Finding{Severity: Warning, Message: c.copy + " was built from files that were not committed", Hint: hint})
	}
	if own.SourceRevision != "" && other.SourceRevision != "" && own.SourceRevision != other.SourceRevision {
		c.report(Finding{
			Severity: Warning, Hint: hint,
			Message: fmt.Sprintf("%s names commit %s, and %s is at %s", c.copy, shortCommit(other.SourceRevision), c.original, shortCommit(own.SourceRevision)),
		})
	}
}

// rest reports the differences that no compared page shows. Further versions
// and projects are the operator's choice, but further locales come from the source.
func (c *comparison) rest(theirs []*inventory, ownBuild, otherBuild string) {
	for _, other := range theirs {
		sameVersion := func(inv *inventory) bool { return inv.Project == other.Project && inv.Version == other.Version }
		if !slices.Contains(c.compared, other) && slices.ContainsFunc(c.compared, sameVersion) {
			c.difference("", "extra: %s has version %q of %s in locale %q, and %s does not", c.copy, other.Version, other.Project, other.Locale, c.original)
		}
	}
	if !c.differs && len(c.compared) == len(theirs) && ownBuild != otherBuild {
		c.report(Finding{
			Severity: Warning, Message: fmt.Sprintf("%s has the pages of %s, but another buildHash", c.copy, c.original),
			Hint: "the navigation, redirects, descriptions or instructions differ, or Docent's release does; build it again",
		})
	}
}

func shortCommit(id string) string { return text.Head(id, 12) }
