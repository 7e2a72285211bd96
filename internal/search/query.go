package search

import (
	"cmp"
	"slices"
	"strings"
)

// maxQueryTerms bounds the work of a long query; the rarest terms are kept.
const maxQueryTerms = 48

// A query is the terms of a request that some page has.
type query struct {
	// terms end with the synonyms, which make no page a hit but reorder the best.
	terms    []queryTerm
	synonyms int
	// worth is, for each word as it was typed, what finding it is worth. A word that no page has is worth most.
	worth []float32
}

func (q *query) typed() []queryTerm { return q.terms[:len(q.terms)-q.synonyms] }

// A queryTerm is a key to look for, with what a match is worth.
type queryTerm struct {
	key   string
	typed string // the query's word that it comes from
	word  int    // the place of that in worth
	slot  int    // its place among the query's meaningful words and parts
	extra bool   // it stands for the same word as another term
	// weight goes by how few passages have it, and pageWeight by how few pages.
	weight, pageWeight float32
	occurrence
}

// limit keeps a term that stands in for another from saying more than a share of that one.
func (t *queryTerm) limit(other queryTerm, share float32) {
	t.weight, t.pageWeight = min(t.weight, share*other.weight), min(t.pageWeight, share*other.pageWeight)
}

type queryBuilder struct {
	query
	index   *Index
	words   analyzer
	slot    int
	repairs int
	// plain are the terms of the words that may have synonyms.
	plain []queryTerm
}

func (ix *Index) parseQuery(text string) *query {
	q := &queryBuilder{index: ix, words: analyzer{language: ix.language}}
	var stopWords []queryTerm
	var previous term // the word before, if it was a plain one
	previousStart := 0
	for start, end, unspaced := nextWord(text, 0); start < len(text); start, end, unspaced = nextWord(text, end) {
		word := text[start:end]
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
				q.addJoined(previous, terms[0], text[previousStart:end])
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
			q.worth = append(q.worth, 0)
			q.add(t.key, t.typed, 1/float32(1+3*q.slot), true)
		}
	}
	q.keepRarest()
	q.addSynonyms()
	return &q.query
}

// startWord begins a word of the query, which is worth what its key is.
func (q *queryBuilder) startWord(key, typed string, weight float32, extra bool) (t *queryTerm) {
	known := len(q.terms)
	q.worth = append(q.worth, weight*rarity(0, q.index.passages))
	if t = q.add(key, typed, weight, extra); t != nil {
		if q.worth[len(q.worth)-1] = t.weight; len(q.terms) == known {
			q.worth[len(q.worth)-1] = 0 // it is repeated
		}
	}
	return t
}

func (q *queryBuilder) addWord(t term, typed string) {
	found, synonyms := q.startWord(t.key, typed, 1, false), q.index.language.synonyms[t.key]
	q.plain = append(q.plain, queryTerm{key: t.key, typed: typed, word: len(q.worth) - 1})
	switch {
	case found == nil && synonyms != nil:
		for _, key := range synonyms {
			if t := q.add(key, typed, tuning.synonym, true); t != nil {
				q.worth[len(q.worth)-1] = min(q.worth[len(q.worth)-1], t.weight)
			}
		}
	case found == nil:
		q.addRepairs(t, typed, 0)
	// A slip may happen to have another word's stem, as "optinal" has that of "opt-in".
	case synonyms == nil && found.passages <= maxPassagesOfASlip && !q.index.spells(found.occurrence, t.spelling):
		q.addRepairs(t, typed, found.pages)
	// The docs may have made the same slip.
	case synonyms == nil && found.pages <= maxPagesWithASlip && len(t.spelling) >= minSharedSlip:
		q.addRepairs(t, typed, rightPerSlip*found.pages)
	}
	q.slot++
}

// addJoined looks for "lock file" as "lockfile" or "lock_file" too. However
// rare that is, it says no more than its words do.
func (q *queryBuilder) addJoined(first, second term, typed string) {
	before := len(q.terms)
	if joined := q.add(q.index.language.stem(joinParts([]string{first.spelling, second.spelling})), typed, tuning.joined, true); len(q.terms) > before {
		for _, t := range q.terms[:before] {
			if t.key == first.key || t.key == second.key {
				joined.limit(t, tuning.joined)
			}
		}
	}
}

func (q *queryBuilder) addIdentifier(terms []term, typed string) {
	partWeight := float32(1)
	if q.startWord(terms[0].key, typed, 1, true) != nil || q.addRepairs(terms[0], typed, 0) {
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
			q.startWord(terms[0].key, gram, tuning.character, true)
		default:
			// Many pairs straddle two words, so one that no page has says nothing.
			if q.startWord(terms[0].key, gram, 1, false) == nil && !single {
				q.worth[len(q.worth)-1] = 0
			}
			q.slot++
		}
	}
}

// add returns the term for a key of the latest word, valid until the next call, or nil if no page has it.
func (q *queryBuilder) add(key, typed string, weight float32, extra bool) *queryTerm {
	t := q.find(key)
	if t == nil {
		found := q.index.lookUp(key)
		if found.pages == 0 {
			return nil
		}
		q.terms = append(q.terms, queryTerm{key: key, typed: strings.ToLower(typed), word: len(q.worth) - 1, slot: q.slot, extra: extra, occurrence: found})
		t = &q.terms[len(q.terms)-1]
	}
	t.weight, t.pageWeight = max(t.weight, weight*rarity(t.passages, q.index.passages)), max(t.pageWeight, weight*rarity(t.pages, len(q.index.pages)))
	return t
}

func (q *queryBuilder) find(key string) *queryTerm {
	if i := slices.IndexFunc(q.terms, func(t queryTerm) bool { return t.key == key }); i >= 0 {
		return &q.terms[i]
	}
	return nil
}

func (q *queryBuilder) keepRarest() {
	if len(q.terms) > maxQueryTerms {
		slices.SortStableFunc(q.terms, func(a, b queryTerm) int { return cmp.Compare(b.weight, a.weight) })
		q.terms = q.terms[:maxQueryTerms]
		slices.SortStableFunc(q.terms, func(a, b queryTerm) int { return a.slot - b.slot })
	}
}

func (q *queryBuilder) addSynonyms() {
	for _, word := range q.plain {
		for _, key := range q.index.language.synonyms[word.key] {
			if q.find(word.key) == nil || q.find(key) != nil || len(q.terms) == maxQueryTerms {
				continue
			}
			if t := q.add(key, word.typed, tuning.synonym, true); t != nil {
				t.limit(*q.find(word.key), tuning.synonym)
				t.word = word.word
				q.synonyms++
			}
		}
	}
}
