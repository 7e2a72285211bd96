package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// maxQueryTerms bounds the work of a long query; the rarest terms are kept.
const maxQueryTerms = 48

// A queryTerm is a key to look for, with what a match is worth.
type queryTerm struct {
	key    string
	typed  string // the query's word that it comes from
	slot   int    // its place among the query's meaningful words and parts
	extra  bool   // it stands for the same word as another term
	weight float32
	pages  int
	lists  []postingList // by part
}

type queryBuilder struct {
	index   *Index
	words   analyzer
	terms   []queryTerm
	slot    int
	repairs int
}

// parseQuery returns the terms of a query that some page has.
func (ix *Index) parseQuery(query string) []queryTerm {
	q := queryBuilder{index: ix, words: analyzer{language: ix.language}}
	var stopWords []queryTerm
	var previous term // the word before, if it was a plain one
	previousStart := 0
	for start, end, unspaced := nextWord(query, 0); start < len(query); start, end, unspaced = nextWord(query, end) {
		word := query[start:end]
		if unspaced {
			q.addRun(word)
			previous = term{}
			continue
		}
		terms := q.words.analyze(word)
		switch {
		case len(terms) == 1 && terms[0].stop:
			stopWords = append(stopWords, queryTerm{key: terms[0].key, typed: word})
			previous = term{}
		case len(terms) == 1:
			q.addWord(terms[0], word)
			if previous.key != "" {
				q.addJoined(previous, terms[0], query[previousStart:end])
			}
			previous, previousStart = terms[0], start
		case len(terms) > 1:
			q.addIdentifier(terms, word)
			previous = term{}
		}
	}
	// Stop words are indexed in headings only. In a query of a word or two,
	// they may be the name of the thing.
	if q.slot+len(stopWords) <= 2 || q.slot == 0 {
		for _, t := range stopWords {
			q.add(t.key, t.typed, 1/float32(1+3*q.slot), true)
		}
	}
	return q.rarest()
}

func (q *queryBuilder) addWord(t term, typed string) {
	if !q.add(t.key, typed, 1, false) {
		q.addRepairs(t, typed)
	}
	q.slot++
}

// addJoined looks for "lock file" as "lockfile" or "lock_file" too. However
// rare that is, it says no more than its words do.
func (q *queryBuilder) addJoined(first, second term, typed string) {
	before := len(q.terms)
	q.add(q.index.language.stem(joinParts([]string{first.spelling, second.spelling})), typed, 1, true)
	if len(q.terms) == before {
		return
	}
	joined := &q.terms[before]
	for _, t := range q.terms[:before] {
		if t.key == first.key || t.key == second.key {
			joined.weight = min(joined.weight, t.weight)
		}
	}
	joined.weight *= tuning.joined
}

func (q *queryBuilder) addIdentifier(terms []term, typed string) {
	partWeight := float32(1)
	if q.add(terms[0].key, typed, 1, true) || q.addRepairs(terms[0], typed) {
		partWeight = tuning.identifierPart
	}
	for _, t := range terms[1:] {
		if !t.stop {
			q.add(t.key, typed, partWeight, false)
			q.slot++
		}
	}
}

func (q *queryBuilder) addRun(run string) {
	single := characterLength(run) == len(run)
	for _, gram := range grams(run) {
		terms := q.words.analyze(gram)
		switch {
		case len(terms) == 0:
		case !single && characterLength(gram) == len(gram):
			q.add(terms[0].key, gram, tuning.character, true)
		default:
			q.add(terms[0].key, gram, 1, false)
			q.slot++
		}
	}
}

// add reports whether any page has the key.
func (q *queryBuilder) add(key, typed string, weight float32, extra bool) bool {
	if i := slices.IndexFunc(q.terms, func(t queryTerm) bool { return t.key == key }); i >= 0 {
		t := &q.terms[i]
		t.weight = max(t.weight, weight*q.index.rarity(t.pages))
		return true
	}
	lists, pages := q.index.lookUp(key)
	if pages > 0 {
		q.terms = append(q.terms, queryTerm{key, strings.ToLower(typed), q.slot, extra, weight * q.index.rarity(pages), pages, lists})
	}
	return pages > 0
}

// rarity is BM25's inverse document frequency, over pages.
func (ix *Index) rarity(pages int) float32 {
	return float32(math.Log(1 + (float64(len(ix.pages)-pages)+0.5)/(float64(pages)+0.5)))
}

func (q *queryBuilder) rarest() []queryTerm {
	if len(q.terms) > maxQueryTerms {
		slices.SortStableFunc(q.terms, func(a, b queryTerm) int { return cmp.Compare(b.weight, a.weight) })
		q.terms = q.terms[:maxQueryTerms]
		slices.SortStableFunc(q.terms, func(a, b queryTerm) int { return a.slot - b.slot })
	}
	return q.terms
}
