package snapshot

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/linediff"
)

// Diff compares a page's lines. Those that differ only by the version in their links count as the same.
func (c Change) Diff() linediff.Diff {
	side := func(e *Edition, page *Page) linediff.Side {
		if page == nil {
			return linediff.Side{}
		}
		return linediff.Side{Lines: slices.Collect(strings.Lines(page.Text)), Keys: strings.Split(e.neutralText(page), "\n")}
	}
	return linediff.Compare(side(c.before, c.From), side(c.after, c.To))
}
