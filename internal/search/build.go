package search

import (
	"bytes"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/text"
)

// A builder makes one segment after another. It analyses each distinct word
// of a segment once, which is what makes indexing fast.
type builder struct {
	analyzer

	words    dictionary // numbered as analyses
	analyses []analysis
	termIDs  []int32    // what analyses point into
	keys     dictionary // numbered as terms
	terms    []termState

	segment   *segment
	postings  []draftPosting
	positions []draftPosition
	// Working memory for the next segment:
	passages   []passage
	sortedKeys []byte
	order      []int32
}

// An analysis is a word's terms, then its stop words, then its spellings.
type analysis struct {
	start, stops, spellings, end int32
}

type termState struct {
	passage, page              int32 // the last ones that had the term
	posting                    int32 // index of its last posting
	postings, positions, pages uint32
}

type draftPosting struct {
	term int32
	posting
}

type draftPosition struct {
	term   int32
	offset uint16
}

func newBuilder(language *Language) *builder {
	return &builder{analyzer: analyzer{language: language, stems: map[string]string{}}, words: newDictionary(), keys: newDictionary()}
}

func (b *builder) build(contents []Content) *segment {
	b.words.reset()
	b.keys.reset()
	clear(b.stems)
	b.analyses, b.termIDs, b.terms = b.analyses[:0], b.termIDs[:0], b.terms[:0]
	b.segment = &segment{language: b.language, pages: make([]segmentPage, 0, len(contents)), passages: b.passages[:0]}
	// Growing the drafts step by step would leave four times their size as garbage.
	const bytesPerPosting, bytesPerPosition = 14, 7
	size := textSize(contents)
	b.postings, b.positions = slices.Grow(b.postings[:0], size/bytesPerPosting), slices.Grow(b.positions[:0], size/bytesPerPosition)
	for _, content := range contents {
		b.addPage(content)
	}
	return b.invert()
}

// passageCount is at least the number of passages that a page is cut into.
func passageCount(doc *markdown.Document) int {
	return min(len(doc.Sections), maxIndexedSections) + 2*len(doc.Text)/maxPassageBytes + 1
}

// maxIndexedSections keeps any one page within a segment. Further sections
// are indexed as part of the last.
const maxIndexedSections = maxPassages - 4096

func (b *builder) addPage(content Content) {
	s, doc := b.segment, content.Doc
	s.pages = append(s.pages, segmentPage{content: content, first: int32(len(s.passages))})
	page := &s.pages[len(s.pages)-1]
	markup := doc.Markup
	for i, section := range doc.Sections[:min(len(doc.Sections), maxIndexedSections)] {
		if i == maxIndexedSections-1 {
			section.End = int32(len(doc.Text))
		}
		for start := section.Body; start == section.Body || start < section.End; {
			end := passageEnd(doc.Text, start, section.End)
			s.passages = append(s.passages, passage{page: uint16(len(s.pages) - 1), section: int32(i), start: start})
			p := &s.passages[len(s.passages)-1]
			if len(s.passages)-1 == int(page.first) {
				page.titleLength = float32(b.addField(doc.Title, inTitle))
				b.addField(doc.Description, inDescription)
				b.addField(content.Keywords, inDescription)
				b.addField(content.Address, inAddress)
			}
			p.headingLength = uint16(b.addField(section.Heading, inHeading))
			var length int
			length, markup = b.addBody(doc, text.Span{Start: start, End: end}, markup)
			p.length = float32(length)
			page.length += int32(length)
			start = max(end, start+1)
		}
	}
	page.end = int32(len(s.passages))
}

func passageEnd(s string, start, end int32) int32 {
	if end-start <= maxPassageBytes {
		return max(start, end)
	}
	half := start + maxPassageBytes/2
	for _, gap := range []string{"\n\n", "\n", " "} {
		if n := strings.LastIndex(s[half:start+maxPassageBytes], gap); n >= 0 {
			return half + int32(n+len(gap))
		}
	}
	return int32(runeStart(s, int(start+maxPassageBytes)))
}

// addField indexes text that is not the body, and returns its length. Stop
// words count here: a heading may be just "where".
func (b *builder) addField(s string, f field) (length int) {
	b.eachWord(s, func(_ int, a *analysis) {
		last := a.stops
		if f == inHeading || f == inTitle {
			last = a.spellings
		}
		for _, id := range b.termIDs[a.start:last] {
			b.posting(id).fields |= f
		}
		length += int(a.stops - a.start)
	})
	return length
}

// addBody indexes a passage but for its markup, and returns the markup after it.
func (b *builder) addBody(doc *markdown.Document, body text.Span, markup []text.Span) (length int, rest []text.Span) {
	code := doc.Code[sort.Search(len(doc.Code), func(i int) bool { return doc.Code[i].Lines.End > body.Start }):]
	rest = eachProse(body, markup, func(prose text.Span) {
		b.eachWord(prose.In(doc.Text), func(at int, a *analysis) {
			length++
			offset := prose.Start + int32(at)
			for len(code) > 0 && code[0].Lines.End <= offset {
				code = code[1:]
			}
			place := inProse
			if len(code) > 0 && code[0].Lines.Start <= offset {
				place = 0
			}
			for _, id := range b.termIDs[a.start:a.stops] {
				p := b.posting(id)
				p.fields, place = p.fields|place, 0
				if p.count < math.MaxUint8 {
					p.count++
					b.terms[id].positions++
					b.positions = append(b.positions, draftPosition{id, uint16(offset - body.Start)})
				}
			}
		})
	})
	return length, rest
}

// eachProse visits the parts of a span that lie between markup. It returns
// the markup that may reach past the span.
func eachProse(span text.Span, markup []text.Span, visit func(text.Span)) []text.Span {
	for at := span.Start; at < span.End; {
		for len(markup) > 0 && markup[0].End <= at {
			markup = markup[1:]
		}
		next := text.Span{Start: span.End, End: span.End}
		if len(markup) > 0 && markup[0].Start < span.End {
			next = markup[0]
		}
		if at < next.Start {
			visit(text.Span{Start: at, End: next.Start})
		}
		at = next.End
	}
	return markup
}

func (b *builder) eachWord(s string, visit func(offset int, a *analysis)) {
	for start, end, unspaced := nextWord(s, 0); start < len(s); start, end, unspaced = nextWord(s, end) {
		if !unspaced {
			visit(start, b.analysis(s[start:end]))
			continue
		}
		for at, gram := range grams(s[start:end]) {
			visit(start+at, b.analysis(gram))
		}
	}
}

func (b *builder) analysis(word string) *analysis {
	i, isNew := b.words.number(word)
	if isNew {
		b.analyses = append(b.analyses, b.intern(b.analyze(word)))
	}
	return &b.analyses[i]
}

func (b *builder) intern(terms []term) analysis {
	collect := func(pick func(term) (string, bool)) int32 {
		for _, t := range terms {
			if key, ok := pick(t); ok {
				b.termIDs = append(b.termIDs, b.id(key))
			}
		}
		return int32(len(b.termIDs))
	}
	a := analysis{start: int32(len(b.termIDs))}
	a.stops = collect(func(t term) (string, bool) { return t.key, !t.stop })
	a.spellings = collect(func(t term) (string, bool) { return t.key, t.stop })
	a.end = collect(func(t term) (string, bool) { return t.spelling, t.spelling != t.key })
	return a
}

func (b *builder) id(key string) int32 {
	id, isNew := b.keys.number(key)
	if isNew {
		b.terms = append(b.terms, termState{passage: -1, page: -1})
	}
	return id
}

// posting returns a term's posting for the current passage.
func (b *builder) posting(id int32) *posting {
	t := &b.terms[id]
	if current := int32(len(b.segment.passages) - 1); t.passage != current {
		t.passage, t.posting = current, int32(len(b.postings))
		t.postings++
		b.postings = append(b.postings, draftPosting{id, posting{passage: uint16(current)}})
		if page := int32(len(b.segment.pages)); t.page != page {
			t.page = page
			t.pages++
		}
	}
	return &b.postings[t.posting].posting
}

// invert orders what was gathered by term, with one counting sort.
func (b *builder) invert() *segment {
	s := b.segment
	b.order = b.order[:0]
	for id := range b.terms {
		b.order = append(b.order, int32(id))
	}
	slices.SortFunc(b.order, func(x, y int32) int { return bytes.Compare(b.keys.at(x), b.keys.at(y)) })
	keys := b.sortedKeys[:0]
	var postings, positions uint32
	s.entries = make([]entry, 0, len(b.order)+1)
	for _, id := range b.order {
		t := &b.terms[id]
		s.entries = append(s.entries, entry{uint32(len(keys)), postings, t.pages})
		keys = append(keys, b.keys.at(id)...)
		// The counts become the places to write at.
		t.postings, postings = postings, postings+t.postings
		t.positions, positions = positions, positions+t.positions
	}
	s.keys, s.entries = string(keys), append(s.entries, entry{key: uint32(len(keys)), postings: postings})
	b.sortedKeys, b.passages, s.passages = keys, s.passages, slices.Clone(s.passages)
	s.postings, s.positions = make([]posting, postings), make([]uint16, positions)
	for _, p := range b.postings {
		t := &b.terms[p.term]
		s.postings[t.postings] = p.posting
		t.postings++
	}
	for _, p := range b.positions {
		t := &b.terms[p.term]
		s.positions[t.positions] = p.offset
		t.positions++
	}
	s.addSkips()
	return s
}

// addSkips returns the number of positions that the postings have.
func (s *segment) addSkips() (positions int) {
	s.skips = make([]uint32, 0, len(s.postings)/skipInterval+1)
	for chunk := range slices.Chunk(s.postings, skipInterval) {
		s.skips = append(s.skips, uint32(positions))
		for _, p := range chunk {
			positions += int(p.count)
		}
	}
	return positions
}
