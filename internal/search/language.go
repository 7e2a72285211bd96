package search

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"

	"github.com/docent-mcp/docent/internal/text"
)

// A Language says how words are stemmed and which carry no meaning alone.
type Language struct {
	stemmer   func(*snowballstem.Env) bool
	stopWords map[string]bool
	// synonyms go from stem to stems.
	synonyms map[string][]string
}

// English also serves text whose language is not known.
var English = &Language{
	stemmer: english.Stem,
	stopWords: text.WordSet(`a about also am an and any are aren as at be because been being but by can could d did didn do does
		doesn doing don for from had has have having he her here his how i if in into is isn it its just ll m me might my
		of on or our s shall she should so some such t than that the their them then there these they this those to
		too us ve very was wasn we were what when where whether which while who whom whose why will with won would you your`),
}

// unstemmed serves a language that Snowball lacks. Stop words are left to
// BM25, which gives common words little weight anyway.
var unstemmed = &Language{stemmer: func(*snowballstem.Env) bool { return true }}

var languages = map[string]*Language{
	"en": English, "ar": {stemmer: arabic.Stem}, "da": {stemmer: danish.Stem}, "de": {stemmer: german.Stem},
	"es": {stemmer: spanish.Stem}, "fi": {stemmer: finnish.Stem}, "fr": {stemmer: french.Stem}, "ga": {stemmer: irish.Stem},
	"hu": {stemmer: hungarian.Stem}, "it": {stemmer: italian.Stem}, "nb": {stemmer: norwegian.Stem}, "nl": {stemmer: dutch.Stem},
	"no": {stemmer: norwegian.Stem}, "pt": {stemmer: portuguese.Stem}, "ro": {stemmer: romanian.Stem}, "ru": {stemmer: russian.Stem},
	"sv": {stemmer: swedish.Stem}, "ta": {stemmer: tamil.Stem}, "tr": {stemmer: turkish.Stem},
	// The words that these have in Latin letters are English.
	"ja": English, "ko": English, "th": English, "zh": English, "cn": English, "jp": English,
}

// LanguageOf returns the language of a locale such as "pt-BR".
func LanguageOf(locale string) *Language {
	code, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(locale, "_", "-")), "-")
	return cmp.Or(languages[code], unstemmed)
}

func (l *Language) stem(word string) string {
	if len(word) < 3 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	l.stemmer(env)
	// Snowball leaves a final "us" alone, as in the plurals "gpus" and "skus".
	if stem := env.Current(); stem != word || l != English || len(word) > 5 || !isAbbreviationPlural(word) {
		return stem
	}
	return word[:len(word)-1]
}

// isAbbreviationPlural accepts a word that ends in "us" with no other vowel.
func isAbbreviationPlural(word string) bool {
	head, ok := strings.CutSuffix(word, "us")
	return ok && len(head) >= 2 && !strings.ContainsAny(head, "aeiouyl")
}
