package compare

import (
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// A pairing finds each page's earlier self, by the surest signs first.
type pairing struct {
	before, after *snapshot.Edition
	old, fresh    []*snapshot.Page // not yet paired
	origin        map[*snapshot.Page]*snapshot.Page
}

// pair joins pages that have the same sign, in order, if accept is nil or agrees.
func (p *pairing) pair(sign func(*snapshot.Edition, *snapshot.Page) string, accept func(old, fresh *snapshot.Page) bool) {
	waiting, taken := map[string][]*snapshot.Page{}, map[*snapshot.Page]bool{}
	for _, page := range p.old {
		key := sign(p.before, page)
		waiting[key] = append(waiting[key], page)
	}
	p.fresh = slices.DeleteFunc(p.fresh, func(page *snapshot.Page) bool {
		const maxTried = 4 // so that the cost stays linear
		key := sign(p.after, page)
		queue := waiting[key]
		i := slices.IndexFunc(queue[:min(len(queue), maxTried)], func(old *snapshot.Page) bool { return accept == nil || accept(old, page) })
		if i >= 0 {
			p.origin[page], taken[queue[i]] = queue[i], true
			queue[i], waiting[key] = queue[0], queue[1:]
		}
		return i >= 0
	})
	p.old = slices.DeleteFunc(p.old, func(page *snapshot.Page) bool { return taken[page] })
}

// sharing accepts two pages if that part of the longer is in lines that both have.
func (p *pairing) sharing(part float64) func(old, fresh *snapshot.Page) bool {
	return func(old, fresh *snapshot.Page) bool {
		a, b := neutralText(p.before, old), neutralText(p.after, fresh)
		lines, shared := map[string]int{}, 0
		for line := range strings.Lines(a) {
			lines[line]++
		}
		for line := range strings.Lines(b) {
			if lines[line]--; lines[line] >= 0 {
				shared += len(line)
			}
		}
		return float64(shared) >= part*float64(max(len(a), len(b)))
	}
}

func slug(page *snapshot.Page) string { return path.Base(site.Route(page.Key)) }

// destination is the key of the page to which the later edition sends a page's address.
func (p *pairing) destination(e *snapshot.Edition, page *snapshot.Page) string {
	if e == p.before {
		return p.after.RedirectedKey(page)
	}
	return page.Key
}

// neutralText returns a page with its links as they would be in any version.
func neutralText(e *snapshot.Edition, page *snapshot.Page) string {
	return e.Neutral(page, 0, int32(len(page.Text)))
}
