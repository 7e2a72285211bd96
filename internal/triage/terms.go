package triage

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/search"
)

// What a term says about which complaint this is.
const (
	filler    = 0.05
	weakWord  = 0.35
	namePart  = 0.7
	plainWord = 1.0
	name      = 2.0
)

// What is left of a term's weight, by where it stands and how many reports have it.
const (
	ofTopic  = 0.4
	ofFix    = 0.7
	ofSlug   = 0.6
	ofUnique = 0.75
	// ofCommon is not lower, since the words of the most frequent complaint are common too.
	ofCommon = 0.6
	rareUpTo = 8
)

type weighted struct {
	term   int32
	weight float32
}

// A vector is in the order of its terms' numbers.
type vector []weighted

func heavierFirst(a, b weighted) int {
	return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.term, b.term))
}

// heaviest drops all but n terms, in place.
func (v vector) heaviest(n int) vector {
	if len(v) > n {
		slices.SortFunc(v, heavierFirst)
		v = v[:n]
	}
	slices.SortFunc(v, func(a, b weighted) int { return cmp.Compare(a.term, b.term) })
	return v
}

type term struct {
	// spelling is the first that was seen, with spaces between an identifier's parts.
	spelling string
	worth    float32
	name     bool
	reports  int
	// at is its place in the vector that is being made, if that has it.
	at int
}

// A vocabulary numbers the terms of all reports.
type vocabulary struct {
	terms     []term
	numbers   map[string]int32
	analyzers map[*search.Language]*search.Analyzer
	topics    map[Place]map[string]bool
	making    vector
}

func newVocabulary() *vocabulary {
	return &vocabulary{numbers: map[string]int32{}, analyzers: map[*search.Language]*search.Analyzer{}, topics: map[Place]map[string]bool{}}
}

// read returns a report's terms, which are yet to be balanced.
func (v *vocabulary) read(r *feedback.Report, place Place) vector {
	analyzer := v.analyzer(languageOf(r.Message, place.Locale))
	topic := v.topic(place, analyzer)
	v.making = v.making[:0]
	add := func(s string, share float32) {
		for t := range analyzer.Terms(withoutLinks(s)) {
			number := v.number(t)
			weight := v.terms[number].worth * share
			if t.Part {
				weight = min(weight, namePart*share)
			}
			if topic[t.Key] {
				weight *= ofTopic
			}
			v.add(number, weight)
		}
	}
	add(r.Message, 1)
	add(r.SuggestedFix, ofFix)
	if place.Page == "" && r.Kind == feedback.Missing {
		// A word of both the made-up address and the message is the topic.
		for t := range analyzer.Terms(slugSpaces.Replace(path.Base(routeOf(r)))) {
			number := v.number(t)
			v.add(number, 0)
			v.making[v.terms[number].at].weight += float32(v.terms[number].worth * ofSlug)
		}
	}
	if len(v.making) == 0 {
		v.add(v.number(search.Term{Key: " " + wording(r)}), 1)
	}
	terms := slices.Clone(v.making.heaviest(termsPerGroup))
	for _, t := range terms {
		v.terms[t.term].reports++
	}
	return terms
}

var slugSpaces = strings.NewReplacer("-", " ", "_", " ")

// balance weighs a report's terms by how many reports have them, and gives the vector a length of 1.
func (v *vocabulary) balance(terms vector) {
	var squares float32
	for i, t := range terms {
		n := v.terms[t.term].reports
		share := float32(ofUnique)
		if n > 1 {
			share = max(ofCommon, min(1, float32(math.Sqrt(math.Sqrt(rareUpTo/float64(n))))))
		}
		terms[i].weight *= share
		squares += float32(terms[i].weight * terms[i].weight)
	}
	for i := range terms {
		terms[i].weight /= float32(math.Sqrt(float64(squares)))
	}
}

// add counts a term once, however often a report has it.
func (v *vocabulary) add(number int32, weight float32) {
	if at := v.terms[number].at; at < len(v.making) && v.making[at].term == number {
		v.making[at].weight = max(v.making[at].weight, weight)
		return
	}
	v.terms[number].at, v.making = len(v.making), append(v.making, weighted{number, weight})
}

func (v *vocabulary) number(t search.Term) int32 {
	number, known := v.numbers[t.Key]
	if !known {
		number = int32(len(v.terms))
		v.numbers[t.Key] = number
		v.terms = append(v.terms, term{spelling: strings.Join(t.Words, " "), worth: worthOf(t)})
	}
	if known := &v.terms[number]; t.Name && known.worth >= plainWord && strings.ContainsFunc(t.Key, unicode.IsLetter) {
		known.name, known.worth = true, name
	}
	return number
}

func (v *vocabulary) analyzer(language *search.Language) *search.Analyzer {
	if v.analyzers[language] == nil {
		v.analyzers[language] = search.NewAnalyzer(language)
	}
	return v.analyzers[language]
}

func (v *vocabulary) topic(place Place, analyzer *search.Analyzer) map[string]bool {
	if v.topics[place] == nil {
		v.topics[place] = map[string]bool{}
		for t := range analyzer.Terms(place.Topic) {
			v.topics[place][t.Key] = true
		}
	}
	return v.topics[place]
}

// languageOf goes by the page, unless the report's script rules that language out.
func languageOf(message, locale string) *search.Language {
	for _, r := range message {
		switch {
		case r <= unicode.MaxLatin1:
		case unicode.Is(unicode.Cyrillic, r):
			return search.LanguageOf("ru")
		case unicode.Is(unicode.Arabic, r):
			return search.LanguageOf("ar")
		}
	}
	return search.LanguageOf(cmp.Or(locale, "en"))
}

// withoutLinks leaves of each URL its last part: the rest is the same in unrelated reports.
func withoutLinks(s string) string {
	if !strings.Contains(s, "://") {
		return s
	}
	words := strings.Fields(s)
	for i, word := range words {
		if before, link, found := strings.Cut(word, "://"); found {
			words[i] = strings.TrimRight(before, "htps") + " " + path.Base(link)
		}
	}
	return strings.Join(words, " ")
}
