package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

const (
	maxRepairedWords = 6  // per query, since each one scans the vocabulary
	maxRepairs       = 3  // per word
	maxRepairChoices = 24 // the nearest spellings, of which the commonest are taken
	// maxPassagesOfASlip is how common a stem may be and still be that of a slip.
	maxPassagesOfASlip = 40
	// A long word that the docs have may be a slip too, if few pages have it and far more have its neighbour.
	minSharedSlip, maxPagesWithASlip, rightPerSlip = 7, 2, 8
)

// addRepairs stands in for a word that no page has: the words that it is the
// start of, or a slip of the fingers away from. If some pages have its stem, only
// commoner words one slip away do. It reports whether there are any.
func (q *queryBuilder) addRepairs(t term, typed string, morePagesThan int) bool {
	if q.repairs == maxRepairedWords || len(t.spelling) < 3 || isDigit(t.spelling[0]) {
		return false
	}
	q.repairs++
	type choice struct {
		key         string
		cost, pages int
	}
	costs := q.index.nearSpellings(t.spelling)
	spellings := slices.SortedFunc(maps.Keys(costs), func(a, b string) int {
		return cmp.Or(costs[a]-costs[b], len(a)-len(b), cmp.Compare(a, b))
	})
	var choices []choice
	for _, spelling := range spellings {
		key := spelling
		pages := q.index.lookUp(key).pages
		if pages == 0 {
			key = q.index.language.stem(spelling)
			pages = q.index.lookUp(key).pages
		}
		if pages > morePagesThan && (morePagesThan == 0 || text.Distance(t.spelling, spelling, 1) == 1) && !slices.ContainsFunc(choices, func(c choice) bool { return c.key == key }) {
			if choices = append(choices, choice{key, costs[spelling], pages}); len(choices) == maxRepairChoices {
				break
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Or(a.cost-b.cost, b.pages-a.pages) })
	for i, c := range choices[:min(len(choices), maxRepairs)] {
		// A rare neighbour must not outweigh the likeliest one.
		weight := tuning.repaired * min(1, rarity(choices[0].pages, len(q.index.pages))/rarity(c.pages, len(q.index.pages))) / float32(i+1)
		if t := q.add(c.key, typed, weight, i > 0); i == 0 && morePagesThan == 0 {
			q.worth[len(q.worth)-1] = 2 * t.weight // a guess finds half of it
		}
	}
	return len(choices) > 0
}

// nearSpellings returns the vocabulary's entries near a word, with the number
// of slips between them. Completing a word counts as one.
func (ix *Index) nearSpellings(word string) map[string]int {
	slips := 0
	switch n := text.Length(word); {
	case n >= 8:
		slips = 2
	case n >= 4:
		slips = 1
	}
	near := map[string]int{}
	ix.eachKey(word, func(key string) { near[key] = 1 })
	if slips == 0 {
		return near
	}
	consider := func(key string) {
		if d := text.Distance(word, key, slips); d <= slips && near[key] != 1 {
			near[key] = max(d, 1)
		}
	}
	// A slip is rarely in the first letter, so the rest are tried only if need be.
	ix.eachKey(word[:1], consider)
	if len(near) == 0 {
		for first := byte('a'); first <= 'z'; first++ {
			ix.eachKey(string(first)+word[1:3], consider)
			ix.eachKey(string(first)+word[:2], consider)
		}
		ix.eachKey(word[1:2]+word[:1], consider)
		ix.eachKey(word[1:3], consider)
	}
	return near
}

func (ix *Index) eachKey(prefix string, visit func(key string)) {
	for _, p := range ix.parts {
		for i := p.seek(prefix); i < p.size() && strings.HasPrefix(p.key(i), prefix); i++ {
			visit(p.key(i))
		}
	}
}

// spells reports whether any page has a key in this very spelling, or in a heading, whose words have no positions.
func (ix *Index) spells(found occurrence, spelling string) bool {
	for i, list := range found.lists {
		p := &ix.parts[i]
		for _, posting := range p.postings[list.start:list.end] {
			passage := p.passages[posting.passage]
			body := p.pages[passage.page].content.Doc.Text[passage.start:]
			if p.numbers[passage.page] >= 0 && (posting.count == 0 || slices.ContainsFunc(p.occurrences(list, int32(posting.passage)), func(at uint16) bool {
				return int(at)+len(spelling) <= len(body) && strings.EqualFold(body[at:int(at)+len(spelling)], spelling)
			})) {
				return true
			}
		}
	}
	return false
}
