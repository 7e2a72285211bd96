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
	// Weak is set if even the best hit has little of the query.
	Weak bool
}

// A Hit is a section that matches.
type Hit struct {
	Page    int
	Section int
	Score   float32

	query   *query
	part    *part
	partAt  int
	passage int32
}

// Search ranks by BM25 over a passage's fields plus the same over its page's.
func (ix *Index) Search(req Request) Results {
	q := ix.parseQuery(req.Query)
	if len(q.terms) == 0 {
		return Results{}
	}
	s := scorers.Get().(*scorer) //nolint:forcetypeassert // the pool holds nothing else
	defer scorers.Put(s)
	s.best = leaders{keep: max(closeLook, req.Offset+req.Limit), list: s.best.list[:0]}
	total := 0
	for i := range ix.parts {
		for n := range q.typed() {
			s.scoreTerm(ix, &ix.parts[i], &q.terms[n], q.terms[n].lists[i])
		}
		total += s.collect(ix, i, req)
	}
	best := s.best.sorted()
	near := best[:min(closeLook, len(best))]
	for i := range near {
		s.lookCloser(ix, q, &near[i])
	}
	slices.SortFunc(near, compareCandidates)

	results := Results{Total: total, Weak: total > 0 && ix.isWeak(q, best[0])}
	for _, c := range best[min(req.Offset, len(best)):min(req.Offset+req.Limit, len(best))] {
		p := &ix.parts[c.part]
		results.Hits = append(results.Hits, Hit{int(c.page), int(p.passages[c.passage].section), c.score, q, p, int(c.part), c.passage})
	}
	return results
}

// A scorer is the working memory of one search. Its scores are all zero
// between parts.
type scorer struct {
	passages [maxPassages + 1]float32
	pages    [maxPassages + 1]pageScore
	met      [maxPassages + 1]uint16 // the pages that have the current term
	best     leaders
	matches  []match
}

type pageScore struct {
	own, bestPassage float32
	// Of the current term:
	count  float32
	fields field
}

var scorers = sync.Pool{New: func() any { return new(scorer) }}

// scoreTerm adds what some of a term's postings say, which cover whole pages.
func (s *scorer) scoreTerm(ix *Index, p *part, t *queryTerm, list postingList) {
	w, postings := &tuning, p.postings[list.start:list.end]
	passageBase, passageSlope := 1-w.lengthEffect, w.lengthEffect/ix.passageLength
	pageBase, pageSlope := w.pageSaturation*(1-w.pageLengthEffect), w.pageSaturation*w.pageLengthEffect/ix.pageLength
	passageWeight, pageWeight := t.weight*(w.saturation+1), t.pageWeight*w.pageShare
	// Two flat loops, since one within another mispredicts its end for nearly every page.
	inBody := [2]float32{w.outsideProse, 1}
	met, last := uint16(0), -1
	for _, posting := range postings {
		passage := &p.passages[posting.passage]
		page := &s.pages[passage.page]
		norm := passageBase + passageSlope*passage.length
		frequency := float32(posting.count) * inBody[posting.fields/inProse&1]
		page.count, page.fields = page.count+frequency, page.fields|posting.fields
		if posting.fields&inHeading != 0 {
			frequency += norm * w.heading * brevity(float32(passage.headingLength))
		}
		score := s.passages[posting.passage] + passageWeight*frequency/(frequency+w.saturation*norm)
		s.passages[posting.passage], page.bestPassage = score, max(page.bestPassage, score)
		if s.met[met] = passage.page; int(passage.page) != last {
			met++
		}
		last = int(passage.page)
	}
	for _, pageAt := range s.met[:met] {
		page := &s.pages[pageAt]
		page.own += pageWeight * ((w.pageSaturation+1)*page.count/(page.count+pageBase+pageSlope*float32(p.pages[pageAt].length)) + page.fields.pageWeight())
		page.count, page.fields = 0, 0
	}
}

func (f field) weight(of field, weight float32) float32 {
	if f&of == 0 {
		return 0
	}
	return weight
}

func (f field) pageWeight() float32 {
	return f.weight(inTitle|inAddress, tuning.name) + f.weight(inDescription, tuning.description) + f.weight(inHeading, tuning.anyHeading)
}

// collect offers a part's hits to the leaders, counts them, and clears the scores.
func (s *scorer) collect(ix *Index, partAt int, req Request) (hits int) {
	p := &ix.parts[partAt]
	for pageAt := range p.pages {
		number, pageScore := p.numbers[pageAt], s.pages[pageAt].own
		if pageScore == 0 || number < 0 || req.Allowed != nil && !req.Allowed[number] {
			continue
		}
		if !req.BySection && (s.pages[pageAt].bestPassage+pageScore)*ix.priors[number] < s.best.floor {
			hits++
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
	switch {
	case a.score > b.score:
		return -1
	case a.score < b.score:
		return 1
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
