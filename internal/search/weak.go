package search

// The best hit is weak if it has less than weakShare of the query's worth, and less than
// weakWords times that of a word which no page has. The second keeps a long question
// whose point is answered from being judged by its chatter.
const (
	weakShare = 0.4
	weakWords = 1.6
	// elsewhere is how much a word counts that is in the hit's page, but not in its passage.
	elsewhere = 0.5
)

func (ix *Index) isWeak(q *query, best candidate) bool {
	p := &ix.parts[best.part]
	page := &p.pages[p.passages[best.passage].page]
	held := make([]float32, len(q.worth))
	for _, t := range q.terms {
		list := p.within(t.lists[best.part], page)
		if i := p.locate(list, best.passage); i < list.end && int32(p.postings[i].passage) == best.passage {
			held[t.word] += t.weight
		} else if list.start < list.end {
			held[t.word] += t.weight * elsewhere
		}
	}
	var has, all float32
	for word, worth := range q.worth {
		has, all = has+min(worth, held[word]), all+worth
	}
	return has < weakShare*all && has < weakWords*rarity(0, ix.passages)
}
