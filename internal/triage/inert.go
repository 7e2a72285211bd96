package triage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The size of a drafted query.
const (
	queryTerms    = 4
	queryWords    = 6
	maxWordLength = 24 // in bytes; a longer word is data, or a sentence run together
)

// Query returns a few plain words that a cluster's reports share. Their order is not the reporters'.
func (c Cluster) Query() string {
	terms := slices.SortedFunc(slices.Values(c.terms), func(a, b weighted) int {
		if a.weight == b.weight {
			return strings.Compare(c.words.terms[a.term].spelling, c.words.terms[b.term].spelling)
		}
		return heavierFirst(a, b)
	})
	var query []string
	taken, least := 0, float32(0)
	for _, t := range terms {
		term := c.words.terms[t.term]
		words := slices.DeleteFunc(strings.Fields(term.spelling), func(word string) bool { return slices.Contains(query, word) })
		if term.worth <= filler || len(words) == 0 || len(words) > queryTerms || len(query)+len(words) > queryWords || slices.ContainsFunc(words, isOdd) {
			continue
		}
		if taken == queryTerms || t.weight < least {
			break
		}
		query, taken, least = append(query, words...), taken+1, max(least, t.weight/3)
	}
	return strings.Join(query, " ")
}

func isOdd(word string) bool {
	return len(word) > maxWordLength || strings.ContainsFunc(word, func(r rune) bool { return isHidden(r) || !unicode.In(r, unicode.L, unicode.Nd, unicode.M) })
}

// isHidden accepts what shows as nothing, or steers how other text shows.
func isHidden(r rune) bool {
	const blankBraille = 0x2800
	return !unicode.IsPrint(r) || r == blankBraille || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible returns a stranger's text on one line, with each hidden character spelt
// out as "[U+202E]". It is cut after about size bytes, with an ellipsis.
func Visible(s string, size int) string {
	var shown strings.Builder
	for _, r := range strings.Join(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }), " ") {
		switch {
		case shown.Len() >= size:
			return shown.String() + "…"
		case isHidden(r):
			fmt.Fprintf(&shown, "[%U]", r)
		default:
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
