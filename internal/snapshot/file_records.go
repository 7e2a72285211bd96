package snapshot

import (
	"crypto/sha256"
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/record"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// These records are the lasting part of a snapshot file, which every later
// release must read. The fields methods give their stored order: add to the end
// of one, and never move or remove a field. Records refer to each other by
// their place in a list, counted from 1 where 0 means none.

type snapshotRecord struct {
	// name is empty where it would be that of a folder on the builder's machine.
	name, description, instructions string
	requireVersion                  bool
	config                          config.Config
	configPath                      string
	contents                        []contentRecord
	sites                           []siteRecord
	projects                        []projectRecord
	problems                        []text.Problem
	silences                        []silenceRecord
}

func (r *snapshotRecord) fields(c *record.Coder) {
	c.Strings(&r.name, &r.description, &r.instructions, &r.configPath)
	c.Bools(&r.requireVersion)
	c.Record(func() { r.config.Record(c) })
	record.LongList(c, &r.contents, func(c *record.Coder, content *contentRecord) { content.fields(c) })
	record.List(c, &r.sites, func(s *siteRecord) { s.fields(c) })
	record.List(c, &r.projects, func(p *projectRecord) {
		c.Strings(&p.name, &p.description)
		record.List(c, &p.editions, func(e *editionRecord) { e.fields(c) })
	})
	markdown.RecordProblems(c, &r.problems)
	record.List(c, &r.silences, func(s *silenceRecord) {
		c.String(&s.path)
		record.Int(c, &s.Line)
		record.Values(c, &s.Checks, (*record.Coder).String)
	})
}

// A contentRecord is a parsed file, which any number of versions may share.
type contentRecord struct {
	sourceSHA256                  []byte
	keywords, declaredDescription string
	doc                           markdown.Document
}

func (r *contentRecord) fields(c *record.Coder) {
	c.Bytes(&r.sourceSHA256)
	c.Strings(&r.keywords, &r.declaredDescription)
	c.Record(func() { r.doc.Record(c) })
	c.Require(len(r.sourceSHA256) == sha256.Size, "a source's hash")
}

// A siteRecord is one project in one tree.
type siteRecord struct {
	config                          config.Config
	configPath                      string
	generator, generatorPath        string
	name, description, instructions string
	origin, base, root              string
	linksOmitBase                   bool
	versions, locales               []site.Variant
	guesses                         []site.Guess
	pages                           []pageRecord
	redirects                       []site.Redirect
	// withheld holds a digest of each address that no redirect may give away.
	withheld []string
	// aliases counts the first redirects, which are pages' own old addresses.
	aliases     int
	attachments []*Attachment
}

func (r *siteRecord) fields(c *record.Coder) {
	c.Record(func() { r.config.Record(c) })
	c.Strings(&r.configPath, &r.generator, &r.generatorPath, &r.name, &r.description, &r.instructions, &r.origin, &r.base, &r.root)
	c.Bools(&r.linksOmitBase)
	for _, variants := range []*[]site.Variant{&r.versions, &r.locales} {
		record.List(c, variants, func(v *site.Variant) { c.Strings(&v.Name, &v.Label) })
		c.Require(len(*variants) > 0, "a site's list of versions or locales")
	}
	record.List(c, &r.guesses, func(g *site.Guess) { c.Strings(&g.Key, &g.Message) })
	record.List(c, &r.pages, func(p *pageRecord) { p.fields(c) })
	record.List(c, &r.redirects, func(to *site.Redirect) { c.Strings(&to.From, &to.To, &to.ToFile) })
	record.Values(c, &r.withheld, (*record.Coder).String)
	record.Int(c, &r.aliases)
	c.Require(r.aliases >= 0 && r.aliases <= len(r.redirects), "a count of aliases")
	record.List(c, &r.attachments, func(a **Attachment) {
		if c.Reading() {
			*a = &Attachment{}
		}
		(*a).fields(c)
	})
}

type pageRecord struct {
	// content is 0 for a page of a version that this tree does not serve.
	content                          int
	path, address, key, belowBase    string
	version, locale, stability, date string
	unlisted, unsearched             bool
}

func (r *pageRecord) fields(c *record.Coder) {
	record.Int(c, &r.content)
	c.Strings(&r.path, &r.address, &r.key, &r.belowBase, &r.version, &r.locale, &r.stability, &r.date)
	c.Bools(&r.unlisted, &r.unsearched)
	c.Require(strings.HasPrefix(r.address, "/"), "a page's address")
}

type projectRecord struct {
	name, description string
	editions          []editionRecord
}

type editionRecord struct {
	site            int
	scope           site.Scope
	version, locale site.Variant
	commit, remote  string
	dirty           bool
	changed         []string // the pages that differ from the commit
	listed          []listingRecord
	navigation      []nodeRecord
	lacks           lacking
}

type listingRecord struct {
	page, inbound int
	group         string
}

func (r *editionRecord) fields(c *record.Coder) {
	record.Int(c, &r.site)
	c.Strings(&r.scope.Version, &r.scope.Locale, &r.version.Name, &r.version.Label, &r.locale.Name, &r.locale.Label, &r.commit, &r.remote)
	c.Bools(&r.dirty)
	record.Values(c, &r.changed, (*record.Coder).String)
	record.List(c, &r.listed, func(l *listingRecord) {
		record.Int(c, &l.page)
		record.Int(c, &l.inbound)
		c.String(&l.group)
		c.Require(l.inbound >= 0, "a count of links")
	})
	navigationFields(c, &r.navigation)
	c.Bools(&r.lacks.symbols, &r.lacks.diagnostics)
	c.Require(r.commit == "" || commitID.MatchString(r.commit), "a commit")
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

type nodeRecord struct {
	title, link, folder string
	page                int
	children            []nodeRecord
}

func navigationFields(c *record.Coder, nodes *[]nodeRecord) {
	record.List(c, nodes, func(n *nodeRecord) {
		c.Strings(&n.title, &n.link, &n.folder)
		record.Int(c, &n.page)
		navigationFields(c, &n.children)
	})
}

type silenceRecord struct {
	path string
	markdown.Silence
}

func (a *Attachment) fields(c *record.Coder) {
	c.Strings((*string)(&a.Kind), &a.Group, &a.Name, &a.Path, &a.Data)
	if c.Reading() {
		a.sum = sha256.Sum256([]byte(a.Data))
	}
}
