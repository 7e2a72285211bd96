package doctor

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/snapshot"
)

var linkChecks = []*check{linksCheck, anchorsCheck, imagesCheck, navigationCheck, orphansCheck, addressesCheck, redirectsCheck}

var linksCheck = &check{
	name: "links", severity: Error,
	summary: "A link leads to no page or file, or to a page that is withheld.",
	hint:    "correct the link, or add a redirect",
	run:     func(p *pass) error { return p.checkTargets("link", false) },
}

var imagesCheck = &check{
	name: "images", severity: Error,
	summary: "An image or other embedded file does not exist.",
	hint:    "correct the path, or add the file",
	run:     func(p *pass) error { return p.checkTargets("image", true) },
}

var anchorsCheck = &check{
	name: "anchors", severity: Error,
	summary: "A link names a heading or id that its page does not have.",
	hint:    "link to a heading of that page, or give one this id",
	run: func(p *pass) error {
		return p.eachLink(func(j *snapshot.Judge, page *snapshot.Page, link placedLink) {
			before, _, hasAnchor := strings.Cut(link.Written, "#")
			if link.Image || !hasAnchor {
				return
			}
			d := j.Follow(page, link.From, link.Written)
			if d.Page == nil {
				return
			}
			outcome := j.Anchor(d.Page, d.Anchor)
			if outcome == snapshot.Reached {
				return
			}
			f := Finding{Message: fmt.Sprintf("the link %q names an anchor that %s does not have", link.Written, d.Page.Path), gist: "#" + d.Anchor, about: d.Page.Path}
			nearest, sure := snapshot.NearestAnchor(d.Page, d.Anchor)
			if outcome == snapshot.Doubtful {
				f.Severity, f.Message, sure = Note, f.Message+", unless the build adds it", false
			}
			if nearest != "" {
				nearest = before + "#" + markdown.ServedTarget(nearest)
			} else if outcome == snapshot.Doubtful {
				return
			}
			p.reportLink(f, link, nearest, sure)
		})
	},
}

// A placedLink is a link with the text that has it.
type placedLink struct {
	markdown.Link
	in *markdown.Document
}

func (p *pass) eachLink(visit func(*snapshot.Judge, *snapshot.Page, placedLink)) error {
	for _, j := range p.judges() {
		pages := j.Pages()
		if p.scope != nil {
			pages = p.scope.Pages(j)
		}
		parallel.Each(len(pages), func(i int) {
			for _, doc := range pages[i].Documents() {
				for _, link := range doc.Links {
					visit(j, pages[i], placedLink{link, doc})
				}
			}
		})
	}
	return nil
}

func (p *pass) checkTargets(noun string, images bool) error {
	return p.eachLink(func(j *snapshot.Judge, page *snapshot.Page, link placedLink) {
		if link.Image != images {
			return
		}
		d := j.Follow(page, link.From, link.Written)
		if d.Outcome == snapshot.Reached {
			return
		}
		f := Finding{Message: fmt.Sprintf("the %s %q %s", noun, link.Written, faultOf(d)), gist: path.Base(link.Written) + " " + faultOf(d)}
		if d.Outcome == snapshot.Withheld {
			f.Hint = "publish that page, or remove the link"
			p.reportLink(f, link, "", false)
			return
		}
		nearest, sure := j.Nearest(page, link.From, link.Written)
		if d.Outcome == snapshot.Doubtful {
			f.Severity, sure = Note, false
		}
		p.reportLink(f, link, nearest, sure)
	})
}

// faultOf ends a sentence about a link that does not reach its target.
func faultOf(d snapshot.Destination) string {
	switch d.Outcome {
	case snapshot.Withheld:
		return "leads to a file that " + d.Reason
	case snapshot.Doubtful:
		return "leads to no page or file, unless the site's code serves it"
	default:
		return "leads to no page or file"
	}
}

func (p *pass) reportLink(f Finding, link placedLink, nearest string, sure bool) {
	f.Path, f.Line = link.in.Position(link.Target.Start)
	line := targetLine(p.sourceLines(f.Path), f.Line, link.Written)
	if f.Line = cmp.Or(line, f.Line); nearest != "" {
		f.Hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	if fix := (Fix{Old: link.Written, New: nearest}); sure && line > 0 {
		if _, applies := replaceTarget(p.sourceLine(f.Path, line), fix); applies {
			f.Fix = fix
		}
	}
	p.report(f)
}

// maxTagLines is how far a component's attribute is looked for from where its link is served.
const maxTagLines = 20

// targetLine returns the line that spells out the target of a link on a given
// line: that one, a definition's, or another of the same tag. It is 0 if none does.
func targetLine(lines []string, line int, target string) int {
	has := func(n int) bool { return n >= 1 && n <= len(lines) && spells(lines[n-1], target) }
	if has(line) || line > len(lines) {
		return min(line, len(lines))
	}
	definition, use := 0, strings.ToLower(strings.Join(strings.Fields(strings.Join(lines[max(0, line-2):min(line+1, len(lines))], " ")), " "))
	for i, text := range lines {
		if label, _, ok := strings.Cut(text, "]:"); ok && (has(i+1) || strings.HasSuffix(text, "]:") && has(i+2)) {
			if !has(i + 1) {
				i++
			}
			if label = strings.ToLower(strings.TrimLeft(label, "> \t")) + "]"; strings.Contains(strings.ToLower(lines[line-1]), label) {
				return i + 1
			} else if definition == 0 || strings.Contains(use, label) {
				definition = i + 1
			}
		}
	}
	for distance := 1; definition == 0 && distance <= maxTagLines; distance++ {
		for _, n := range []int{line + distance, line - distance} {
			if has(n) {
				return n
			}
		}
	}
	return definition
}

// spells reports whether a line has a name as a whole, and not within a longer one.
func spells(line, name string) bool { return len(markdown.Occurrences(line, name)) > 0 }
