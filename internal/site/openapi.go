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
func (s *Site) APIEntries() (entries []APIEntry, needsLogin bool) { return s.generator.apiEntries() }

func (defaults) apiEntries() ([]APIEntry, bool) { return nil, false }

// APIPaths returns the files that a page or the configuration, at from, may mean by a document's name.
func (s *Site) APIPaths(written, from string) []string {
	return []string{path.Join(s.generator.apiRoot(), written), path.Join(path.Dir(from), written)}
}

func (d defaults) apiRoot() string { return d.site.Root }
