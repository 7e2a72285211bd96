package compare

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/linediff"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
)

func (c Change) sameText() bool {
	return c.From.Text == c.To.Text || neutralText(c.before, c.From) == neutralText(c.after, c.To)
}

// A FieldChange is a change to what is served about a page, beside its text.
type FieldChange struct {
	Name, From, To string
}

// Fields lists what differs about a page that both editions have.
func (c Change) Fields() []FieldChange {
	if c.From == nil || c.To == nil {
		return nil
	}
	fields := []FieldChange{{"title", c.From.Title, c.To.Title}, {"stability", c.From.Stability, c.To.Stability}}
	// A description that the front matter does not give is a part of the text.
	if c.From.DeclaredDescription() != c.To.DeclaredDescription() {
		fields = append(fields, FieldChange{"description", c.From.Description, c.To.Description})
	}
	return slices.DeleteFunc(fields, func(f FieldChange) bool { return f.From == f.To })
}

// A SectionChange is a section, less its subsections, that differs. The id of
// a removed one is that of the earlier edition.
type SectionChange struct {
	Kind        Kind
	ID, Heading string
}

// Sections lists the sections that differ in a page that both editions have.
func (c Change) Sections() (changes []SectionChange) {
	if c.From == nil || c.To == nil {
		return nil
	}
	old := make(map[string]markdown.Section, len(c.From.Sections))
	for _, s := range c.From.Sections {
		old[s.Anchor] = s
	}
	for i, s := range c.To.Sections {
		if was, ok := old[s.Anchor]; !ok {
			changes = append(changes, SectionChange{Added, c.To.SectionID(i), s.Heading})
		} else if strings.TrimSpace(c.before.Neutral(c.From, was.Start, was.End)) != strings.TrimSpace(c.after.Neutral(c.To, s.Start, s.End)) {
			changes = append(changes, SectionChange{Edited, c.To.SectionID(i), s.Heading})
		}
		delete(old, s.Anchor)
	}
	for i, s := range c.From.Sections {
		if _, left := old[s.Anchor]; left {
			changes = append(changes, SectionChange{Removed, c.From.SectionID(i), s.Heading})
		}
	}
	return changes
}

// Diff compares a page's lines. Those that differ only by the version in their links count as the same.
func (c Change) Diff() linediff.Diff {
	side := func(e *snapshot.Edition, page *snapshot.Page) linediff.Side {
		if page == nil {
			return linediff.Side{}
		}
		return linediff.Side{Lines: slices.Collect(strings.Lines(page.Text)), Keys: strings.Split(neutralText(e, page), "\n")}
	}
	return linediff.Compare(side(c.before, c.From), side(c.after, c.To))
}
