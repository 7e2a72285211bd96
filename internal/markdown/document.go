// Package markdown turns one file's bytes into the page that agents read. It
// knows no site generator: what differs between them arrives as a Dialect.
//
// Open reads the front matter. Parse then rewrites the dialect to CommonMark
// (rewrite*.go), has goldmark parse that, and collects the page from its tree
// (collect*.go). Both read lines, tags and scripts with scan*.go.
package markdown

import (
	"sort"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// IntroAnchor names the text before a page's first heading.
const IntroAnchor = "@intro"

// A Document is a parsed page. It is never changed, so snapshots share it.
// Every offset counts bytes of Text.
type Document struct {
	Title       string
	Description string
	// Contract is nil unless the front matter has one. It is in Text too.
	Contract *Contract
	// Text is the page as it is served.
	Text string
	// Sections cover Text without gaps; there is at least one.
	Sections []Section
	// Anchors are the ids that the page has besides those of its sections.
	Anchors []Anchor
	// Links are those that stay within the site.
	Links []Link
	Code  []CodeBlock
	// Markup is what a reader does not see as words, such as tags and link
	// targets, in order.
	Markup   []text.Span
	Problems []text.Problem
	// OpenFences are the code fences that lack their end. Only doctor reports
	// them, and a snapshot file keeps them for it.
	OpenFences []text.Problem

	origins []origin
}

// A Section is a heading and the text up to the next one.
type Section struct {
	Heading string // plain text; the title, for the intro
	Anchor  string
	Level   int32 // 0 for the intro
	Parent  int32 // index in Sections, or -1
	Start   int32
	Body    int32 // just past the heading
	End     int32
	TreeEnd int32 // where its last subsection ends
}

// An Anchor is a further id that leads to a section.
type Anchor struct {
	Name    string
	Section int32
}

// A Link points from a page to another file or address of the site.
type Link struct {
	Written string    // the target as the source has it
	From    string    // the included file that has it; empty for the page's own
	Target  text.Span // the target as it is served
	Label   text.Span
	Image   bool
}

// A CodeBlock is a fenced or indented block of code.
type CodeBlock struct {
	Language string
	Title    string
	Meta     string // the rest of the opening fence's line
	// AlternativesGroup is shared by the blocks of one set of tabs, of which a
	// reader needs only one. It is unique within the page.
	AlternativesGroup string
	Start             int32
	Lines             text.Span // between the fences

	code string // set when the lines are indented or quoted in Text
}

// CodeOf returns a block's code without fences or indentation.
func (d *Document) CodeOf(block CodeBlock) string {
	if block.code != "" {
		return block.code
	}
	return block.Lines.In(d.Text)
}

// SectionAt returns the index of the section that holds offset.
func (d *Document) SectionAt(offset int32) int {
	return max(0, sort.Search(len(d.Sections), func(i int) bool { return d.Sections[i].Start > offset })-1)
}

// Ancestry returns the headings above a section, outermost first.
func (d *Document) Ancestry(section int) []string {
	parent := d.Sections[section].Parent
	if parent < 0 {
		return []string{}
	}
	return append(d.Ancestry(int(parent)), d.Sections[parent].Heading)
}

// FindSection returns the section that an anchor leads to. Short of an exact
// match it takes another letter case, or the heading's own words.
func (d *Document) FindSection(anchor string) (int, bool) {
	if anchor == IntroAnchor {
		return 0, true
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for i, s := range d.Sections {
			if same(s.Anchor, anchor) {
				return i, true
			}
		}
		for _, a := range d.Anchors {
			if same(a.Name, anchor) {
				return int(a.Section), true
			}
		}
	}
	if wanted := letters(anchor); wanted != "" {
		for i, s := range d.Sections {
			if letters(s.Heading) == wanted {
				return i, true
			}
		}
	}
	return 0, false
}

// An origin says that the text from offset on comes from a file, starting at
// one of its lines.
type origin struct {
	offset int32
	line   int32
	path   string
}

// Position returns the source file and line that an offset comes from.
func (d *Document) Position(offset int32) (path string, line int) {
	return position(d.origins, d.Text, offset)
}

// Positions is Position for many offsets. Asked in rising order, it reads the text once.
func (d *Document) Positions() func(offset int32) (path string, line int) {
	var last origin
	return func(offset int32) (string, int) {
		if o := originAt(d.origins, offset); last.offset <= o.offset || last.offset > offset {
			last = o
		}
		_, line := position([]origin{last}, d.Text, offset)
		last.offset, last.line = max(last.offset, offset), int32(line)
		return last.path, line
	}
}

func originAt(origins []origin, offset int32) origin {
	return origins[max(0, sort.Search(len(origins), func(i int) bool { return origins[i].offset > offset })-1)]
}

func position(origins []origin, content string, offset int32) (path string, line int) {
	o := originAt(origins, offset)
	return o.path, int(o.line) + strings.Count(content[min(o.offset, offset):offset], "\n")
}

// HasBuiltContent reports whether a build adds text to the page, which may have ids of its own.
func (d *Document) HasBuiltContent() bool {
	opening, _, _ := strings.Cut(builtMarker(""), ":")
	return strings.Contains(d.Text, opening)
}

// IDs returns every id that a link's fragment may name.
func (d *Document) IDs() []string {
	ids := make([]string, 0, len(d.Sections)+len(d.Anchors))
	for _, section := range d.Sections {
		if section.Anchor != IntroAnchor {
			ids = append(ids, section.Anchor)
		}
	}
	for _, anchor := range d.Anchors {
		ids = append(ids, anchor.Name)
	}
	return ids
}

// SameLetters reports whether two ids differ at most in letter case and punctuation.
func SameLetters(a, b string) bool { return letters(a) != "" && letters(a) == letters(b) }
