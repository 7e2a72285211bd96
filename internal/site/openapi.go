package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/openapi"
	"github.com/docent-mcp/docent/internal/source"
)

// An APIEntry is where a generator's configuration names an OpenAPI document, or one operation.
type APIEntry struct {
	// File is as it is written, and empty if any document may have the Operation.
	File, Operation string
	Scope
	// State is that of the pages that the entry makes.
	State State
}

// ParseAPIEntry reads "file METHOD /path", in which the file may be left out.
func ParseAPIEntry(written string) (entry APIEntry, ok bool) {
	words := strings.Fields(written)
	if len(words) < 2 || !openapi.IsMethod(words[len(words)-2]) {
		return entry, false
	}
	return APIEntry{File: strings.Join(words[:len(words)-2], " "), Operation: strings.Join(words[len(words)-2:], " ")}, true
}

// APIEntries returns the entries of the generator's configuration, and whether
// all that none of them opens needs a login. It is for use after Place.
func (s *Site) APIEntries() (entries []APIEntry, needsLogin bool) {
	m, ok := s.generator.(*mintlify)
	if !ok {
		return nil, false
	}
	for _, api := range m.menu.apis {
		entry := api.APIEntry
		if entry.Scope = api.at.Scope; m.needsLogin && !api.at.public {
			entry.State = Excluded
		} else if !api.at.indexed && !m.indexAll {
			entry.State = Unlisted
		}
		entries = append(entries, entry)
	}
	return entries, m.needsLogin
}

// Ignores reports whether the generator is told to leave a file out of the site.
func (s *Site) Ignores(name string) bool {
	m, ok := s.generator.(*mintlify)
	return ok && m.ignored.Match(strings.ToLower(name))
}

// Serves reports whether a file lies in the part of the site that the operator named.
func (s *Site) Serves(name string) bool { return s.only == "" || source.Within(name, s.only) }

// APIPaths returns the files that a page or the configuration, at from, may mean by a document's name.
func (s *Site) APIPaths(written, from string) []string {
	root := s.Root
	if m, ok := s.generator.(*mintlify); ok {
		root = s.addressedFrom(m.dir)
	}
	return []string{path.Join(root, written), path.Join(path.Dir(from), written)}
}

type mintlifyAPI struct {
	APIEntry
	at mintlifyEntry
}

// noteAPI reads an "openapi" setting: a file, an object with its "source", or a list of those.
func (m *mintlifyMenu) noteAPI(value setting, whole bool, entry *mintlifyEntry) {
	items := value.Items()
	if value.Get("source").Exists() {
		items = []setting{value}
	}
	for _, item := range items {
		if entry.api = cmp.Or(item.Get("source").String(), item.String()); entry.api != "" && whole {
			m.apis = append(m.apis, mintlifyAPI{APIEntry{File: entry.api}, *entry})
		}
	}
	if len(items) > 1 {
		entry.api = ""
	}
}

// selectsOperations reports whether an item lists operations, so that the rest of its document gets no pages.
func selectsOperations(item setting) bool {
	if _, ok := ParseAPIEntry(item.String()); ok {
		return true
	}
	return slices.ContainsFunc(mintlifyLists, func(key string) bool { return slices.ContainsFunc(item.Get(key).Items(), selectsOperations) })
}
