package search

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/text"
)

// MatchedTerms returns the query's words that the hit's page has.
func (h Hit) MatchedTerms() []string {
	page := h.part.pages[h.part.passages[h.passage].page]
	matched := []string{}
	for _, t := range h.query.typed() {
		if list := h.part.within(t.lists[h.partAt], &page); list.start < list.end && !slices.Contains(matched, t.typed) {
			matched = append(matched, t.typed)
		}
	}
	return matched
}

// Snippet returns about size bytes of plain text around the best match, with
// the matching words in bold.
func (h Hit) Snippet(size int) string {
	passage := h.part.passages[h.passage]
	doc := h.part.pages[passage.page].content.Doc
	section := doc.Sections[passage.section]
	var buffer [64]match
	matches := buffer[:0]
	for i, t := range h.query.terms {
		matches = h.part.appendMatches(matches, i, t.lists[h.partAt], h.passage)
	}
	slices.Sort(matches)
	// A stored index is not checked position by position.
	matches = slices.DeleteFunc(matches, func(m match) bool { return int(passage.start)+m.offset() >= len(doc.Text) })
	if len(matches) == 0 {
		return h.headingSnippet(doc, section, size)
	}
	window, _ := bestWindow(matches, h.query.terms, size*2/3)
	first := int(passage.start) + window[0].offset()
	slack := max(0, size-(window[len(window)-1].offset()-window[0].offset()))
	start, whole := leadIn(doc.Text, max(int(section.Body), first-slack/2), first, int(section.Body))

	bold := make([]text.Span, 0, 32)
	for _, m := range matches {
		if at := int(passage.start) + m.offset(); at >= start && len(bold) < size {
			bold = addBold(bold, text.NewSpan(at, at+matchLength(doc.Text[at:], h.query.terms[m.term()].key)))
		}
	}
	w := newSnippetWriter(size)
	if !whole {
		w.out = append(w.out, "…"...)
	}
	w.prose(doc, text.Span{Start: int32(start), End: max(section.End, passage.start+int32(window[0].offset())+1)}, bold)
	return string(w.out)
}

// headingSnippet is for a hit whose body has none of the query: the heading
// or title that matched, then how the section begins.
func (h Hit) headingSnippet(doc *markdown.Document, section markdown.Section, size int) string {
	w := newSnippetWriter(size)
	for _, label := range []string{section.Heading, doc.Title, doc.Description} {
		var bold []text.Span
		for start, end, unspaced := nextWord(label, 0); start < len(label); start, end, unspaced = nextWord(label, end) {
			if h.isMatch(label[start:end], unspaced) {
				bold = append(bold, text.NewSpan(start, end))
			}
		}
		if len(bold) > 0 {
			w.write(label, text.NewSpan(0, len(label)), bold)
			w.separator = ": "
			break
		}
	}
	w.prose(doc, text.Span{Start: section.Body, End: section.TreeEnd}, nil)
	return string(w.out)
}

func (h Hit) isMatch(word string, unspaced bool) bool {
	wanted := func(t term) bool {
		return slices.ContainsFunc(h.query.terms, func(q queryTerm) bool { return q.key == t.key || unspaced && strings.Contains(t.key, q.key) })
	}
	return slices.ContainsFunc((&analyzer{language: h.part.language}).analyze(word), wanted)
}

// matchLength is the size of the word that opens s or, in an unspaced script,
// of as many characters as the key has.
func matchLength(s, key string) int {
	first, _ := utf8.DecodeRuneInString(s)
	if !isUnspaced(first) {
		_, end, _ := nextWord(s, 0)
		return end
	}
	length := characterLength(s)
	if characterLength(key) < len(key) && length < len(s) {
		length += characterLength(s[length:])
	}
	return length
}

func addBold(bold []text.Span, span text.Span) []text.Span {
	if n := len(bold); n > 0 && span.Start <= bold[n-1].End {
		bold[n-1].End = max(bold[n-1].End, span.End)
		return bold
	}
	return append(bold, span)
}

// leadIn chooses where, from earliest up to first, a snippet starts: at a
// sentence if it can, else at a word.
func leadIn(s string, earliest, first, body int) (start int, sentence bool) {
	before := s[earliest:first]
	if n := max(strings.LastIndex(before, "\n\n"), strings.LastIndex(before, ". ")); n >= 0 {
		return earliest + n + 2, true
	}
	if earliest == body {
		return earliest, true
	}
	if n := strings.IndexAny(before, " \n"); n >= 0 {
		return earliest + n + 1, before[n] == '\n'
	}
	if r, _ := utf8.DecodeRuneInString(s[first:]); isUnspaced(r) {
		return runeStart(s, earliest), false
	}
	return first, false
}

func runeStart(s string, at int) int {
	for at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

// A snippetWriter copies text onto one line until it runs out of room.
type snippetWriter struct {
	out       []byte
	room      int
	separator string // owed before the next word
	previous  byte
	full      bool
}

// longestWord is how far room may be overdrawn to finish a word.
const longestWord = 24

func newSnippetWriter(room int) snippetWriter {
	return snippetWriter{room: room, out: make([]byte, 0, room+longestWord)}
}

func (w *snippetWriter) prose(doc *markdown.Document, span text.Span, bold []text.Span) {
	// A page of nothing but markup must not be read to its end.
	span.End = int32(runeStart(doc.Text, int(min(span.End, span.Start+maxPassageBytes))))
	first := sort.Search(len(doc.Markup), func(i int) bool { return doc.Markup[i].End > span.Start })
	markup := doc.Markup[first:min(first+w.room, len(doc.Markup))]
	if first+len(markup) < len(doc.Markup) && len(markup) > 0 {
		span.End = min(span.End, markup[len(markup)-1].End)
	}
	end := span.Start
	eachProse(span, markup, func(prose text.Span) {
		if w.full {
			return
		}
		if strings.ContainsAny(doc.Text[end:prose.Start], " \n>") && w.separator == "" {
			w.separator = " "
		}
		w.write(doc.Text, prose, bold)
		end = prose.End
	})
}

// endsRun has the bytes that write does not simply copy.
var endsRun = [256]bool{' ': true, '\n': true, '\t': true, '`': true, '*': true, '-': true}

func (w *snippetWriter) write(s string, span text.Span, bold []text.Span) {
	for at := span.Start; at < span.End && !w.full; at++ {
		for len(bold) > 0 && bold[0].Start < at {
			bold = bold[1:]
		}
		c := s[at]
		switch {
		case c == ' ' || c == '\n' || c == '\t':
			if w.separator == "" {
				w.separator = " "
			}
		case w.room <= 0 && utf8.RuneStart(c) && (w.separator != "" || c >= utf8.RuneSelf || w.room < -longestWord):
			w.out, w.full = append(w.out, "…"...), true
		case len(bold) > 0 && bold[0].Start == at:
			end := max(at+1, min(bold[0].End, span.End, int32(runeStart(s, int(at)+maxWord))))
			w.emit("**" + s[at:end] + "**")
			at = end - 1
		case c == '`' || c == '*' && w.previous == '*' || c == '-' && int(at) >= 3 && s[at-3:at] == "---":
			// Code marks would hide the bold, and a table's rule says nothing.
		default:
			// As much of the word as surely has room.
			limit := min(span.End, at+int32(w.room-len(w.separator)))
			if len(bold) > 0 {
				limit = min(limit, bold[0].Start)
			}
			end := at + 1
			for end < limit && !endsRun[s[end]] {
				end++
			}
			w.emit(s[at:end])
			at = end - 1
		}
	}
}

func (w *snippetWriter) emit(s string) {
	if len(w.out) > 0 && string(w.out) != "…" {
		w.out = append(w.out, w.separator...)
		w.room -= len(w.separator)
	}
	w.out = append(w.out, s...)
	w.room -= len(s)
	w.separator, w.previous = "", s[len(s)-1]
}
