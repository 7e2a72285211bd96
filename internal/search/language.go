package search

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// A Language says how words are stemmed and which carry no meaning alone.
type Language struct {
	stemmer   func(*snowballstem.Env) bool
	stopWords map[string]bool
}

// English also serves text whose language is not known.
var English = &Language{
	stemmer: english.Stem,
	stopWords: wordSet(`a about also am an and any are aren as at be because been being but by can could d did didn do does
		doesn doing don for from had has have having he her here his how i if in into is isn it its just ll m me might my
		of on or our s shall she should so some such t than that the their them then there these they this those to
		too us ve very was wasn we were what when where whether which while who whom whose why will with won would you your`),
}

func (l *Language) stem(word string) string {
	if len(word) < 3 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	l.stemmer(env)
	// Snowball leaves a final "us" alone, as in the plurals "gpus" and "skus".
	if stem := env.Current(); stem != word || len(word) > 5 || !isAbbreviationPlural(word) {
		return stem
	}
	return word[:len(word)-1]
}

// isAbbreviationPlural accepts a word that ends in "us" with no other vowel.
func isAbbreviationPlural(word string) bool {
	head, ok := strings.CutSuffix(word, "us")
	return ok && len(head) >= 2 && !strings.ContainsAny(head, "aeiouyl")
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
