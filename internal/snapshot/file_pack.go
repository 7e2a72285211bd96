package snapshot

import (
	"maps"
	"path"
	"slices"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
)

// A packer numbers what editions share, in the order that it meets them.
type packer struct {
	*snapshotRecord
	contentNumbers map[*content]int
	siteNumbers    map[*addresses]int
}

func (s *Snapshot) record() *snapshotRecord {
	secret := s.secrets()
	p := packer{&snapshotRecord{
		name: s.portableName(), description: s.Description, instructions: s.Instructions, requireVersion: s.RequireVersion,
		config: s.Config.Published(), configPath: s.ConfigPath,
	}, map[*content]int{}, map[*addresses]int{}}
	for _, project := range s.Projects {
		stored := projectRecord{name: project.Name, description: project.Description}
		if len(s.Config.Projects) == 0 {
			stored.name = p.name
		}
		for _, e := range project.Editions {
			stored.editions = append(stored.editions, p.edition(e, secret))
		}
		p.projects = append(p.projects, stored)
	}
	for _, problem := range s.Problems {
		if !secret.files[problem.Path] {
			problem.Message = secret.redact(problem.Message)
			p.problems = append(p.problems, problem)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Silences)) {
		for _, silence := range s.Silences[name] {
			if !secret.files[name] {
				p.silences = append(p.silences, silenceRecord{name, silence})
			}
		}
	}
	return p.snapshotRecord
}

// portableName is "" if the docs are only named after their folder, which differs from clone to clone.
func (s *Snapshot) portableName() string {
	if s.unnamed && s.Name != path.Base(source.WebRemote(s.Editions[0].Revision.Remote)) {
		return ""
	}
	return s.Name
}

func (p packer) edition(e *Edition, secret secrets) editionRecord {
	if _, known := p.siteNumbers[e.addresses]; !known {
		p.siteNumbers[e.addresses], p.sites = len(p.sites), append(p.sites, p.site(e.addresses, secret))
	}
	r := editionRecord{
		site: p.siteNumbers[e.addresses], scope: e.scope, version: e.Version, locale: e.Locale,
		commit: e.Revision.Commit, dirty: e.Revision.Dirty, remote: source.WebRemote(e.Revision.Remote), navigation: nodeRecords(e.Navigation),
		lacks: lacking{!e.HasSymbols(), !e.HasDiagnostics()},
	}
	for i, indexed := range e.Index.Corpus().Pages {
		r.listed = append(r.listed, listingRecord{e.Pages[i].serial, indexed.Inbound, e.Groups[i]})
	}
	for _, page := range e.AllPages() {
		if e.differsFromCommit(page) {
			r.changed = append(r.changed, page.Path)
		}
	}
	return r
}

func (p packer) site(t *addresses, secret secrets) siteRecord {
	s := t.site
	r := siteRecord{
		config: s.Config.Published(), configPath: s.ConfigPath, generator: s.Generator, generatorPath: s.GeneratorPath,
		name: s.Name, description: s.Description, instructions: s.Instructions,
		origin: s.Origin, base: s.Base, root: s.Root, linksOmitBase: s.LinksOmitBase, versions: s.Versions, locales: s.Locales,
		redirects: t.publishedRedirects(), aliases: len(t.redirects) - len(s.Redirects), withheld: t.reachableWithheld(),
		attachments: t.attachments,
	}
	for _, guess := range s.Guesses {
		guess.Message = secret.redact(guess.Message)
		r.guesses = append(r.guesses, guess)
	}
	for _, page := range t.pages {
		c, place := page.content, page.placement
		if page.Document != nil && p.contentNumbers[c] == 0 {
			p.contents = append(p.contents, contentRecord{c.file.SHA256[:], c.keywords, c.declaredDescription, *c.doc})
			p.contentNumbers[c] = len(p.contents)
		}
		stored := pageRecord{
			path: page.Path, address: page.Address, key: page.Key, belowBase: place.Address, version: place.Version, locale: place.Locale,
			stability: page.Stability, date: page.Changed, unlisted: place.State == site.Unlisted, unsearched: place.Unsearched,
		}
		if page.Document != nil {
			stored.content = p.contentNumbers[c]
		}
		r.pages = append(r.pages, stored)
	}
	return r
}

func nodeRecords(nodes []*Node) []nodeRecord {
	records := make([]nodeRecord, len(nodes))
	for i, node := range nodes {
		if records[i] = (nodeRecord{title: node.Title, link: node.Link, folder: node.Folder, children: nodeRecords(node.Children)}); node.Page != nil {
			records[i].page = node.Page.serial + 1
		}
	}
	return records
}
