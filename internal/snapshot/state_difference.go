package snapshot

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/text"
)

// A Difference is the part of two states in which one can have a fault that the other has not.
type Difference struct {
	// Layout is set unless the two have the same files, settings, addresses and navigation.
	Layout bool

	tables   []*addresses    // of both states
	pages    map[string]bool // by file
	problems map[string]bool // the same
}

// Differ finds the pages that differ in their text or in where a link of
// theirs ends. It returns nil if anything may be judged otherwise.
func Differ(before, after *State) *Difference {
	if !maps.Equal(before.Config.Checks, after.Config.Checks) || !slices.EqualFunc(before.Projects, after.Projects, judgeAnchorsAlike) {
		return nil
	}
	d := &Difference{Layout: before.settings != after.settings, pages: map[string]bool{}, problems: map[string]bool{}}
	old := before.allLeads(nil)
	for n, leads := range after.allLeads(before) {
		from, to := before.Projects[n].table(), after.Projects[n].table()
		d.tables = append(d.tables, from, to)
		for serial, page := range to.pages {
			if !d.Layout && from.pages[serial] == page && sameLeads(old[n][serial], leads[serial]) {
				continue
			}
			if was := from.byPath(page.Path); was == nil || was.content != page.content || !sameLeads(old[n][was.serial], leads[serial]) {
				d.pages[page.Path] = true
			}
		}
		for _, page := range from.pages {
			if d.Layout && to.paths[page.Path] == nil {
				d.pages[page.Path] = true
			}
		}
	}
	d.compareProblems(before, after)
	return d
}

func (d *Difference) compareProblems(before, after *State) {
	balance := map[text.Problem]int{}
	for _, problem := range before.Problems {
		balance[problem]--
	}
	for _, problem := range after.Problems {
		balance[problem]++
	}
	for problem, n := range balance {
		// Only a Markdown file's silences are known here.
		if name := problem.Path; n != 0 || !markdown.IsFileName(name) || !reflect.DeepEqual(before.Silences[name], after.Silences[name]) {
			d.problems[name] = true
		}
	}
}

// InProblems reports whether a file's Problems are part of the difference.
func (d *Difference) InProblems(path string) bool { return d.problems[path] }

// Pages returns those of a judge's pages that are part of the difference.
func (d *Difference) Pages(j *Judge) (pages []*Page) {
	for name := range d.pages {
		if page := j.table.byPath(name); page != nil {
			pages = append(pages, page)
		}
	}
	return pages
}

// Widen adds the pages that are made from any of some files, and reports whether there were more.
func (d *Difference) Widen(files map[string]bool) bool {
	had := len(d.pages)
	for _, t := range d.tables {
		for _, i := range t.using(files) {
			d.pages[t.contents[i].file.Path] = true
		}
	}
	return len(d.pages) > had
}

// A lead is where a link ends, if that is not simply at something that exists.
type lead struct {
	link    int32 // its place among the page's
	outcome Outcome
	detail  string   // the anchor, or why the page is withheld
	to      *content // of the page that has the anchor
}

func sameLeads(a, b []lead) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// siteLeads are a state's, by project and by a page's serial.
type siteLeads struct {
	once sync.Once
	all  [][][]lead
}

// allLeads follows the state's links, once. If like, whose own are known, has
// the same layout, only those from and to a page with another text are followed.
func (s *State) allLeads(like *State) [][][]lead {
	s.leads.once.Do(func() {
		for n, j := range s.Judges(s.Tree) {
			pages, leads := j.Pages(), make([][]lead, len(j.Pages()))
			if like != nil && like.settings == s.settings {
				copy(leads, like.leads.all[n])
				pages = staleLeads(like.Projects[n].table(), j.table, leads)
			}
			parallel.Each(len(pages), func(i int) { leads[pages[i].serial] = j.leads(pages[i]) })
			s.leads.all = append(s.leads.all, leads)
		}
	})
	return s.leads.all
}

// staleLeads returns the pages of a table for which the leads of another of its layout may not hold.
func staleLeads(from, to *addresses, leads [][]lead) (pages []*Page) {
	replaced := map[*content]bool{}
	for serial, page := range from.pages {
		if to.pages[serial] != page {
			replaced[page.content] = true
		}
	}
	for serial, page := range to.pages {
		if from.pages[serial] != page || slices.ContainsFunc(leads[serial], func(l lead) bool { return replaced[l.to] }) {
			pages = append(pages, page)
		}
	}
	return pages
}

func (j *Judge) leads(page *Page) (leads []lead) {
	var n int32
	for _, doc := range page.Documents() {
		for _, link := range doc.Links {
			switch d := j.Follow(page, link.From, link.Written); {
			case d.Page != nil && d.Anchor != "":
				// The page's content settles the rest, unless it lacks a file that Anchor reads all the same.
				if slices.ContainsFunc(d.Page.content.includes, func(in include) bool { return in.withheld || in.Target() == "" }) {
					d.Outcome = j.Anchor(d.Page, d.Anchor)
				}
				leads = append(leads, lead{n, d.Outcome, d.Anchor, d.Page.content})
			case d.Outcome != Reached:
				leads = append(leads, lead{n, d.Outcome, d.Reason, nil})
			}
			n++
		}
	}
	return leads
}
