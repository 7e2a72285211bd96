package revise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// A standpoint is a file as one page shows it: its own, or one that it includes.
type standpoint struct {
	project int
	// page and file are paths from before the revision.
	page, file string
}

// moved returns where a file is after the revision.
func (r *revision) moved(file string) string {
	if file == r.file && !r.deletes {
		return r.to
	}
	return file
}

// bearing follows a link. A URL may lead into another project, whose number it returns.
func (v view) bearing(project int, page, file, target string) (snapshot.Bearing, int) {
	from := v.judges[project].Standpoint(page)
	b := v.judges[project].Bearing(from, file, target)
	for i := 0; b.Page == nil && i < len(v.judges) && !markdown.IsInternal(target); i++ {
		if other := v.judges[i].Bearing(from, file, target); other.Page != nil {
			return other, i
		}
	}
	return b, project
}

// A course is where one link led, and where it must lead now.
type course struct {
	from    standpoint
	project int // that it leads into
	was     snapshot.Bearing
	goal    snapshot.Place
	anchor  string
}

// courseOf returns false for a link that led nowhere, or to no place that a revision can affect.
func (r *revision) courseOf(from standpoint, target string) (course, bool) {
	was, project := r.before.bearing(from.project, from.page, from.file, target)
	return r.aim(course{from: from, project: project, was: was}), was.Outcome != snapshot.Missing && was.Place != snapshot.Place{}
}

// aim sets a course's goal and anchor.
func (r *revision) aim(c course) course {
	was := c.was
	c.goal, c.anchor = was.Place, was.Anchor
	j, file := r.after.judges[c.project], was.Place.File
	if file == r.file {
		file = r.to
	}
	if was.Page != nil || markdown.IsFileName(was.Place.File) {
		c.goal = j.Standpoint(file).Place()
	}
	if r.deletes && was.Place.File == r.file {
		if c.anchor = cmp.Or(r.anchor, c.anchor); j.Anchor(j.Standpoint(file), c.anchor) != snapshot.Reached {
			c.anchor = ""
		}
	} else if c.anchor != "" {
		c.anchor = r.newAnchor(c.project, file, c.anchor)
	}
	return c
}

// follow returns where a target leads now from a course's start, and whether that is its goal.
func (r *revision) follow(c course, target string) (now snapshot.Bearing, arrives bool) {
	now, _ = r.after.bearing(c.from.project, r.moved(c.from.page), r.moved(c.from.file), target)
	switch {
	case c.goal == snapshot.Place{}, now.Outcome == snapshot.Missing && c.was.Destination.File+pathOf(c.was.Page) != "", now.Redirected && !c.was.Redirected:
		return now, false
	case c.goal.File == "":
		return now, now.Address == c.goal.Address || now.Page != nil
	}
	// A redirect has an anchor of its own, which no spelling changes.
	return now, now.Place.File == c.goal.File && (now.Anchor == c.anchor || now.Redirected && (now.Anchor == c.was.Anchor || r.deletes))
}

func pathOf(page *snapshot.Page) string {
	if page == nil {
		return ""
	}
	return page.Path
}

// keepsWay reports whether a link is resolved as it was.
func (c course) keepsWay(now snapshot.Bearing) bool {
	if c.was.ByAddress {
		return now.ByAddress
	}
	return now.ByFile || !c.was.ByFile
}

// isReaddressed reports whether the link spells an address that has changed,
// if only by an ending that the judge forgives and a web server may not.
func (c course) isReaddressed() bool { return c.was.ByAddress && c.goal.Address != c.was.Address }

// A pageKey names a page by its project and its path before the revision.
type pageKey struct {
	project int
	path    string
}

// pagesAstray goes once over the site's links, and returns the pages on which
// one no longer leads where it should, with the files that have those.
func (r *revision) pagesAstray() map[pageKey][]string {
	astray := map[pageKey][]string{}
	for project, j := range r.before.judges {
		pages := j.Pages()
		files := make([][]string, len(pages))
		parallel.Each(len(pages), func(i int) {
			positions := positionsIn(pages[i].Documents())
			r.eachLink(project, pages[i], func(c course, link markdown.Link, doc, _ int) {
				if now, arrives := r.follow(c, link.Written); !arrives || !c.keepsWay(now) || c.isReaddressed() {
					file, _ := positions[doc](link.Target.Start)
					files[i] = append(files[i], file, c.from.file)
				}
			})
		})
		for i, page := range pages {
			if files[i] != nil {
				astray[pageKey{project, page.Path}] = files[i]
			}
		}
	}
	return astray
}

func positionsIn(documents []*markdown.Document) (positions []func(int32) (string, int)) {
	for _, doc := range documents {
		positions = append(positions, doc.Positions())
	}
	return positions
}

// eachLink visits the links of a page that led somewhere, with the numbers of their document and of themselves.
func (r *revision) eachLink(project int, page *snapshot.Page, visit func(c course, link markdown.Link, doc, n int)) {
	if r.after.judges[project].Page(r.moved(page.Path)) == nil {
		return
	}
	for d, doc := range page.Documents() {
		for n, link := range doc.Links {
			if c, ok := r.courseOf(standpoint{project, page.Path, cmp.Or(link.From, page.Path)}, link.Written); ok {
				visit(c, link, d, n)
			}
		}
	}
}

// verify judges the links as the mended pages have them, and notes those that are still astray.
func (r *revision) verify(astray map[pageKey][]string) {
	edited := func(file string) bool { return r.changes[r.moved(file)].Path != "" }
	for project, j := range r.before.judges {
		for _, page := range j.Pages() {
			now := r.after.judges[project].Page(r.moved(page.Path))
			if now == nil || astray[pageKey{project, page.Path}] == nil && !edited(page.Path) && !slices.ContainsFunc(page.Included(), edited) {
				continue
			}
			was, documents := page.Documents(), now.Documents()
			if !slices.EqualFunc(was, documents, func(a, b *markdown.Document) bool { return len(a.Links) == len(b.Links) }) {
				if !r.site().IsSetting(r.after.Tree, now.Path) && !r.included {
					r.byHand = append(r.byHand, now.Path+" does not have the same links as before; preview it, and check what it includes.")
				}
				continue
			}
			positions := positionsIn(documents)
			r.eachLink(project, page, func(c course, _ markdown.Link, doc, n int) {
				link := documents[doc].Links[n]
				if _, arrives := r.follow(c, link.Written); !arrives {
					file, line := positions[doc](link.Target.Start)
					r.fail(file, line, strings.TrimSpace(link.Written))
				}
			})
		}
	}
}
