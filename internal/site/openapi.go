package site

import (
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/openapi"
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

// APIPaths returns the files that a page or the configuration, at from, may mean by a document's name.
func (s *Site) APIPaths(written, from string) []string {
	root := s.Root
	if m, ok := s.generator.(*mintlify); ok {
		root = s.addressedFrom(m.dir)
	}
	return []string{path.Join(root, written), path.Join(path.Dir(from), written)}
}
