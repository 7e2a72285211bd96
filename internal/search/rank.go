package search

import (
	"cmp"
	"slices"
	"sync"
)

// A Request is a query and the stretch of its results that is wanted.
type Request struct {
	Query string
	// BySection gives a hit for each section, not just the best of each page.
	BySection     bool
	Offset, Limit int
	// Allowed, if not nil, says for each page whether it may be a hit.
	Allowed []bool
}

// Results are the hits that were asked for, best first.
type Results struct {
	Hits  []Hit
	Total int
}

// A Hit is a section that matches.
type Hit struct {
	Page    int
	Section int
	Score   float32

	terms   []queryTerm
	part    *part
	partAt  int
	passage int32
}

// closeLook is how many of the best candidates are scored for the nearness
// of their terms. It does not depend on the request, and nearness only adds,
// so each stretch of results continues the one before.
const closeLook = 40

// Search ranks by BM25 over a passage's fields plus the same over its page's.
func (ix *Index) Search(req Request) Results {
	terms := ix.parseQuery(req.Query)
	if len(terms) == 0 {
		return Results{}
	}
	s := scorers.Get().(*scorer) //nolint:forcetypeassert // the pool holds nothing else
	defer scorers.Put(s)
	s.best = leaders{keep: max(closeLook, req.Offset+req.Limit), list: s.best.list[:0]}
	total := 0
	for i := range ix.parts {
		s.score(ix, i, terms)
		total += s.collect(ix, i, req)
	}
	best := s.best.sorted()
	near := best[:min(closeLook, len(best))]
	for i := range near {
		c := &near[i]
		s.matches = ix.parts[c.part].matches(s.matches[:0], terms, int(c.part), c.passage)
		c.score += nearness(s.matches, terms) * ix.priors[c.page]
	}
	slices.SortFunc(near, compareCandidates)

	results := Results{Total: total}
	for _, c := range best[min(req.Offset, len(best)):min(req.Offset+req.Limit, len(best))] {
		p := &ix.parts[c.part]
		results.Hits = append(results.Hits, Hit{int(c.page), int(p.passages[c.passage].section), c.score, terms, p, int(c.part), c.passage})
	}
	return results
}

// A scorer is the working memory of one search. Its scores are all zero
// between parts.
type scorer struct {
	passages [maxPassages + 1]float32
	pages    [maxPassages + 1]float32
	best     leaders
	matches  []match
}

var scorers = sync.Pool{New: func() any { return new(scorer) }}

func (s *scorer) score(ix *Index, partAt int, terms []queryTerm) {
	p, w := &ix.parts[partAt], &tuning
	passageBase, passageSlope := 1-w.lengthEffect, w.lengthEffect/ix.passageLength
	pageBase, pageSlope := 1-w.pageLengthEffect, w.pageLengthEffect/ix.pageLength
	for _, t := range terms {
		postings := p.postings[t.lists[partAt].start:t.lists[partAt].end]
		passageWeight, pageWeight := t.weight*(w.saturation+1), t.weight*(w.pageSaturation+1)*w.pageShare
		for i := 0; i < len(postings); {
			pageAt := p.passages[postings[i].passage].page
			page := &p.pages[pageAt]
			var count float32
			var fields field
			for ; i < len(postings) && int32(postings[i].passage) < page.end; i++ {
				posting := postings[i]
				passage := &p.passages[posting.passage]
				norm := passageBase + passageSlope*passage.length
				frequency := float32(posting.count)
				if posting.fields&inProse == 0 {
					frequency *= w.outsideProse
				}
				count += frequency
				if posting.fields&^inProse != 0 {
					frequency += norm * passage.fieldWeight(posting.fields)
				}
				s.passages[posting.passage] += passageWeight * frequency / (frequency + w.saturation*norm)
				fields |= posting.fields
			}
			norm := pageBase + pageSlope*float32(page.length)
			frequency := count
			if fields&^inProse != 0 {
				frequency += norm * page.fieldWeight(fields)
			}
			s.pages[pageAt] += pageWeight * frequency / (frequency + w.pageSaturation*norm)
		}
	}
}

func (f field) weight(of field, weight float32) float32 {
	if f&of == 0 {
		return 0
	}
	return weight
}

func (p *passage) fieldWeight(f field) float32 {
	return f.weight(inHeading, tuning.heading*brevity(float32(p.headingLength))) + f.weight(inAncestor, tuning.ancestor)
}

func (p *segmentPage) fieldWeight(f field) float32 {
	return f.weight(inTitle, tuning.title*brevity(p.titleLength)) + f.weight(inDescription, tuning.description) +
		f.weight(inAddress, tuning.address) + f.weight(inHeading, tuning.anyHeading)
}

// collect offers a part's hits to the leaders, counts them, and clears the scores.
func (s *scorer) collect(ix *Index, partAt int, req Request) (hits int) {
	p := &ix.parts[partAt]
	for pageAt, pageScore := range s.pages[:len(p.pages)] {
		number := p.numbers[pageAt]
		if pageScore == 0 || number < 0 || req.Allowed != nil && !req.Allowed[number] {
			continue
		}
		page := &p.pages[pageAt]
		for at := page.first; at < page.end; {
			// The best passage stands for its page, or for its section.
			best := at
			for at++; at < page.end && (!req.BySection || p.passages[at].section == p.passages[best].section); at++ {
				if s.passages[at] > s.passages[best] {
					best = at
				}
			}
			if s.passages[best] > 0 || best == page.first && !slices.ContainsFunc(s.passages[at:page.end], isPositive) {
				hits++
				s.best.offer(candidate{(s.passages[best] + pageScore) * ix.priors[number], number, int32(partAt), best})
			}
		}
	}
	clear(s.pages[:len(p.pages)])
	clear(s.passages[:len(p.passages)])
	return hits
}

func isPositive(score float32) bool { return score > 0 }

type candidate struct {
	score               float32
	page, part, passage int32
}

// compareCandidates breaks ties by place in the site, never by segment.
func compareCandidates(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(int(a.page-b.page), int(a.passage-b.passage))
}

// leaders keeps the best candidates offered to it.
type leaders struct {
	keep  int
	list  []candidate
	floor float32 // no candidate below it can be among the best
}

func (l *leaders) offer(c candidate) {
	if c.score < l.floor {
		return
	}
	if l.list = append(l.list, c); len(l.list) >= 2*l.keep {
		l.floor = l.sorted()[l.keep-1].score
	}
}

func (l *leaders) sorted() []candidate {
	slices.SortFunc(l.list, compareCandidates)
	l.list = l.list[:min(l.keep, len(l.list))]
	return l.list
}
