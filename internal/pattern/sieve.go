package pattern

import (
	"iter"
	"regexp"
	"regexp/syntax"
)

// A Sieve spares an expression of package regexp the lines that cannot match. It is safe for concurrent use.
type Sieve struct{ filter filter }

// NewSieve takes an expression that [regexp.Compile] made.
func NewSieve(expression *regexp.Regexp) Sieve {
	tree, err := syntax.Parse(expression.String(), syntax.Perl)
	if err != nil || size(tree) > maxInstructions {
		return Sieve{}
	}
	return Sieve{newFilter(tree.Simplify())}
}

// Lines yields the start and end of each line of text that may have a match, without its newline.
func (s Sieve) Lines(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		next := make([]int, len(s.filter.needles))
		for at := 0; at < len(text); {
			if len(next) > 0 {
				if at = s.filter.find(text, at, next); at < 0 {
					return
				}
			}
			start, end := lineAround(text, at)
			if !yield(start, end) {
				return
			}
			at = end + 1
		}
	}
}
