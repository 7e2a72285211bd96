package pattern

import (
	"regexp/syntax"
	"unicode"
)

// side is what stands on one side of a position in the text.
type side uint8

const (
	edge side = iota
	newline
	word
	other
	sides
)

func sideOf(r rune) side {
	switch {
	case r == '\n':
		return newline
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Nl, unicode.Other_Alphabetic):
		return word
	}
	return other
}

// between is a position's bit in the truth table of an assertion.
func between(before, after side) uint32 { return 1 << (before*sides + after) }

func truthTable(holds func(before, after side) bool) (table uint32) {
	for before := range sides {
		for after := range sides {
			if holds(before, after) {
				table |= between(before, after)
			}
		}
	}
	return table
}

// Assertions that regexp/syntax lacks pass through it as empty groups with these names.
const (
	wordStart    = "0wordStart"
	wordEnd      = "0wordEnd"
	noWordBefore = "0noWordBefore"
	noWordAfter  = "0noWordAfter"
)

func marker(name string) string { return "(?P<" + name + ">)" }

var markedAssertions = map[string]uint32{
	wordStart:    truthTable(func(before, after side) bool { return before != word && after == word }),
	wordEnd:      truthTable(func(before, after side) bool { return before == word && after != word }),
	noWordBefore: truthTable(func(before, _ side) bool { return before != word }),
	noWordAfter:  truthTable(func(_, after side) bool { return after != word }),
}

// resolveAssertions gives every assertion its truth table as its argument, and numbers the groups
// that are not markers. It returns how many those are.
func resolveAssertions(program *syntax.Prog, names []string) (groups int) {
	numbers := make([]uint32, len(names))
	for i := 1; i < len(names); i++ {
		if markedAssertions[names[i]] == 0 {
			groups++
			numbers[i] = uint32(groups)
		}
	}
	example := [sides]rune{edge: -1, newline: '\n', word: 'a', other: ' '}
	for i := range program.Inst {
		inst := &program.Inst[i]
		switch inst.Op {
		case syntax.InstEmptyWidth:
			inst.Arg = truthTable(func(before, after side) bool { return inst.MatchEmptyWidth(example[before], example[after]) })
		case syntax.InstCapture:
			if table := markedAssertions[names[inst.Arg/2]]; table != 0 {
				inst.Op, inst.Arg = syntax.InstEmptyWidth, table
			} else {
				inst.Arg = 2*numbers[inst.Arg/2] + inst.Arg%2
			}
		}
	}
	return groups
}
