package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A Builder makes snapshots of one source. It parses a page once, however
// many versions and reloads have it. The zero value is ready; it builds one
// snapshot at a time.
type Builder struct {
	// Progress, if set, is told of each stage and page, from any goroutine.
	Progress func(stage string, done, total int)
	// Unindexed saves time where nothing is searched.
	Unindexed bool

	pagesOnly bool // no indexes, hash or dates from git, as in a State

	known   map[string][]*content // by path: of the previous snapshot, and of this one so far
	used    map[string][]*content
	indexes []*search.Index // the same

	knownSpecs, usedSpecs specFiles
}

// Build reads, parses, links and indexes the pages of one plan for each
// version, the default first. A faulty file becomes one of the snapshot's
// Problems, never an error.
func (b *Builder) Build(plans ...*Plan) *Snapshot {
	s := &Snapshot{About: plans[0].About, Config: plans[0].Site.Config, ConfigPath: plans[0].Site.ConfigPath, unnamed: plans[0].Site.Name == ""}
	if b.used = map[string][]*content{}; b.known == nil {
		b.known = map[string][]*content{}
	}
	b.knownSpecs, b.usedSpecs = b.usedSpecs, specFiles{}
	for i, plan := range plans {
		placed := b.place(plan)
		for n, planned := range plan.projects {
			if i > 0 && !plans[0].serves(planned.name) {
				continue
			}
			editions, problems := b.buildSite(plan, planned, placed[n], i > 0)
			s.adopt(planned, editions)
			if i == 0 { // other versions are past mending
				s.Problems = append(s.Problems, problems...)
				s.noteSilences(b.used)
			}
		}
	}
	b.knownSpecs = nil
	s.Problems = append(s.Problems, plans[0].Tree.Problems()...)
	if b.pagesOnly {
		s.arrange()
		return s
	}
	s.complete()
	b.known, b.indexes = b.used, nil
	for _, e := range s.Editions {
		b.indexes = append(b.indexes, e.Index)
	}
	return s
}

func (s *Snapshot) noteSilences(contents map[string][]*content) {
	s.Silences = map[string][]markdown.Silence{}
	for name, versions := range contents {
		if silences := versions[0].file.Silences; len(silences) > 0 {
			s.Silences[name] = silences
		}
	}
}

// adopt adds editions to their project, unless it has that version and locale.
func (s *Snapshot) adopt(planned plannedProject, editions []*Edition) {
	i := slices.IndexFunc(s.Projects, func(p *Project) bool { return p.Name == planned.name })
	if i < 0 {
		i, s.Projects = len(s.Projects), append(s.Projects, &Project{Name: planned.name, Description: planned.description, Site: planned.site})
	}
	project := s.Projects[i]
	for _, e := range editions {
		if !slices.ContainsFunc(project.Editions, func(other *Edition) bool {
			return other.Version.Name == e.Version.Name && other.Locale.Name == e.Locale.Name
		}) {
			e.Project, project.Editions = project, append(project.Editions, e)
		}
	}
}

// Join returns one snapshot of the projects of several.
func Join(about About, projects []*Project, problems []text.Problem) *Snapshot {
	s := &Snapshot{About: about, Projects: projects, Problems: problems}
	s.complete()
	return s
}

// complete derives the rest of a snapshot from its projects.
func (s *Snapshot) complete() {
	s.arrange()
	s.BuildHash = buildHash(s)
}

func (s *Snapshot) arrange() {
	s.Projects = slices.DeleteFunc(s.Projects, func(p *Project) bool { return len(p.Editions) == 0 })
	s.Editions = nil
	for _, project := range s.Projects {
		s.Editions = append(s.Editions, project.Editions...)
	}
	s.HasSkills = slices.ContainsFunc(s.Projects, func(p *Project) bool { return len(p.Editions[0].Attachments(SkillFile)) > 0 })
	s.mounted = sync.OnceValue(s.mount)
	slices.SortFunc(s.Problems, func(a, b text.Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	s.Problems = slices.Compact(s.Problems)
}

// A placedSite is a site whose files have been read and given their addresses.
type placedSite struct {
	contents []*content
	table    *addresses
	problems []text.Problem
}

// place reads all of a tree's sites before any page is parsed, so that none
// can include a file that another withholds.
func (b *Builder) place(plan *Plan) []placedSite {
	sites, excluded := make([]placedSite, len(plan.projects)), map[string]bool{}
	for n, planned := range plan.projects {
		contents := make([]*content, len(planned.files))
		b.each("reading", len(contents), func(i int) {
			name := planned.files[i]
			if known := slices.IndexFunc(b.known[name], func(c *content) bool { return plan.Tree.Unchanged(c.input) }); known >= 0 {
				contents[i] = b.known[name][known]
			} else {
				contents[i] = read(plan.Tree, name)
			}
		})
		table, problems := placePages(planned.site, contents)
		maps.Copy(excluded, table.excluded)
		table.excluded, sites[n] = excluded, placedSite{contents, table, problems}
	}
	return sites
}

// buildSite returns a site's editions. Of a further ref it takes only the
// default version: the older ones that its tree holds are other refs' to serve.
func (b *Builder) buildSite(plan *Plan, planned plannedProject, placed placedSite, further bool) ([]*Edition, []text.Problem) {
	contents, table, problems := placed.contents, placed.table, placed.problems
	attached := &gathering{tree: plan.Tree, table: table, contents: contents, knownSpecs: b.knownSpecs, usedSpecs: b.usedSpecs, files: planned.files}
	attached.run()
	problems = append(problems, attached.problems...)
	scopes := table.scopes(further)
	pages := slices.DeleteFunc(slices.Clone(table.pages), func(p *Page) bool {
		return further && p.placement.Version != "" && p.placement.Version != scopes[0].Version
	})
	b.each("parsing", len(pages), func(i int) { pages[i].fill(b.parse(surroundings{plan.Tree, table, pages[i]})) })

	for _, page := range pages {
		contents[table.files[page.serial]] = page.content
	}
	for _, c := range contents {
		b.remember(c)
	}
	if b.pagesOnly {
		table.contents = contents // a State gathers their problems itself, and again after an edit
	} else {
		problems = append(problems, problemsOf(pages, contents)...)
	}
	revision := plan.Tree.Revision(inputsOf(contents, attached.inputs))
	revision.Remote = cmp.Or(planned.site.Config.Repository, plan.Site.Config.Repository, revision.Remote)

	if !further && !b.pagesOnly {
		for name, day := range plan.Tree.LastChanged(planned.files) {
			if page := table.byPath(name); page != nil && page.Changed == "" && !revision.Changed[name] {
				page.Changed = day
			}
		}
	}

	var editions []*Edition
	for _, scope := range scopes {
		e := newEdition(table, scope)
		if e.Revision = revision; plan.Version != "" && scope.Version == scopes[0].Version {
			e.Version = site.Variant{Name: plan.Version}
		}
		if !further || len(e.Pages) > 0 {
			editions = append(editions, e)
		}
	}
	if !b.pagesOnly && !b.Unindexed {
		b.index(editions)
	}
	return editions, problems
}

func problemsOf(pages []*Page, contents []*content) (problems []text.Problem) {
	for _, page := range pages {
		problems = append(problems, page.Problems...)
	}
	for _, c := range contents {
		problems = append(problems, c.file.Problems...)
	}
	return problems
}

func (b *Builder) remember(c *content) {
	if c.fresh { // it is no page
		c.file, c.fresh = c.file.WithoutBody(), false
	}
	for _, cache := range []map[string][]*content{b.known, b.used} {
		if name := c.file.Path; !slices.Contains(cache[name], c) {
			cache[name] = append(cache[name], c)
		}
	}
}

func inputsOf(contents []*content, attached []source.Input) func(func(source.Input) bool) {
	return func(yield func(source.Input) bool) {
		for _, in := range attached {
			if !yield(in) {
				return
			}
		}
		for _, c := range contents {
			if !yield(c.input) {
				return
			}
			for _, in := range c.includes {
				if !in.withheld && !yield(in.Input) {
					return
				}
			}
		}
	}
}

func (b *Builder) each(stage string, n int, do func(i int)) {
	var done atomic.Int64
	parallel.Each(n, func(i int) {
		do(i)
		if b.Progress != nil {
			b.Progress(stage, int(done.Add(1)), n)
		}
	})
}
