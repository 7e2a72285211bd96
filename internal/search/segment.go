package search

import (
	"math"
	"sort"
)

// A segment is the inverted index of some pages, in flat arrays. It is never
// changed, so indexes share it.
type segment struct {
	language *Language
	pages    []segmentPage
	passages []passage

	// The vocabulary, sorted. An entry without postings is a spelling that
	// only serves to repair a query's words.
	keys    string
	entries []entry // one more than there are keys

	postings  []posting // by key, then by passage
	positions []uint16  // by posting: where in its passage each occurrence is
	skips     []uint32  // the first position of every skipInterval-th posting
}

const (
	skipInterval = 16
	// A passage is a section, or a slice of a long one. The sizes let a
	// posting and a position be 16 bits wide.
	maxPassages     = math.MaxUint16
	maxPassageBytes = 16 << 10
)

type segmentPage struct {
	content     Content
	first, end  int32 // its passages
	length      int32 // in words
	titleLength float32
}

type passage struct {
	page          uint16
	headingLength uint16
	length        float32 // in words
	section       int32
	start         int32 // in the page's text
}

type entry struct {
	key      uint32 // offset in keys
	postings uint32 // offset in postings
	pages    uint32 // how many pages have the key
}

type posting struct {
	passage uint16
	count   uint8 // in the body
	fields  field
}

// A field is a place other than the body where a term stands. Those of a
// whole page are noted on its first passage.
type field uint8

const (
	inHeading field = 1 << iota
	inTitle
	inDescription
	inAddress
	// inProse says that the body has the term as a word of its own, outside
	// code blocks.
	inProse
)

func (s *segment) size() int { return len(s.entries) - 1 }

func (s *segment) key(i int) string { return s.keys[s.entries[i].key:s.entries[i+1].key] }

// seek returns the index of the first key that is not before prefix.
func (s *segment) seek(prefix string) int {
	return sort.Search(s.size(), func(i int) bool { return s.key(i) >= prefix })
}

// A postingList is where a key's postings are in a segment.
type postingList struct {
	start, end, pages uint32
}

func (s *segment) find(key string) postingList {
	if i := s.seek(key); i < s.size() && s.key(i) == key {
		return postingList{s.entries[i].postings, s.entries[i+1].postings, s.entries[i].pages}
	}
	return postingList{}
}

// locate returns the index of a list's first posting at or after a passage.
func (s *segment) locate(list postingList, passage int32) uint32 {
	// A search asks this hundreds of times, and no processor predicts a bisection, so it is done without a branch.
	first := list.start
	for n := list.end - list.start; n > 0; n /= 2 {
		isBefore := uint32(int32(s.postings[first+n/2].passage)-passage) >> 31
		first += isBefore * (n - n/2)
	}
	return first
}

// within returns the part of a list that is of one page.
func (s *segment) within(list postingList, page *segmentPage) postingList {
	start := s.locate(list, page.first)
	end := start
	for end < list.end && int32(s.postings[end].passage) < page.end {
		end++
	}
	return postingList{start, end, min(1, end-start)}
}

// occurrences returns the positions of a list's key in a passage.
func (s *segment) occurrences(list postingList, passage int32) []uint16 {
	i := s.locate(list, passage)
	if i == list.end || int32(s.postings[i].passage) != passage {
		return nil
	}
	first := s.skips[i/skipInterval]
	for _, p := range s.postings[i-i%skipInterval : i] {
		first += uint32(p.count)
	}
	return s.positions[first : first+uint32(s.postings[i].count)]
}
