package snapshot

import (
	"maps"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/source"
)

// reworded returns the state after changes that leave every file in its place,
// with its title. It shares all but the pages whose text they alter. For any
// other changes it returns nil.
func (s *State) reworded(tree *source.Tree, changes []source.Change) *State {
	changed := map[string]bool{}
	for _, change := range changes {
		if change.Remove || !markdown.IsFileName(change.Path) || s.settings.HasRead(change.Path) || s.attaches(change.Path) || isSkillEntry(change.Path) {
			return nil
		}
		if _, in, err := s.Tree.Read(change.Path); err != nil || in.Target() != change.Path {
			return nil
		}
		changed[change.Path] = true
	}
	next := s.over(tree)
	next.leads, next.Silences = &siteLeads{}, maps.Clone(s.Silences)
	sameProblems := true
	for _, project := range next.Projects {
		old := project.table()
		table, renewed := old.reworded(tree, changed)
		if table == nil {
			return nil
		}
		for _, i := range renewed {
			was, c := old.contents[i], table.contents[i]
			sameProblems = sameProblems && slices.Equal(was.file.Problems, c.file.Problems) && (c.doc == nil || slices.Equal(was.doc.Problems, c.doc.Problems))
			if delete(next.Silences, c.file.Path); len(c.file.Silences) > 0 {
				next.Silences[c.file.Path] = c.file.Silences
			}
		}
		for _, e := range project.Editions {
			e.moveTo(table)
		}
	}
	if !sameProblems {
		next.gatherProblems()
	}
	return next
}

func (s *State) attaches(name string) bool {
	return slices.ContainsFunc(s.Projects, func(p *Project) bool {
		return slices.ContainsFunc(p.table().attachments, func(a *Attachment) bool { return a.Path == name })
	})
}

// isComposite reports whether a content is made from another file than its own.
func (c *content) isComposite() bool { return len(c.includes) > 0 || c.input.Target() != c.file.Path }

// using returns the places of the contents that are made from any of some files.
func (t *addresses) using(files map[string]bool) (places []int) {
	isOne := func(in source.Input) bool { return files[in.Path] || files[in.Target()] }
	for _, i := range t.composites {
		if c := t.contents[i]; isOne(c.input) || slices.ContainsFunc(c.includes, func(in include) bool { return isOne(in.Input) }) {
			places = append(places, i)
		}
	}
	for name := range files {
		if i, found := slices.BinarySearchFunc(t.contents, name, func(c *content, name string) int { return strings.Compare(c.file.Path, name) }); found {
			places = append(places, i)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// reworded returns a table of the same layout, and the places of the contents
// that it made anew, or nil if the layout may not hold.
func (t *addresses) reworded(tree *source.Tree, changed map[string]bool) (_ *addresses, renewed []int) {
	next := &addresses{siteLayout: t.siteLayout, pages: slices.Clone(t.pages), contents: slices.Clone(t.contents)}
	var pages []*Page
	renewed = t.using(changed)
	for _, i := range renewed {
		was := t.contents[i]
		c := read(tree, was.file.Path)
		if c.unreadable || was.unreadable || !c.file.PlacedLike(was.file) {
			return nil, nil
		}
		next.contents[i] = c
		if old := t.byPath(c.file.Path); old != nil {
			page := *old
			page.content, next.pages[page.serial], pages = c, &page, append(pages, &page)
		} else {
			c.file, c.fresh = c.file.WithoutBody(), false
		}
	}
	var b Builder
	parallel.Each(len(pages), func(i int) { pages[i].fill(b.parse(surroundings{tree, next, pages[i]})) })
	if slices.ContainsFunc(pages, func(page *Page) bool { return page.Title != t.current(page).Title }) {
		return nil, nil // the navigation has it
	}
	next.composites = slices.Concat(t.composites, renewed)
	slices.Sort(next.composites)
	next.composites = slices.DeleteFunc(slices.Compact(next.composites), func(i int) bool { return !next.contents[i].isComposite() })
	return next, renewed
}

// moveTo gives a copy of an edition the pages of another table of its layout.
func (e *Edition) moveTo(t *addresses) {
	replaced := map[*Page]*Page{}
	for serial, old := range e.addresses.pages {
		if page := t.pages[serial]; page != old && e.has(page) {
			replaced[old] = page
		}
	}
	if e.addresses = t; len(replaced) == 0 {
		return
	}
	e.Pages, e.Unlisted = slices.Clone(e.Pages), slices.Clone(e.Unlisted)
	for old, page := range replaced {
		if n := e.Number(page); n >= 0 {
			e.Pages[n] = page
		} else {
			e.Unlisted[slices.Index(e.Unlisted, old)] = page
		}
	}
	e.Navigation, _ = withPages(e.Navigation, replaced)
	hasCode := func(page *Page) bool { return len(page.Code) > 0 }
	e.HasCode = slices.ContainsFunc(e.Pages, hasCode) || slices.ContainsFunc(e.Unlisted, hasCode)
}

// withPages copies only the nodes that lead to a replaced page.
func withPages(nodes []*Node, replaced map[*Page]*Page) (_ []*Node, differs bool) {
	for i, node := range nodes {
		children, below := withPages(node.Children, replaced)
		page := replaced[node.Page]
		if page == nil && !below {
			continue
		}
		if !differs {
			nodes, differs = slices.Clone(nodes), true
		}
		own := *node
		if own.Children, nodes[i] = children, &own; page != nil {
			own.Page = page
		}
	}
	return nodes, differs
}
