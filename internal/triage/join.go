package triage

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// likenesses are what two groups need to be joined, round by round. The
// closest go first, so that a report does not settle for an earlier, poorer match.
var likenesses = []float32{0.7, 0.45, 0.3, 0.22}

// These bound the work for one report, whatever the others are like.
const (
	groupsPerTerm = 12
	compared      = 4
	termsPerGroup = 48
)

// A group is a cluster in the making.
type group struct {
	members []int
	// terms is the sum of the members' vectors, so a product of two gives the mean likeness
	// of all their pairs. One report that is like two others thus does not chain them.
	terms   vector
	section string
}

// A joiner has working memory, by term, for the groups of one pile at a time.
type joiner struct {
	words *vocabulary
	// holders are the latest groups that have a term.
	holders [][]int32
	// weights are those of the group that looks for its like.
	weights []float32
	spare   vector
}

func newJoiner(words *vocabulary) *joiner {
	return &joiner{words: words, holders: make([][]int32, len(words.terms)), weights: make([]float32, len(words.terms))}
}

func (j *joiner) join(groups []*group) []*group {
	groups = j.fold(groups)
	for _, least := range likenesses {
		if len(groups) > 1 {
			groups = j.round(groups, least)
		}
	}
	return groups
}

// fold joins the reports that have the same telling terms, however many others come between them.
func (j *joiner) fold(groups []*group) (kept []*group) {
	first := make(map[string]*group, len(groups))
	var key []byte
	for _, g := range groups {
		key = append(append(key[:0], g.section...), 0)
		tells := slices.ContainsFunc(g.terms, func(t weighted) bool { return j.words.terms[t.term].worth >= plainWord })
		for _, t := range g.terms {
			if !tells || j.words.terms[t.term].worth > filler {
				key = binary.AppendVarint(key, int64(t.term))
			}
		}
		if same := first[string(key)]; same != nil {
			j.absorb(same, g)
		} else {
			first[string(key)], kept = g, append(kept, g)
		}
	}
	return kept
}

// round adds each group to the earlier one that is most like it, if any is enough so.
func (j *joiner) round(groups []*group, least float32) (kept []*group) {
	var used, candidates []int32
	votes := make([]float32, len(groups))
	for _, g := range groups {
		candidates = candidates[:0]
		for _, t := range g.terms {
			j.weights[t.term] = t.weight
			for _, holder := range j.holders[t.term] {
				if votes[holder] == 0 {
					candidates = append(candidates, holder)
				}
				votes[holder] += t.weight / float32(len(j.holders[t.term]))
			}
		}
		best, bestLikeness := int32(len(kept)), least
		for _, candidate := range mostVoted(candidates, votes) {
			if likeness := j.likeness(g, kept[candidate]); likeness > bestLikeness {
				best, bestLikeness = candidate, likeness
			}
		}
		for _, candidate := range candidates {
			votes[candidate] = 0
		}
		for _, t := range g.terms {
			if j.weights[t.term] = 0; len(j.holders[t.term]) == 0 {
				used = append(used, t.term)
			}
			j.holders[t.term] = withLatest(j.holders[t.term], best)
		}
		if int(best) == len(kept) {
			kept = append(kept, g)
		} else {
			j.absorb(kept[best], g)
		}
	}
	for _, term := range used {
		j.holders[term] = j.holders[term][:0]
	}
	return kept
}

// mostVoted moves the candidates that are worth comparing to the front, and returns them.
func mostVoted(candidates []int32, votes []float32) []int32 {
	for i := 1; i < len(candidates); i++ {
		for at, to := i, min(i-1, compared-1); to >= 0 && votes[candidates[at]] > votes[candidates[to]]; at, to = to, to-1 {
			candidates[at], candidates[to] = candidates[to], candidates[at]
		}
	}
	return candidates[:min(len(candidates), compared)]
}

func withLatest(holders []int32, holder int32) []int32 {
	if at := slices.Index(holders, holder); at >= 0 || len(holders) == groupsPerTerm {
		holders = slices.Delete(holders, max(at, 0), max(at, 0)+1)
	}
	return append(holders, holder)
}

// likeness is the mean cosine between the members of two groups, with what else speaks for or against them.
// The weights are those of g.
func (j *joiner) likeness(g, other *group) float32 {
	var product, evidence float32
	var otherHasName, sharesName bool
	for _, t := range other.terms {
		term := &j.words.terms[t.term]
		otherHasName = otherHasName || term.name
		if weight := j.weights[t.term]; weight > 0 {
			product += float32(weight * t.weight) // the conversion forbids fusing, which rounds differently by processor
			evidence += term.worth
			sharesName = sharesName || term.name
		}
	}
	likeness := product / float32(len(g.members)) / float32(len(other.members))
	if evidence < 2*plainWord {
		likeness *= 0.6
	}
	if sharesName {
		likeness *= 1.2
	} else if otherHasName && slices.ContainsFunc(g.terms, func(t weighted) bool { return j.words.terms[t.term].name }) {
		likeness *= 0.6
	}
	switch {
	case g.section == "" || other.section == "":
	case g.section == other.section:
		likeness *= 1.2
	default:
		likeness *= 0.4
	}
	return likeness
}

func (j *joiner) absorb(g, other *group) {
	g.members, g.section = append(g.members, other.members...), cmp.Or(g.section, other.section)
	sum, a, b := j.spare[:0], g.terms, other.terms
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].term < b[0].term:
			sum, a = append(sum, a[0]), a[1:]
		case a[0].term > b[0].term:
			sum, b = append(sum, b[0]), b[1:]
		default:
			sum, a, b = append(sum, weighted{a[0].term, a[0].weight + b[0].weight}), a[1:], b[1:]
		}
	}
	if j.spare = append(append(sum, a...), b...); len(j.spare) > 2*termsPerGroup {
		j.spare = j.spare.heaviest(termsPerGroup)
	}
	g.terms = append(g.terms[:0], j.spare...)
}
