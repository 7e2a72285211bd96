package reader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var readPageTool = mcpserver.Tool{
	Name: "read_page", Title: "Read a page",
	Description: "Read a page as Markdown, or one section with url#anchor. A long page comes in parts with an outline: pass nextOffset as offset to go on, or jump to a section.",
}

type readPageArgs struct {
	URL           string `json:"url" required:"true" max:"2048" help:"A page's URL, URL path or source path."`
	Offset        int    `json:"offset"`
	MaxCharacters int    `json:"maxCharacters" default:"10000" min:"1" max:"40000"`
	pins
}

type readPageReply struct {
	pageRef
	RedirectedFrom string `json:"redirectedFrom,omitempty"`
	// RedirectsTo is set, and the page is empty, if the address leads out of the docs.
	RedirectsTo  string             `json:"redirectsTo,omitempty"`
	LastChanged  string             `json:"lastChanged,omitempty"`
	Section      string             `json:"section,omitempty"`
	Stability    string             `json:"stability,omitempty"`
	Agent        *markdown.Contract `json:"agent,omitempty"` // with the page's first part
	Content      string             `json:"markdown"`
	Characters   int                `json:"characters"`
	Offset       int                `json:"offset"`
	NextOffset   *int               `json:"nextOffset"`
	SHA256       string             `json:"sha256"`
	SourceSHA256 string             `json:"sourceSha256"`
	SourceURL    string             `json:"sourceUrl,omitempty"`

	Outline []outlineEntry `json:"outline,omitempty"`
	// OutlineOmitted counts the headings that the outline has no room for.
	OutlineOmitted int `json:"outlineOmitted,omitempty"`
	stamped
}

type outlineEntry struct {
	ID      string `json:"id"`
	Heading string `json:"heading"`
	Level   int    `json:"level"`
	Offset  int    `json:"offset"`
}

// Some clients drop the middle of a longer reply. A read of the default size
// that needs several parts anyway stays within these.
const (
	defaultReadCharacters = 10000
	safeReplyBytes        = 10 << 10
	safeReplyLines        = 250
	maxOutlineEntries     = 40
	maxOutlineBytes       = 2000
)

func (v view) readPage(args readPageArgs) (*readPageReply, error) {
	match, err := v.find(args.URL)
	if err != nil {
		return nil, err
	}
	return v.readMatch(match, args)
}

func (v view) readMatch(match snapshot.Match, args readPageArgs) (*readPageReply, error) {
	if match.RedirectsTo != "" {
		reply := &readPageReply{pageRef: pageRef{URL: args.URL}, RedirectsTo: match.RedirectsTo}
		reply.cite(v, match.Edition)
		return reply, nil
	}
	e, err := excerptAt(match)
	if err != nil {
		return nil, err
	}
	ruler := v.ruler(e)
	reply := &readPageReply{
		pageRef: refTo(e.page), Stability: e.page.Stability, Characters: ruler.Length(e.Span), Offset: args.Offset,
		SHA256: e.page.SHA256(), SourceSHA256: e.page.SourceSHA256(), SourceURL: e.edition.SourceURL(e.page),
		LastChanged: e.page.Changed,
	}
	reply.cite(v, e.edition)
	if match.Redirected {
		reply.RedirectedFrom = args.URL
	}
	if e.id != e.page.Address {
		reply.Section = e.id
	} else if args.Offset == 0 {
		reply.Agent = e.page.Contract
	}
	if args.Offset > reply.Characters {
		return nil, mcpserver.Invalid("Pass a nextOffset back, or start again from 0.", "Offset %d is past the end; there are %d characters.", args.Offset, reply.Characters)
	}
	rest := ruler.Skip(e.Span, args.Offset)
	part := text.Head(rest, args.MaxCharacters)
	if len(part) < len(rest) {
		reply.NextOffset = new(reply.Characters)
		reply.Outline, reply.OutlineOmitted = outline(e, ruler, e.End-int32(len(rest)))
		if args.MaxCharacters == defaultReadCharacters {
			frame := reply.Markdown()
			part = within(part, max(safeReplyBytes-len(frame)-16, safeReplyBytes/2), safeReplyLines-strings.Count(frame, "\n"))
		}
		part = text.AtBreak(part)
		*reply.NextOffset = args.Offset + text.Length(part)
	}
	reply.Content = part
	return reply, nil
}

// within returns the longest start of s that has at most so many bytes and lines.
func within(s string, bytes, lines int) string {
	for at, r := range s {
		if r == '\n' {
			lines--
		}
		if at >= bytes-4 || lines <= 0 {
			return s[:at]
		}
	}
	return s
}

// outline lists an excerpt's headings. If not all fit, it keeps the shallow
// ones, and of those the ones from the reader's place on.
func outline(e excerpt, ruler text.Ruler, place int32) (entries []outlineEntry, omitted int) {
	sections := e.page.Sections
	var byRank [][]int
	total := 0
	for i := e.page.SectionAt(e.Start); i < len(sections) && sections[i].Start < e.End; i++ {
		rank := int(sections[i].Level) * 2
		if sections[i].End <= place {
			rank++
		}
		for len(byRank) <= rank {
			byRank = append(byRank, nil)
		}
		if total++; len(byRank[rank]) < maxOutlineEntries {
			byRank[rank] = append(byRank[rank], i)
		}
	}
	kept := slices.Concat(byRank...)
	size := 0
	for n, i := range kept {
		if size += len(sections[i].Anchor) + len(sections[i].Heading) + 12; size > maxOutlineBytes || n == maxOutlineEntries {
			kept = kept[:n]
			break
		}
	}
	slices.Sort(kept)
	offset, at := 0, e.Start
	for _, i := range kept {
		offset, at = offset+ruler.Length(text.Span{Start: at, End: sections[i].Start}), sections[i].Start
		entries = append(entries, outlineEntry{e.page.SectionID(i), sections[i].Heading, int(sections[i].Level), offset})
	}
	return entries, total - len(kept)
}

func (r *readPageReply) Markdown() string {
	if r.RedirectsTo != "" {
		return fmt.Sprintf("url: %s\nredirectsTo: %s\n\nThat address is outside these docs.\n%s", r.URL, r.RedirectsTo, r.footer())
	}
	var out strings.Builder
	out.WriteString(r.header())
	for _, line := range [][2]string{{"section", r.Section}, {"redirectedFrom", r.RedirectedFrom}, {"stability", r.Stability}, {"lastChanged", r.LastChanged}} {
		if line[1] != "" {
			fmt.Fprintf(&out, "%s: %s\n", line[0], line[1])
		}
	}
	out.WriteString("\n" + r.Content + "\n---\n")
	if r.NextOffset != nil {
		fmt.Fprintf(&out, "nextOffset: %d (of %d characters; call read_page with it as offset)\n", *r.NextOffset, r.Characters)
		out.WriteString("outline (add an anchor to the url to read that section):\n")
		for _, entry := range r.Outline {
			_, anchor, _ := strings.Cut(entry.ID, "#")
			fmt.Fprintf(&out, "%s- %s #%s\n", strings.Repeat(" ", max(0, entry.Level-1)), entry.Heading, anchor)
		}
		if r.OutlineOmitted > 0 {
			fmt.Fprintf(&out, "outlineOmitted: %d headings (search_sections finds them)\n", r.OutlineOmitted)
		}
	}
	fmt.Fprintf(&out, "sha256: %s\nsourceSha256: %s\n", r.SHA256, r.SourceSHA256)
	if r.SourceURL != "" {
		fmt.Fprintf(&out, "sourceUrl: %s\n", r.SourceURL)
	}
	return out.String() + r.footer()
}
