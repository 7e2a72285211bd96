package pattern

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// filter finds the lines that are worth the DFA's time: every match holds one of its needles.
// Without needles, all lines are.
type filter struct {
	needles []needle
	exact   bool // a needle is a match
}

// shape is a run of bytes, each from a set. A list of shapes stands for any one of them.
type shape []*byteSet

const (
	maxShapes      = 12
	maxShapeLength = 32
	maxClassRunes  = 128

	// Costs for each byte of text, where the DFA's is 1.
	scanCost      = 0.07
	candidateCost = 100
)

// oddFolds are the long s and the Kelvin sign, which fold to ASCII letters. They are needles of their
// own, so that a word with an s or a k keeps one length in any letter case.
var oddFolds = []rune{'\u017f', '\u212a'}

type extraction struct{ odd []rune }

func newFilter(tree *syntax.Regexp) (f filter) {
	var e extraction
	shapes := e.required(tree)
	if cost(shapes) >= 1 {
		return f
	}
	for _, r := range e.odd {
		shapes = append(shapes, encode([]rune{r}))
	}
	for _, s := range shapes {
		f.needles = append(f.needles, newNeedle(s))
	}
	f.exact = tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 && len(shapes[0]) == len(string(tree.Rune))
	return f
}

// find returns the first needle's position at or after from, or -1. next remembers each needle's.
func (f *filter) find(text string, from int, next []int) int {
	first := len(text)
	for i := range f.needles {
		if next[i] < from || from == 0 {
			next[i] = f.needles[i].find(text, from)
		}
		first = min(first, next[i])
	}
	if first == len(text) {
		return -1
	}
	return first
}

func (f *filter) rulesOut(text string) bool {
	for i := range f.needles {
		if f.needles[i].find(text, 0) < len(text) {
			return false
		}
	}
	return len(f.needles) > 0
}

func cost(shapes []shape) (total float64) {
	if len(shapes) == 0 || len(shapes) > maxShapes {
		return math.Inf(1)
	}
	for _, s := range shapes {
		chance := 1.0
		for _, set := range s {
			chance *= set.frequency()
		}
		total += scanCost + candidateCost*chance
	}
	return total
}

// required returns the cheapest shapes of which every match of tree holds one, or nil.
func (e *extraction) required(tree *syntax.Regexp) (best []shape) {
	consider := func(shapes []shape) {
		if cost(shapes) < cost(best) {
			best = shapes
		}
	}
	run := []shape{nil}
	for _, part := range sequence(nil, tree) {
		repeats := part.Op == syntax.OpPlus
		if repeats {
			part = part.Sub[0]
		}
		whole := e.whole(part)
		if joined := join(run, whole); joined != nil {
			if run = joined; !repeats {
				continue
			}
		}
		consider(run)
		if run = whole; whole != nil {
			continue
		}
		run = []shape{nil}
		if part.Op == syntax.OpAlternate {
			consider(either(part.Sub, e.required))
		} else if repeats {
			consider(e.required(part))
		}
	}
	consider(run)
	return best
}

// sequence appends the parts that tree matches one after another, a literal's characters singly.
func sequence(parts []*syntax.Regexp, tree *syntax.Regexp) []*syntax.Regexp {
	switch tree.Op {
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range tree.Sub {
			parts = sequence(parts, sub)
		}
	case syntax.OpLiteral:
		for i := range tree.Rune {
			parts = append(parts, &syntax.Regexp{Op: syntax.OpLiteral, Flags: tree.Flags, Rune: tree.Rune[i : i+1]})
		}
	default:
		parts = append(parts, tree)
	}
	return parts
}

// whole returns shapes that cover every match of tree from end to end, or nil.
func (e *extraction) whole(tree *syntax.Regexp) []shape {
	shapes := []shape{nil}
	for _, part := range sequence(nil, tree) {
		switch part.Op {
		case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
			syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		case syntax.OpLiteral, syntax.OpCharClass:
			shapes = join(shapes, e.character(part))
		case syntax.OpAlternate:
			shapes = join(shapes, either(part.Sub, e.whole))
		default:
			return nil
		}
	}
	return shapes
}

func either(alternatives []*syntax.Regexp, shapesOf func(*syntax.Regexp) []shape) (all []shape) {
	for _, alternative := range alternatives {
		shapes := shapesOf(alternative)
		if all = append(all, shapes...); shapes == nil || len(all) > maxShapes {
			return nil
		}
	}
	return all
}

func join(heads, tails []shape) (joined []shape) {
	if len(heads)*len(tails) > maxShapes {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			if len(head)+len(tail) > maxShapeLength {
				return nil
			}
			joined = append(joined, append(slices.Clone(head), tail...))
		}
	}
	return joined
}

// character returns the shape of a class or of a literal of one character, or nil.
func (e *extraction) character(tree *syntax.Regexp) []shape {
	var runes []rune
	if tree.Op == syntax.OpLiteral {
		runes = append(runes, tree.Rune[0])
		for r := unicode.SimpleFold(runes[0]); tree.Flags&syntax.FoldCase != 0 && r != runes[0]; r = unicode.SimpleFold(r) {
			runes = append(runes, r)
		}
	}
	for i := 0; tree.Op == syntax.OpCharClass && i < len(tree.Rune); i += 2 {
		for r := tree.Rune[i]; r <= tree.Rune[i+1]; r++ {
			if runes = append(runes, r); len(runes) > maxClassRunes {
				return nil
			}
		}
	}
	for _, odd := range oddFolds {
		if i := slices.Index(runes, odd); i > 0 {
			if runes = slices.Delete(runes, i, i+1); !slices.Contains(e.odd, odd) {
				e.odd = append(e.odd, odd)
			}
		}
	}
	if s := encode(runes); s != nil {
		return []shape{s}
	}
	return nil
}

// encode returns the shape of any one of the runes, or nil if they differ in length. No shape holds
// a newline, nor the replacement character, which also matches invalid bytes.
func encode(runes []rune) (s shape) {
	for _, r := range runes {
		encoded := string(r)
		if r == '\n' || encoded == string(utf8.RuneError) || s != nil && len(s) != len(encoded) {
			return nil
		}
		for i := range len(encoded) {
			if i == len(s) {
				s = append(s, new(byteSet))
			}
			s[i][encoded[i]] = true
		}
	}
	return s
}
