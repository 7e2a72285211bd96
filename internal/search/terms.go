package search

import "iter"

// A Term is a key under which a word of some text would be indexed.
type Term struct {
	Key string
	// Words spell it in lower case, one for each part of an identifier.
	Words []string
	// Name is set for a whole identifier or flag, and Part for what follows it as a piece of it.
	Name, Part bool
	// Pair is set for neighbouring characters of a script that is written without spaces.
	Pair bool
}

// An Analyzer gives other packages the terms that search goes by. It serves one goroutine.
type Analyzer struct{ words analyzer }

// NewAnalyzer returns an analyzer for texts in one language.
func NewAnalyzer(language *Language) *Analyzer {
	return &Analyzer{analyzer{language: language, stems: map[string]string{}}}
}

// Terms yields a text's terms in order, less the stop words. A term's Words are valid until the next.
func (a *Analyzer) Terms(s string) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		one := make([]string, 1)
		for start, end, unspaced := nextWord(s, 0); start < len(s); start, end, unspaced = nextWord(s, end) {
			word := s[start:end]
			if unspaced {
				for _, gram := range grams(word) {
					if characterLength(gram) == len(gram) && gram != word {
						continue
					}
					if one[0] = foldAccents(gram); !yield(Term{Key: one[0], Words: one, Pair: true}) {
						return
					}
				}
				continue
			}
			terms := a.words.analyze(word)
			for i, t := range terms {
				one[0] = t.spelling
				term := Term{Key: t.key, Words: one, Part: i > 0}
				if i == 0 && len(terms) > 1 {
					term.Name, term.Words = true, a.words.parts
				}
				if !t.stop && !yield(term) {
					return
				}
			}
		}
	}
}
