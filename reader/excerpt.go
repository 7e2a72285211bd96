package reader

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// An excerpt is a page, or one of its sections.
type excerpt struct {
	edition *snapshot.Edition
	page    *snapshot.Page
	section int
	id      string
	text.Span
}

// excerptOf returns a section with its subsections.
func excerptOf(edition *snapshot.Edition, page *snapshot.Page, section int) excerpt {
	s := page.Sections[section]
	return excerpt{edition, page, section, page.SectionID(section), text.Span{Start: s.Start, End: s.TreeEnd}}
}

// withoutSubsections ends the excerpt at the next heading.
func (e excerpt) withoutSubsections() excerpt {
	e.End = e.page.Sections[e.section].End
	return e
}

func (e excerpt) markdown() string { return e.In(e.page.Text) }

// rulers has those of an edition's long pages, so that a part of one costs no more than a short page.
var rulers = &derivation[*sync.Map]{func(view, *snapshot.Edition) *sync.Map { return &sync.Map{} }}

func (v view) ruler(e excerpt) text.Ruler {
	if len(e.page.Text) <= text.RulerStep {
		return text.NewRuler(e.page.Text)
	}
	known := rulers.of(v, e.edition)
	ruler, found := known.Load(e.page)
	if !found {
		ruler, _ = known.LoadOrStore(e.page, text.NewRuler(e.page.Text))
	}
	return ruler.(text.Ruler) //nolint:forcetypeassert // it holds nothing else
}

// length counts an excerpt's characters.
func (v view) length(e excerpt) int {
	if e.End-e.Start <= text.RulerStep {
		return text.Length(e.markdown())
	}
	return v.ruler(e).Length(e.Span)
}

func (e excerpt) holds(other excerpt) bool {
	return e.page == other.page && e.Start <= other.Start && other.End <= e.End
}

// excerpt returns what a name of the form page or page#anchor stands for.
func (v view) excerpt(name string) (excerpt, error) {
	match, err := v.page(name)
	if err != nil {
		return excerpt{}, err
	}
	return excerptAt(match)
}

func excerptAt(match snapshot.Match) (excerpt, error) {
	page, anchor := match.Page, match.Anchor
	if anchor == "" {
		return excerpt{edition: match.Edition, page: page, id: page.Address, Span: text.NewSpan(0, len(page.Text))}, nil
	}
	section, ok := page.FindSection(anchor)
	if !ok && (anchor == "_top" || anchor == "top" || match.Redirected) {
		match.Anchor = ""
		return excerptAt(match)
	} else if !ok {
		return excerpt{}, noSuchSection(page, anchor)
	}
	e := excerptOf(match.Edition, page, section)
	if anchor == markdown.IntroAnchor {
		// Under a title heading, the intro is the text up to the next one.
		e, e.id = e.withoutSubsections(), page.Address+"#"+anchor
	}
	return e, nil
}

func noSuchSection(page *snapshot.Page, anchor string) error {
	const maxListed = 50
	anchors := make([]string, len(page.Sections))
	for i, s := range page.Sections {
		anchors[i] = s.Anchor
	}
	failure := &mcpserver.Failure{
		Code: mcpserver.NotFound, Message: fmt.Sprintf("Page %s has no section #%s; it has %d.", page.Address, text.Shorten(anchor, 200), len(anchors)),
		NextStep: "Use a candidate, or read the page without an anchor.",
	}
	for _, candidate := range slices.Concat(text.Nearest(anchor, slices.Values(anchors), maxCandidates), anchors) {
		if id := page.Address + "#" + candidate; len(failure.Candidates) < maxListed && !slices.Contains(failure.Candidates, id) {
			failure.Candidates = append(failure.Candidates, id)
		}
	}
	return failure
}

// A citedSection is an excerpt as a reply carries it.
type citedSection struct {
	ID string `json:"id"`
	pageRef
	Project  string `json:"project,omitempty"`
	Heading  string `json:"heading"`
	Markdown string `json:"markdown"`
	// SubsectionsOmitted counts those that get_sections would add for this id.
	SubsectionsOmitted int `json:"subsectionsOmitted,omitempty"`
}

func (r *sectionsReply) add(v view, e excerpt) *citedSection {
	r.cite(v, e.edition)
	r.Sections = append(r.Sections, citedSection{
		ID: e.id, pageRef: refTo(e.page), Project: projectOf(v.snapshot, e.edition), Heading: e.page.Sections[e.section].Heading, Markdown: e.markdown(),
	})
	return &r.Sections[len(r.Sections)-1]
}

func (s citedSection) write(out *strings.Builder) {
	fmt.Fprintf(out, "id: %s\n%s", s.ID, s.header())
	if s.Project != "" {
		fmt.Fprintf(out, "project: %s\n", s.Project)
	}
	if s.SubsectionsOmitted > 0 {
		fmt.Fprintf(out, "subsectionsOmitted: %d (get_sections has them)\n", s.SubsectionsOmitted)
	}
	out.WriteString("\n" + strings.TrimRight(s.Markdown, "\n") + "\n\n---\n")
}

// An omission is something that a reply leaves out, and how to get it.
type omission struct {
	ID         string   `json:"id"`
	Reason     string   `json:"reason"`
	Characters int      `json:"characters,omitempty"`
	NextStep   string   `json:"nextStep"`
	Candidates []string `json:"candidates,omitempty"`
}

func (v view) tooLarge(e excerpt) omission {
	return omission{ID: e.id, Reason: "too_large", Characters: v.length(e), NextStep: "Read it with read_page."}
}

// sectionsReply is the reply of get_sections and get_context.
type sectionsReply struct {
	Sections []citedSection `json:"sections"`
	Omitted  []omission     `json:"omitted"`
	Weak     bool           `json:"weak,omitempty"`
	Hint     string         `json:"hint,omitempty"`
	stamped
}

func newSectionsReply() *sectionsReply {
	return &sectionsReply{Sections: []citedSection{}, Omitted: []omission{}}
}

func (r *sectionsReply) Markdown() string {
	var out strings.Builder
	for _, section := range r.Sections {
		section.write(&out)
	}
	if r.Hint != "" {
		out.WriteString(r.Hint + "\n")
	}
	writeOmissions(&out, r.Omitted)
	return out.String() + r.footer()
}

func writeOmissions(out *strings.Builder, omitted []omission) {
	if len(omitted) > 0 {
		out.WriteString("omitted:\n")
	}
	for _, o := range omitted {
		fmt.Fprintf(out, "- %s: %s", o.ID, o.Reason)
		if o.Characters > 0 {
			fmt.Fprintf(out, " (%d characters)", o.Characters)
		}
		out.WriteString(". " + o.NextStep)
		if len(o.Candidates) > 0 {
			out.WriteString(" Candidates: " + strings.Join(o.Candidates, ", "))
		}
		out.WriteString("\n")
	}
}

// A selection gathers excerpts within a budget of characters, overlaps once.
type selection struct {
	room   int
	cost   func(excerpt) int
	chosen []excerpt
}

// add reports whether the selection now holds e. An excerpt takes the place
// of the first that it holds.
func (s *selection) add(e excerpt) bool {
	if slices.ContainsFunc(s.chosen, func(c excerpt) bool { return c.holds(e) }) {
		return true
	}
	room := s.room - s.cost(e)
	for _, c := range s.chosen {
		if e.holds(c) {
			room += s.cost(c)
		}
	}
	if room < 0 {
		return false
	}
	place := slices.IndexFunc(s.chosen, e.holds)
	if s.chosen = slices.DeleteFunc(s.chosen, e.holds); place < 0 {
		place = len(s.chosen)
	}
	s.room, s.chosen = room, slices.Insert(s.chosen, place, e)
	return true
}
