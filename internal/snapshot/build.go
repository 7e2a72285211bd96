package snapshot

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A Plan is a detected site with the files that may be its pages.
type Plan struct {
	Site  *site.Site
	tree  *source.Tree
	files []string
}

// NewPlan detects the site in a tree. It reads no page, so it is quick.
func NewPlan(tree *source.Tree) (*Plan, error) {
	s, err := site.Detect(tree)
	if err != nil {
		return nil, err
	}
	files, err := s.Files(tree)
	return &Plan{s, tree, files}, err
}

// A Builder makes snapshots of one source, and parses only what changed
// between them. The zero value is ready; it builds one snapshot at a time.
type Builder struct {
	// Progress, if set, is told of each stage and page, from any goroutine.
	Progress func(stage string, done, total int)

	contents map[string]*content
	previous *Snapshot
}

// A content is what was made of one file. Once parsed, it is never changed.
type content struct {
	input source.Input
	file  markdown.File
	// withheld is set for a draft, and for a file that could not be read.
	withheld bool

	doc            *markdown.Document
	served, digest [sha256.Size]byte
}

// Build reads, parses, links and indexes the plan's pages. A file that is
// faulty becomes one of the snapshot's Problems, never an error.
func (b *Builder) Build(plan *Plan) *Snapshot {
	contents := make([]*content, len(plan.files))
	b.each("reading", len(contents), func(i int) {
		if contents[i] = b.contents[plan.files[i]]; contents[i] == nil || !plan.tree.Unchanged(contents[i].input) {
			contents[i] = read(plan.tree, plan.files[i])
		}
	})
	table, problems := placePages(plan.Site, contents)
	b.parse(plan, table)

	b.contents = make(map[string]*content, len(contents))
	for _, c := range contents {
		b.contents[c.file.Path] = c
	}
	for _, page := range table.pages {
		b.contents[page.Path] = page.content
		problems = append(problems, page.Problems...)
	}
	for _, c := range b.contents {
		problems = append(problems, c.file.Problems...)
	}

	edition := newEdition(plan.Site.Version, table)
	edition.arrange(plan.Site)
	edition.Revision = plan.tree.Revision(func(yield func(source.Input) bool) {
		for _, c := range b.contents {
			if !yield(c.input) {
				return
			}
		}
	})
	edition.Revision.Remote = cmp.Or(plan.Site.Config.Repository, edition.Revision.Remote)
	b.index(edition)

	b.previous = &Snapshot{Site: plan.Site, Edition: edition, Problems: sorted(append(problems, plan.tree.Problems()...))}
	b.previous.BuildHash = buildHash(b.previous)
	return b.previous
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

func read(tree *source.Tree, name string) *content {
	data, input, err := tree.Read(name)
	if err != nil {
		problem := text.Problem{Path: name, Message: fmt.Sprintf("it is not served: %v", err)}
		return &content{input: input, withheld: true, file: markdown.File{Path: name, Problems: []text.Problem{problem}}}
	}
	c := &content{input: input, file: markdown.Open(name, data)}
	if c.withheld = c.file.Meta.Draft(); c.withheld {
		c.file = c.file.WithoutBody()
	}
	return c
}

// parse gives each page its document. One that is unchanged is parsed again
// only if a link of it now leads elsewhere.
func (b *Builder) parse(plan *Plan, table *addresses) {
	moved := b.previous == nil || !table.equal(b.previous.Edition.addresses)
	restyled := b.previous != nil && (b.previous.Site.Dialect != plan.Site.Dialect || b.previous.Site.Root != plan.Site.Root)
	b.each("parsing", len(table.pages), func(i int) {
		page := table.pages[i]
		around := surroundings{table, page}
		c := page.content
		if c.doc != nil && (restyled || moved && !around.agreesWith(c.doc)) {
			if c = read(plan.tree, page.Path); c.withheld {
				c = page.content // it changed this instant, so a reload follows
			}
		}
		if c.doc == nil {
			c.doc = markdown.Parse(c.file, plan.Site.Dialect, around)
			c.file = c.file.WithoutBody()
			c.served, c.digest = hashDocument(c.doc)
		}
		page.content, page.Document = c, c.doc
		page.Stability = c.file.Meta.Get("stability").String()
	})
}

func (b *Builder) index(e *Edition) {
	if b.Progress != nil {
		b.Progress("indexing", 0, len(e.Pages))
	}
	pages := make([]search.Page, len(e.Pages))
	for i, inbound := range e.countInbound() {
		page := e.Pages[i]
		pages[i] = search.Page{Inbound: inbound, Content: search.Content{
			Doc: page.Document, Address: unescapePath(page.Address), Keywords: keywords(page),
		}}
	}
	var earlier *search.Index
	if b.previous != nil {
		earlier = b.previous.Edition.Index
	}
	e.Index = search.New(pages, search.English, earlier)
}

func keywords(page *Page) string {
	meta := page.content.file.Meta
	return strings.Join(append(meta.Get("keywords").Strings(), meta.Get("tags").Strings()...), ", ")
}

func sorted(problems []text.Problem) []text.Problem {
	slices.SortFunc(problems, func(a, b text.Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}
