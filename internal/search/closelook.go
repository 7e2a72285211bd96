package search

import "slices"

// closeLook is how many of the best candidates get the costlier signals. It does not depend
// on the request, and those signals only add, so each stretch of results continues the one before.
const closeLook = 60

// lookCloser adds to a candidate what synonyms, nearness and its title say.
func (s *scorer) lookCloser(ix *Index, q *query, c *candidate) {
	p := &ix.parts[c.part]
	pageAt := p.passages[c.passage].page
	page := &p.pages[pageAt]
	var titleWords, titleWeight float32
	s.matches = s.matches[:0]
	for i := range q.terms {
		t := &q.terms[i]
		list := p.within(t.lists[c.part], page)
		if list.start == list.end {
			continue
		}
		if p.postings[list.start].fields&inTitle != 0 {
			titleWords, titleWeight = titleWords+1, titleWeight+t.weight
		}
		if i >= len(q.typed()) {
			s.scoreTerm(ix, p, t, list)
		}
		s.matches = p.appendMatches(s.matches, i, list, c.passage)
	}
	slices.Sort(s.matches)
	c.score += (s.passages[c.passage] + s.pages[pageAt].own + nearness(s.matches, q.terms)) * ix.priors[c.page]
	clear(s.passages[page.first:page.end])
	s.pages[pageAt] = pageScore{}

	// A title counts if the query has nearly all of it, and little else.
	share := min(1, titleWords/max(1, page.titleLength))
	c.score *= 1 + tuning.wholeTitle*share*share*min(1, titleWeight/q.found())
}

// found is the worth of the query's words that some page has.
func (q *query) found() (worth float32) {
	for i, t := range q.typed() {
		if i == 0 || t.word != q.terms[i-1].word {
			worth += t.weight
		}
	}
	return worth
}
