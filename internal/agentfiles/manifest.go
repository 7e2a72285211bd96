package agentfiles

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/catalog"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

const (
	generator      = "docent"
	manifestFormat = 1
)

// A manifest says which docs some files are, in the words of the catalog.
type manifest struct {
	Name      string `json:"name"`
	BuildHash string `json:"buildHash"`
	manifestEdition
	OtherEditions []manifestEdition `json:"otherEditions"`
	inventory
}

type manifestEdition struct {
	Project        string         `json:"project"`
	Version        string         `json:"version"`
	Locale         string         `json:"locale"`
	SourceRevision *string        `json:"sourceRevision"`
	Dirty          bool           `json:"dirty"`
	Pages          []manifestPage `json:"pages"`
	Unlisted       []manifestPage `json:"unlisted,omitempty"`
}

type manifestPage struct {
	catalog.Page
	File string `json:"file,omitempty"`
}

// An inventory is the files that an export writes.
type inventory struct {
	Generator string       `json:"generator"`
	Format    int          `json:"format"`
	Files     []storedFile `json:"files"`
}

// A storedFile has its path or, for an unlisted page, only the hash of that.
type storedFile struct {
	Path       string `json:"path,omitempty"`
	PathSHA256 string `json:"pathSha256,omitempty"`
	SHA256     string `json:"sha256"`
}

func inventoryOf(files []*File) inventory {
	stored := make([]storedFile, len(files))
	parallel.Each(len(files), func(i int) {
		if stored[i].SHA256 = files[i].SHA256(); files[i].unlisted {
			stored[i].PathSHA256 = text.SHA256(files[i].Path[1:])
		} else {
			stored[i].Path = files[i].Path[1:]
		}
	})
	// The place of an unlisted page among the others would tell of its name.
	slices.SortStableFunc(stored, func(a, b storedFile) int { return strings.Compare(a.PathSHA256, b.PathSHA256) })
	return inventory{generator, manifestFormat, stored}
}

func (s *Site) manifest() *File { return s.manifestOf(inventoryOf(s.exported())) }

func (s *Site) manifestOf(files inventory) *File {
	var editions []manifestEdition
	for _, e := range s.Snapshot.Editions {
		editions = append(editions, s.manifestEdition(e))
	}
	return FileOf(ManifestPath, jsonType, mcpserver.JSON(manifest{s.Snapshot.Name, s.Snapshot.BuildHash, editions[0], editions[1:], files})+"\n")
}

func (s *Site) manifestEdition(e *snapshot.Edition) manifestEdition {
	m := manifestEdition{Project: e.Project.Name, Version: e.Version.Name, Locale: e.Locale.Name, Dirty: e.Revision.Dirty, Pages: []manifestPage{}}
	if e.Revision.Commit != "" {
		m.SourceRevision = &e.Revision.Commit
	}
	for _, page := range e.Pages {
		m.Pages = append(m.Pages, manifestPage{catalog.Listed(page), text.UnescapePath(s.Snapshot.MarkdownPath(e, page))[1:]})
	}
	for _, page := range e.Unlisted {
		m.Unlisted = append(m.Unlisted, manifestPage{Page: catalog.Unlisted(page)})
	}
	return m
}
