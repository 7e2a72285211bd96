package pattern

import (
	"context"
	"iter"
	"strings"
	"unicode/utf8"
)

// Matcher runs a pattern for one goroutine. Once its context is done it may miss matches, so its
// user has to check the context before trusting an answer.
type Matcher struct {
	*Pattern
	dfa  dfa
	nfa  nfa
	next []int // where each needle is next found
}

// MatcherBytes is about the most that a matcher comes to hold.
const MatcherBytes = maxDFABytes

// Matcher makes a matcher, whose memory is bounded whatever the text.
func (p *Pattern) Matcher(ctx context.Context) *Matcher {
	m := &Matcher{Pattern: p, next: make([]int, len(p.filter.needles))}
	m.nfa = nfa{Pattern: p, ctx: ctx}
	m.dfa.nfa = &m.nfa
	return m
}

// Lines yields the start and end of each line of text that has a match, without its newline.
func (m *Matcher) Lines(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from := 0; from < len(text); {
			var at int
			if len(m.next) > 0 {
				at = m.filter.find(text, from, m.next)
			} else {
				at = m.dfa.find(text, from)
			}
			if at < 0 {
				return
			}
			start, end := lineAround(text, at)
			certain := len(m.next) == 0 || m.filter.exact
			if (certain || m.dfa.find(text[:end], start) >= 0) && !yield(start, end) {
				return
			}
			from = end + 1
		}
	}
}

// SpannedLines is Lines for matches that may run over several lines.
func (m *Matcher) SpannedLines(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		from := 0
		for match := range m.All(text, 0) {
			for at := max(from, match[0]); at < max(match[1], match[0]+1); at = from {
				start, end := lineAround(text, at)
				if start == len(text) || !yield(start, end) {
					return
				}
				from = end + 1
			}
		}
	}
}

func lineAround(text string, at int) (start, end int) {
	// Lines of prose are long, and only the forward search uses vector instructions.
	const stride = 128
	for start = at; start > stride && strings.IndexByte(text[start-stride:start], '\n') < 0; {
		start -= stride
	}
	start = strings.LastIndexByte(text[:start], '\n') + 1
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return start, at + length
	}
	return start, len(text)
}

// Match reports whether text, taken as a whole, has a match.
func (m *Matcher) Match(text string) bool {
	if m.filter.rulesOut(text) {
		return false
	}
	if text == "" || strings.Contains(text, "\n") {
		return m.nfa.find(text, 0, 2) != nil
	}
	return m.dfa.find(text, 0) >= 0
}

// All yields the successive matches in text, taken as a whole: the start and end of the match, then of
// as many groups as asked for, or -1. An empty match that touches the previous match is left out.
// The slice is reused.
func (m *Matcher) All(text string, groups int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if m.filter.rulesOut(text) {
			return
		}
		for from, last := 0, -1; from <= len(text); {
			match := m.nfa.find(text, from, 2+2*min(groups, maxGroups))
			if match == nil || match[1] != last && !yield(match) {
				return
			}
			from, last = match[1], match[1]
			if match[0] == match[1] {
				_, width := utf8.DecodeRuneInString(text[from:])
				from += max(width, 1)
			}
		}
	}
}
