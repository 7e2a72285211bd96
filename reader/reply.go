package reader

import (
	"fmt"

	"github.com/docent-mcp/docent/internal/snapshot"
)

// Provenance says exactly which docs an answer comes from.
type Provenance struct {
	Version string `json:"version"`
	// SourceRevision is the commit, or nil if the docs have none.
	SourceRevision *string `json:"sourceRevision"`
	// Dirty is set when the files differ from that commit.
	Dirty bool `json:"dirty"`
	// BuildHash names the content. Equal content has the same hash anywhere.
	BuildHash string `json:"buildHash"`
}

func (p Provenance) String() string {
	revision := "none"
	if p.SourceRevision != nil {
		revision = *p.SourceRevision
	}
	return fmt.Sprintf("version %s, sourceRevision %s, dirty %t, buildHash %s", p.Version, revision, p.Dirty, p.BuildHash)
}

func (v view) provenance() Provenance {
	p := Provenance{Version: v.Version, Dirty: v.Revision.Dirty, BuildHash: v.snapshot.BuildHash}
	if v.Revision.Commit != "" {
		p.SourceRevision = &v.Revision.Commit
	}
	return p
}

// stamped is part of every reply.
type stamped struct {
	Provenance Provenance `json:"provenance"`
}

type stampable interface{ stamp(Provenance) }

func (s *stamped) stamp(p Provenance) { s.Provenance = p }

// footer ends the Markdown form of a reply.
func (s *stamped) footer() string { return "provenance: " + s.Provenance.String() + "\n" }

// pageRef is how every reply describes a page.
type pageRef struct {
	URL   string `json:"url"`
	Path  string `json:"path"`
	Title string `json:"title"`
}

func refTo(page *snapshot.Page) pageRef { return pageRef{page.URL, page.Path, page.Title} }

func (r pageRef) header() string {
	return fmt.Sprintf("title: %s\nurl: %s\npath: %s\n", r.Title, r.URL, r.Path)
}

// markdownURL is a page's .md route on this server.
func markdownURL(page *snapshot.Page) string { return page.Address + ".md" }

// An otherScope is a version or locale that a listing does not show.
type otherScope struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
	URL   string `json:"url"`
	Pages int    `json:"pages"`
}

// otherScopes is empty while a snapshot holds one edition.
func (view) otherScopes() []otherScope { return []otherScope{} }
