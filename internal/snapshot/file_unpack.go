package snapshot

import (
	"cmp"
	"slices"
	"sync"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/record"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// What a loaded item is taken to cost, in bytes, so that a small file cannot
// describe a snapshot that fills the memory.
const (
	pageCost, listingCost, editionCost = 512, 128, 1024
	// textPerCost is how many bytes of an edition's text count as one, should it be indexed anew.
	textPerCost = 64
)

// unpack returns a snapshot that is yet to be completed, and what each edition's index is made of.
func unpack(pages []byte, name string) (*Snapshot, []search.Corpus, error) {
	u := unpacker{Coder: record.NewReader(pages)}
	var r snapshotRecord
	r.fields(u.Coder)
	s := u.snapshot(&r, name)
	if err := u.Err(); err != nil {
		return nil, nil, err
	}
	return s, u.corpora, nil
}

// An unpacker makes a snapshot of records, and trusts none of their references.
type unpacker struct {
	*record.Coder
	contents []content
	tables   []*addresses
	corpora  []search.Corpus // by edition
}

func (u *unpacker) snapshot(r *snapshotRecord, name string) *Snapshot {
	if !u.Spend(pageCost * int64(len(r.contents))) {
		return nil
	}
	s := &Snapshot{
		About: About{
			Name: cmp.Or(r.name, name), Description: r.description, Instructions: r.instructions,
			RequireVersion: r.requireVersion, NoMCP: r.config.MCP.Off(), Tools: r.config.Tools,
		},
		Config: r.config, ConfigPath: r.configPath, Problems: r.problems, Silences: map[string][]markdown.Silence{}, unnamed: r.name == "",
	}
	for _, silence := range r.silences {
		s.Silences[silence.path] = append(s.Silences[silence.path], silence.Silence)
	}
	u.contents = make([]content, len(r.contents))
	for i := range r.contents {
		stored, c := &r.contents[i], &u.contents[i]
		c.doc, c.keywords, c.declaredDescription = &stored.doc, stored.keywords, stored.declaredDescription
		copy(c.file.SHA256[:], stored.sourceSHA256)
	}
	var hashing sync.WaitGroup
	defer hashing.Wait()
	hashing.Go(func() {
		parallel.Each(len(u.contents), func(i int) {
			c := &u.contents[i]
			c.served, c.digest = hashDocument(c.doc)
		})
	})
	for i := range r.sites {
		u.tables = append(u.tables, u.table(&r.sites[i]))
	}
	pages := 0
	for _, stored := range r.projects {
		project := &Project{Name: cmp.Or(stored.name, name), Description: stored.description}
		for i := range stored.editions {
			e := u.edition(&stored.editions[i])
			// Doctor reads every page of a project's first site.
			if u.Err() != nil || i == 0 && !u.Require(!slices.ContainsFunc(e.addresses.pages, func(p *Page) bool { return p.Document == nil }), "a project's first site") {
				return nil
			}
			e.Project, project.Site, project.Editions = project, cmp.Or(project.Site, e.Site()), append(project.Editions, e)
			pages += len(e.Pages) + len(e.Unlisted)
		}
		s.Projects = append(s.Projects, project)
	}
	u.Require(pages > 0, "the number of pages")
	return s
}

func (u *unpacker) table(r *siteRecord) *addresses {
	if !u.Spend(editionCost + int64(len(r.pages))*int64(pageCost+len(r.origin))) {
		return nil
	}
	t := newAddresses(&site.Site{
		Config: r.config, ConfigPath: r.configPath, Generator: r.generator, GeneratorPath: r.generatorPath,
		Name: r.name, Description: r.description, Instructions: r.instructions,
		Origin: r.origin, Base: r.base, Root: r.root, LinksOmitBase: r.linksOmitBase,
		Versions: r.versions, Locales: r.locales, Guesses: r.guesses, Redirects: r.redirects[r.aliases:],
	}, len(r.pages))
	t.redirects, t.attachments = r.redirects, r.attachments
	for _, digest := range r.withheld {
		t.withheldRoutes[digest] = true
	}
	for _, p := range r.pages {
		if !u.Require(p.content >= 0 && p.content <= len(u.contents), "a page's content") {
			return nil
		}
		page := &Page{Path: p.path, Address: p.address, Stability: p.stability, Changed: p.date, placement: site.Placement{
			Address: p.belowBase, Scope: site.Scope{Version: p.version, Locale: p.locale}, Unsearched: p.unsearched,
		}}
		if p.unlisted {
			page.placement.State = site.Unlisted
		}
		if p.content > 0 {
			page.content = &u.contents[p.content-1]
			page.Document = page.content.doc
		}
		t.add(page, text.UnescapePath(p.address))
		page.Key = p.key
	}
	return t
}

func (u *unpacker) edition(r *editionRecord) *Edition {
	if !u.Require(r.site >= 0 && r.site < len(u.tables), "an edition's site") {
		return nil
	}
	t := u.tables[r.site]
	e := &Edition{
		Version: r.version, Locale: r.locale, addresses: t, scope: r.scope, lacks: r.lacks, numbers: slices.Repeat([]int32{-1}, len(t.pages)),
		Revision: source.Revision{Commit: r.commit, Dirty: r.dirty, Remote: r.remote, Changed: map[string]bool{}},
	}
	for _, name := range r.changed {
		e.Revision.Changed[name] = true
	}
	cost, listed := int64(editionCost+4*len(t.pages)+len(t.site.Name)+len(t.site.Instructions)), 0
	for _, redirect := range t.redirects { // each edition hashes them
		cost += int64(len(redirect.From) + len(redirect.To) + len(redirect.ToFile) + 1)
	}
	for _, a := range t.attachments {
		cost += int64(listingCost + len(a.Kind) + len(a.Group) + len(a.Name))
	}
	for _, page := range t.pages {
		if !e.has(page) || !u.Require(page.Document != nil, "an edition's page") {
			continue
		}
		if page.placement.State == site.Listed {
			listed++
		} else {
			e.Unlisted = append(e.Unlisted, page)
		}
		e.HasCode = e.HasCode || len(page.Code) > 0
		cost += int64(listingCost + len(page.Path) + len(page.URL) + len(page.Stability) + len(page.content.keywords) + len(page.Text)/textPerCost)
	}
	if !u.Spend(cost) {
		return nil
	}
	corpus := search.Corpus{Pages: make([]search.Page, len(r.listed)), Language: search.LanguageOf(r.locale.Name)}
	for i, l := range r.listed {
		page := u.listedPage(e, l.page)
		if !u.Require(page != nil && e.Number(page) < 0, "an edition's list of pages") {
			return nil
		}
		e.list(page, l.group)
		corpus.Pages[i] = page.indexed(l.inbound)
	}
	u.Require(len(e.Pages) == listed, "an edition's list of pages")
	e.Navigation, u.corpora = u.nodes(e, r.navigation), append(u.corpora, corpus)
	return e
}

func (u *unpacker) listedPage(e *Edition, serial int) *Page {
	pages := e.addresses.pages
	if !u.Require(serial >= 0 && serial < len(pages) && e.has(pages[serial]) && pages[serial].placement.State == site.Listed, "a listed page") {
		return nil
	}
	return pages[serial]
}

func (u *unpacker) nodes(e *Edition, records []nodeRecord) (nodes []*Node) {
	for _, r := range records {
		node := &Node{Title: r.title, Link: r.link, Folder: r.folder, Children: u.nodes(e, r.children)}
		if r.page != 0 {
			node.Page = u.listedPage(e, r.page-1)
		}
		nodes = append(nodes, node)
	}
	return nodes
}
