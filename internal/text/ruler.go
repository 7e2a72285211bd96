package text

import (
	"sort"
	"unicode/utf8"
)

// RulerStep is the most bytes that a Ruler reads to place an offset.
const RulerStep = 16 << 10

// A Ruler converts between a text's bytes and its characters, at a cost that does not follow its length.
type Ruler struct {
	text  string
	marks []mark
}

type mark struct{ bytes, characters int }

// NewRuler reads the text once.
func NewRuler(s string) Ruler {
	r := Ruler{s, []mark{{}}}
	for last := (mark{}); last.bytes+RulerStep < len(s); r.marks = append(r.marks, last) {
		end := last.bytes + RulerStep
		for end < len(s) && !utf8.RuneStart(s[end]) {
			end++
		}
		last = mark{end, last.characters + Length(s[last.bytes:end])}
	}
	return r
}

// lastMark returns the mark before the first that lies beyond some place.
func (r Ruler) lastMark(beyond func(mark) bool) mark {
	return r.marks[sort.Search(len(r.marks), func(i int) bool { return beyond(r.marks[i]) })-1]
}

// Length counts the characters of a span.
func (r Ruler) Length(span Span) int {
	if span.End-span.Start <= RulerStep {
		return Length(span.In(r.text))
	}
	return r.before(int(span.End)) - r.before(int(span.Start))
}

func (r Ruler) before(offset int) int {
	m := r.lastMark(func(m mark) bool { return m.bytes > offset })
	return m.characters + Length(r.text[m.bytes:offset])
}

// Skip returns the text of a span without its first n characters, which it must have.
func (r Ruler) Skip(span Span, n int) string {
	n += r.before(int(span.Start))
	m := r.lastMark(func(m mark) bool { return m.characters > n })
	return r.text[m.bytes+len(Head(r.text[m.bytes:], n-m.characters)) : span.End]
}
