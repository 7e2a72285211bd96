package markdown

import (
	"slices"
	"unsafe"

	"github.com/yuin/goldmark/util"

	"github.com/docent-mcp/docent/internal/text"
)

// A slab hands out lists from larger allocations. What a page keeps would
// otherwise lie strewn among the parser's garbage, where it holds on to far
// more memory than it fills and gives the collector many objects to mark.
type slab[T any] struct {
	free  []T
	given int
}

const maxSlabBytes = 32 << 10

// clone returns a copy with no spare room.
func (s *slab[T]) clone(list []T) []T {
	n, most := len(list), maxSlabBytes/int(unsafe.Sizeof(*new(T)))
	switch {
	case n == 0:
		return nil
	case n > len(s.free) && n > most/8:
		return slices.Clip(slices.Clone(list))
	case n > len(s.free):
		// It grows with use, so that one edited page does not keep a whole slab.
		s.free = make([]T, max(n, min(s.given/8, most)))
	}
	kept := s.free[:n:n]
	s.free, s.given = s.free[n:], s.given+copy(kept, list)
	return kept
}

// slabs hold the small parts of the pages that one core parses. No page's Text
// is in them, so a page that is gone costs its neighbours little.
type slabs struct {
	names    slab[byte]
	sections slab[Section]
	anchors  slab[Anchor]
	links    slab[Link]
	code     slab[CodeBlock]
	markup   slab[text.Span]
	origins  slab[origin]
}

// keep moves a page's lists and names into the slabs.
func (s *slabs) keep(d *Document) {
	d.Sections, d.Anchors, d.Links = s.sections.clone(d.Sections), s.anchors.clone(d.Anchors), s.links.clone(d.Links)
	d.Code, d.Markup, d.origins = s.code.clone(d.Code), s.markup.clone(d.Markup), s.origins.clone(d.origins)
	s.keepStrings(&d.Title, &d.Description)
	for i := range d.Sections {
		s.keepStrings(&d.Sections[i].Heading, &d.Sections[i].Anchor)
	}
	for i := range d.Anchors {
		s.keepStrings(&d.Anchors[i].Name)
	}
	for i := range d.Links {
		s.keepStrings(&d.Links[i].Written)
	}
	for i := range d.Code {
		s.keepStrings(&d.Code[i].Language, &d.Code[i].Title, &d.Code[i].Meta, &d.Code[i].code)
	}
}

func (s *slabs) keepStrings(values ...*string) {
	for _, value := range values {
		*value = util.BytesToReadOnlyString(s.names.clone(util.StringToReadOnlyBytes(*value)))
	}
}
