package snapshot

import (
	"strings"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/search"
)

// index gives each edition its index. Locales share no pages, so they are
// indexed side by side; versions follow one another and share segments.
func (b *Builder) index(editions []*Edition) {
	for len(editions) > 0 {
		n := 1
		for n < len(editions) && editions[n].scope.Version == editions[0].scope.Version {
			n++
		}
		parallel.Each(n, func(i int) { b.indexEdition(editions[i]) })
		for _, e := range editions[:n] {
			b.indexes = append(b.indexes, e.Index)
		}
		editions = editions[n:]
	}
}

func (b *Builder) indexEdition(e *Edition) {
	if b.Progress != nil {
		b.Progress("indexing", 0, len(e.Pages))
	}
	pages := make([]search.Page, len(e.Pages))
	for i, inbound := range e.countInbound() {
		pages[i] = e.Pages[i].indexed(inbound)
	}
	e.Index = search.New(pages, search.LanguageOf(e.Locale.Name), b.indexes...)
}

func (p *Page) indexed(inbound int) search.Page {
	return search.Page{Inbound: inbound, Unsearched: p.placement.Unsearched, Content: search.Content{
		Doc: p.Document, Address: p.placement.Address, Keywords: p.content.keywords,
	}}
}

// countInbound returns, for each page, how many others link to it.
func (e *Edition) countInbound() []int {
	counts := make([]atomic.Int32, len(e.Pages))
	parallel.EachWith(len(e.Pages), func() []*Page { return make([]*Page, len(e.Pages)) }, func(lastFrom []*Page, i int) {
		from := e.Pages[i]
		for _, link := range from.Links {
			address, _ := splitTarget(strings.TrimPrefix(link.Target.In(from.Text), e.addresses.site.Origin))
			if to := e.addresses.byAddress(address); to != nil && to != from && e.Number(to) >= 0 && lastFrom[e.Number(to)] != from {
				lastFrom[e.Number(to)] = from
				counts[e.Number(to)].Add(1)
			}
		}
	})
	totals := make([]int, len(counts))
	for i := range counts {
		totals[i] = int(counts[i].Load())
	}
	return totals
}
