package reader

import (
	"fmt"
	"slices"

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
	// Project and Locale are set where there is more than one.
	Project string `json:"project,omitempty"`
	Locale  string `json:"locale,omitempty"`
}

func (p Provenance) String() string {
	revision := "none"
	if p.SourceRevision != nil {
		revision = *p.SourceRevision
	}
	line := fmt.Sprintf("version %s, sourceRevision %s, dirty %t, buildHash %s", p.Version, revision, p.Dirty, p.BuildHash)
	if p.Project != "" {
		line += ", project " + p.Project
	}
	if p.Locale != "" {
		line += ", locale " + p.Locale
	}
	return line
}

func provenanceOf(snap *snapshot.Snapshot, e *snapshot.Edition) Provenance {
	p := Provenance{Version: e.Version.Name, Dirty: e.Revision.Dirty, BuildHash: snap.BuildHash, Project: projectOf(snap, e)}
	if e.Revision.Commit != "" {
		p.SourceRevision = &e.Revision.Commit
	}
	if slices.ContainsFunc(snap.Editions, func(other *snapshot.Edition) bool { return other.Locale.Name != e.Locale.Name }) {
		p.Locale = e.Locale.Name
	}
	return p
}

// projectOf is empty unless there are several.
func projectOf(snap *snapshot.Snapshot, e *snapshot.Edition) string {
	if len(snap.Projects) == 1 {
		return ""
	}
	return e.Project.Name
}

// stamped is part of every reply.
type stamped struct {
	Provenance Provenance `json:"provenance"`
	// AlsoFrom is set where a reply draws on further projects, versions or locales.
	AlsoFrom []Provenance `json:"alsoFrom,omitempty"`

	editions []*snapshot.Edition
}

type stampable interface {
	cite(v view, e *snapshot.Edition)
	uncited() bool
}

// cite records that the reply draws on an edition.
func (s *stamped) cite(v view, e *snapshot.Edition) {
	switch {
	case s.uncited():
		s.Provenance = provenanceOf(v.snapshot, e)
	case slices.Contains(s.editions, e):
		return
	default:
		s.AlsoFrom = append(s.AlsoFrom, provenanceOf(v.snapshot, e))
	}
	s.editions = append(s.editions, e)
}

func (s *stamped) uncited() bool { return len(s.editions) == 0 }

// footer ends the Markdown form of a reply.
func (s *stamped) footer() string {
	footer := "provenance: " + s.Provenance.String() + "\n"
	for _, p := range s.AlsoFrom {
		footer += "alsoFrom: " + p.String() + "\n"
	}
	return footer
}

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
