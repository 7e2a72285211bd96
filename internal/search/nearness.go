package search

// A match is one occurrence of a query's term in a passage: its offset in the
// high bits and the term's index in the low ones, so that matches sort as numbers.
type match uint32

func (m match) offset() int { return int(m >> 8) }
func (m match) term() int   { return int(m & 0xFF) }

const (
	// windowBytes is about a sentence, and about what a snippet shows.
	windowBytes = 160
	// phraseBytes is the distance between the starts of neighbouring words.
	phraseBytes = 12
)

// appendMatches adds the occurrences of one of the query's terms in a passage.
func (p *part) appendMatches(matches []match, term int, list postingList, passage int32) []match {
	for _, offset := range p.occurrences(list, passage) {
		matches = append(matches, match(offset)<<8|match(term))
	}
	return matches
}

// nearness scores how much of the query stands within one sentence, and how
// close its neighbouring words come.
func nearness(matches []match, terms []queryTerm) float32 {
	var closeness [maxQueryTerms]float32 // of each term to the one before it in the query
	for i, m := range matches {
		for j := i - 1; j >= 0 && m.offset()-matches[j].offset() <= windowBytes/2; j-- {
			earlier, later := matches[j].term(), m.term()
			if terms[earlier].extra || terms[later].extra {
				continue
			}
			near := phraseBytes / float32(max(phraseBytes, m.offset()-matches[j].offset()))
			switch terms[later].slot - terms[earlier].slot {
			case 1:
				closeness[later] = max(closeness[later], near*min(terms[earlier].weight, terms[later].weight))
			case -1:
				closeness[earlier] = max(closeness[earlier], near*min(terms[earlier].weight, terms[later].weight)/2)
			}
		}
	}
	var adjacent float32
	for _, c := range closeness[:len(terms)] {
		adjacent += c
	}
	_, covered := bestWindow(matches, terms, windowBytes)
	return tuning.adjacency*adjacent + tuning.window*covered
}

// bestWindow returns the first stretch of at most width bytes that holds the
// most of the query, and the weight of the distinct terms in it.
func bestWindow(matches []match, terms []queryTerm, width int) (window []match, weight float32) {
	var counts [maxQueryTerms]int
	var held float32
	first := 0
	for last, m := range matches {
		if counts[m.term()]++; counts[m.term()] == 1 {
			held += terms[m.term()].weight
		}
		for m.offset()-matches[first].offset() > width || counts[matches[first].term()] > 1 {
			gone := matches[first].term()
			if counts[gone]--; counts[gone] == 0 {
				held -= terms[gone].weight
			}
			first++
		}
		// The margin keeps rounding from favouring a later, equal window.
		if held > weight*1.001 {
			window, weight = matches[first:last+1], held
		}
	}
	return window, weight
}
