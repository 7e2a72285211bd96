package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/compare"
	"github.com/docent-mcp/docent/internal/markdown"
)

type getChangesReply struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Counts are of all the pages that were compared, not only of this part.
	Counts     changeCounts `json:"counts"`
	Changes    []pageChange `json:"changes"`
	Total      int          `json:"total"`
	NextCursor *string      `json:"nextCursor"`
	stamped
}

type changeCounts struct {
	Removed   int `json:"removed"`
	Moved     int `json:"moved"`
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
}

func (n *changeCounts) add(kind compare.Kind) {
	*map[compare.Kind]*int{
		compare.Removed: &n.Removed, compare.Moved: &n.Moved, compare.Added: &n.Added, compare.Edited: &n.Changed, compare.Same: &n.Unchanged,
	}[kind]++
}

// A pageChange names its page as the later version has it, if it does.
type pageChange struct {
	Change compare.Kind `json:"change"`
	pageRef
	// FromURL is the address in the earlier version, if that differs.
	FromURL         string          `json:"fromUrl,omitempty"`
	Fields          []fieldChange   `json:"fields,omitempty"`
	Sections        []sectionChange `json:"sections,omitempty"`
	SectionsOmitted int             `json:"sectionsOmitted,omitempty"`
	LinesAdded      int             `json:"linesAdded,omitempty"`
	LinesRemoved    int             `json:"linesRemoved,omitempty"`
	Diff            string          `json:"diff,omitempty"`
	// DiffOmitted is the length of a diff that is too long for the list.
	DiffOmitted int `json:"diffOmitted,omitempty"`
}

type fieldChange struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

type sectionChange struct {
	Kind    compare.Kind `json:"change"`
	ID      string       `json:"id"`
	Heading string       `json:"heading"`
}

const diffAdvice = "For what is omitted, call get_changes with that page's url.\n"

func describeChange(c compare.Change) pageChange {
	entry := pageChange{Change: c.Kind, pageRef: refTo(cmp.Or(c.To, c.From))}
	if c.From != nil && c.From.URL != entry.URL {
		entry.FromURL = c.From.URL
	}
	for _, field := range c.Fields() {
		entry.Fields = append(entry.Fields, fieldChange(field))
	}
	return entry
}

func (c *pageChange) addSections(sections []compare.SectionChange) {
	for _, section := range sections {
		c.Sections = append(c.Sections, sectionChange(section))
	}
}

func (r *getChangesReply) Markdown() string {
	var out strings.Builder
	n := r.Counts
	fmt.Fprintf(&out, "from: %s\nto: %s\npages: %d removed, %d moved, %d added, %d changed, %d unchanged\n",
		r.From, r.To, n.Removed, n.Moved, n.Added, n.Changed, n.Unchanged)
	for _, c := range r.Changes {
		c.write(&out)
	}
	out.WriteString("\n---\n")
	if slices.ContainsFunc(r.Changes, func(c pageChange) bool { return c.DiffOmitted+c.SectionsOmitted > 0 }) {
		out.WriteString(diffAdvice)
	}
	if r.NextCursor != nil {
		fmt.Fprintf(&out, "nextCursor: %s\n", *r.NextCursor)
	}
	return out.String() + r.footer()
}

func (c pageChange) write(out *strings.Builder) {
	fmt.Fprintf(out, "\nchange: %s\n%s", c.Change, c.header())
	if c.FromURL != "" {
		fmt.Fprintf(out, "fromUrl: %s\n", c.FromURL)
	}
	for _, field := range c.Fields {
		fmt.Fprintf(out, "- %s was %q, is %q\n", field.Name, field.From, field.To)
	}
	for _, section := range c.Sections {
		fmt.Fprintf(out, "- %s section %s (%s)\n", section.Kind, section.ID, section.Heading)
	}
	if c.SectionsOmitted > 0 {
		fmt.Fprintf(out, "sectionsOmitted: %d\n", c.SectionsOmitted)
	}
	if c.LinesAdded+c.LinesRemoved > 0 {
		fmt.Fprintf(out, "lines: +%d -%d\n", c.LinesAdded, c.LinesRemoved)
	}
	if c.DiffOmitted > 0 {
		fmt.Fprintf(out, "diffOmitted: %d characters\n", c.DiffOmitted)
	}
	if c.Diff != "" {
		out.WriteString(markdown.Fenced("diff", c.Diff))
	}
}
