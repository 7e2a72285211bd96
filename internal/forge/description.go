package forge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A Section is a part of the description, below the summary. Text and Items are Markdown, one line each.
type Section struct {
	Heading, Text string
	// Items is a list. It is cut to fit, and then says how many are left out.
	Items []string
}

const (
	// GitHub takes 65,536 characters, the least of the three, and all take titles of 255.
	maxDescriptionBytes = 65_000
	maxSummaryBytes     = 30_000
	maxTitleBytes       = 240
	maxItemBytes        = 1000
	// roomForPeople stays free for what reviewers add.
	roomForPeople = 5000

	openingMark = "<!-- docent:begin %s. Text up to docent:end is rewritten by each publish; write above or below. -->"
	factsMark   = "<!-- docent:facts -->"
	closingMark = "<!-- docent:end -->"
)

var (
	// ourPart captures the digest of the title that went with it, and the summary.
	ourPart     = regexp.MustCompile(`(?s)<!-- docent:begin (\w+)[^>]*-->(.*?)` + factsMark + `.*?` + closingMark)
	draftPrefix = regexp.MustCompile(`(?i)^(?:\s*(?:(?:draft|wip):|\[(?:draft|wip)\]|\(draft\)))+\s*`)
)

func isOurs(body string) bool { return ourPart.MatchString(body) }

func digest(title string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(draftPrefix.ReplaceAllString(title, ""))))
}

// hasOurTitle reports whether nobody has renamed the request since Docent wrote it.
func hasOurTitle(r request) bool {
	match := ourPart.FindStringSubmatch(r.body)
	return match != nil && match[1] == digest(r.title)
}

// cut bounds text in bytes, since forges count in different ways.
func cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit-len("…")], "") + "…"
}

func (p *publication) safe(s string) string { return defuse(p.client.redact(s)) }

func (p *publication) line(s string, limit int) string {
	return cut(text.OneLine(p.safe(text.OneLine(s))), limit)
}

// item sets all of one that is too long as code, since the cut may open a code span in it.
func (p *publication) item(s string) string {
	if s = p.line(s, maxDescriptionBytes); len(s) > maxItemBytes {
		return Code(cut(s, maxItemBytes))
	}
	return s
}

func (p *publication) title() string {
	return p.line(cmp.Or(draftPrefix.ReplaceAllString(strings.TrimSpace(p.Title), ""), p.Branch), maxTitleBytes)
}

// description puts Docent's part into an existing description, or after it.
func (p *publication) description(existing string) string {
	before, summary, after := existing, "", ""
	if at := ourPart.FindStringSubmatchIndex(existing); at != nil {
		before, summary, after = existing[:at[0]], strings.TrimSpace(existing[at[4]:at[5]]), existing[at[1]:]
	} else if existing != "" {
		before += "\n\n"
	}
	room := maxDescriptionBytes - max(roomForPeople, len(before)+len(after))
	if written := strings.TrimSpace(p.safe(text.Head(p.Summary, maxDescriptionBytes))); written != "" {
		// As a quotation it cannot pass for the facts below, nor swallow them in an open fence.
		summary = cut("> "+strings.ReplaceAll(written, "\n", "\n> "), min(maxSummaryBytes, max(room/2, maxItemBytes)))
	}
	head := fmt.Sprintf(openingMark, digest(p.title())) + "\n\n" + summary + "\n\n" + factsMark + "\n\n"
	return before + head + p.sections(room-len(head)-len(closingMark)) + closingMark + after
}

// sections shares the room evenly, and passes on what a short section leaves.
func (p *publication) sections(room int) string {
	order := make([]int, len(p.Sections))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(p.Sections[a].Items), len(p.Sections[b].Items)) })
	written := make([]string, len(order))
	for done, i := range order {
		written[i] = p.section(p.Sections[i], room/(len(order)-done))
		room -= len(written[i])
	}
	return strings.Join(written, "")
}

func (p *publication) section(s Section, room int) string {
	const roomForCount = 40
	var out strings.Builder
	out.WriteString("### " + p.line(s.Heading, maxTitleBytes) + "\n\n")
	if s.Text != "" {
		out.WriteString(p.line(s.Text, maxItemBytes) + "\n\n")
	}
	for i, item := range s.Items {
		item = "- " + p.item(item) + "\n"
		if out.Len()+len(item)+roomForCount > room {
			fmt.Fprintf(&out, "- and %d more\n", len(s.Items)-i)
			break
		}
		out.WriteString(item)
	}
	if len(s.Items) > 0 {
		out.WriteString("\n")
	}
	return out.String()
}
