package search

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/docent-mcp/docent/internal/parallel"
)

// StoredVersion names the layout of a stored index, and the analysis that made
// it. Raise it with any change to either; a test of a fixture's index says when.
const StoredVersion = 2

// Alignment is what the address of a stored index must be a multiple of.
const Alignment = 8

var errUnusable = errors.New("the stored index does not fit the pages")

// Arrays are stored as they lie in memory, so that loading copies nothing.
// A big-endian machine neither writes nor reads an index.
var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// A Corpus is what one index is made of.
type Corpus struct {
	Pages    []Page
	Language *Language
}

// A storedPage is a segmentPage that names its content by corpus and page.
type storedPage struct {
	corpus, page       uint32
	first, end, length int32
	titleLength        float32
}

// Store indexes corpora afresh, in the same way on any machine, and returns
// the pieces of what Restore reads: the number of segments, each segment's
// arrays, and then each corpus's list of segments.
func Store(corpora []Corpus) [][]byte {
	if !littleEndian {
		return nil
	}
	var indexes []*Index
	var segments, lists [][]byte
	numbers, places := map[*segment]uint32{}, map[Content]storedPage{}
	for i, corpus := range corpora {
		for j, page := range corpus.Pages {
			places[page.Content] = storedPage{corpus: uint32(i), page: uint32(j)}
		}
		ix := newIndex(corpus.Pages, corpus.Language, 1, indexes)
		var list []uint32
		for _, p := range ix.parts {
			if _, known := numbers[p.segment]; !known {
				numbers[p.segment], segments = uint32(len(numbers)), p.store(segments, places)
			}
			list = append(list, numbers[p.segment])
		}
		indexes, lists = append(indexes, ix), appendArray(lists, list)
	}
	return slices.Concat(appendArray(nil, []uint32{uint32(len(numbers))}), segments, lists)
}

func (s *segment) store(pieces [][]byte, places map[Content]storedPage) [][]byte {
	pages := make([]storedPage, len(s.pages))
	for i, page := range s.pages {
		place := places[page.content]
		pages[i] = storedPage{place.corpus, place.page, page.first, page.end, page.length, page.titleLength}
	}
	pieces = appendArray(appendArray(appendArray(pieces, pages), s.passages), []byte(s.keys))
	return appendArray(appendArray(appendArray(pieces, s.entries), s.postings), s.positions)
}

// appendArray adds a count, the items, which hold no pointer or gap, and padding.
func appendArray[T any](pieces [][]byte, items []T) [][]byte {
	size := len(items) * int(unsafe.Sizeof(*new(T)))
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), size) //nolint:gosec // it is only read
	return append(pieces, binary.LittleEndian.AppendUint64(nil, uint64(len(items))), data, make([]byte, -size&(Alignment-1)))
}

type arrayReader struct {
	data   []byte
	failed bool
}

func nextArray[T any](r *arrayReader) (items []T) {
	const countBytes = 8
	itemSize := int(unsafe.Sizeof(*new(T)))
	if len(r.data) < countBytes || binary.LittleEndian.Uint64(r.data) > uint64((len(r.data)-countBytes)/itemSize) {
		r.failed = true
		return nil
	}
	n, rest := int(binary.LittleEndian.Uint64(r.data)), r.data[countBytes:]
	if n > 0 {
		items = unsafe.Slice((*T)(unsafe.Pointer(&rest[0])), n) //nolint:gosec // the count is checked above, and the alignment by Restore
	}
	r.data = rest[min(len(rest), (n*itemSize+Alignment-1)&^(Alignment-1)):]
	return items
}

// Restore returns the index of each corpus from what Store wrote. They share
// data, which must never change. Whatever it holds, they stay within bounds.
func Restore(data []byte, corpora []Corpus) ([]*Index, error) {
	if !littleEndian || uintptr(unsafe.Pointer(unsafe.SliceData(data)))%Alignment != 0 { //nolint:gosec // only the address is looked at
		return nil, errUnusable
	}
	r := &arrayReader{data: data}
	count := nextArray[uint32](r)
	if len(count) != 1 {
		return nil, errUnusable
	}
	var segments []*segment
	for i := uint32(0); i < count[0] && !r.failed; i++ {
		segments = append(segments, r.segment(corpora))
	}
	if r.failed {
		return nil, errUnusable
	}
	var unsound atomic.Bool
	parallel.Each(len(segments), func(i int) {
		if s := segments[i]; !s.hasSoundPassages() || !s.hasSoundEntries() || s.addSkips() != len(s.positions) {
			unsound.Store(true)
		}
	})
	if unsound.Load() {
		return nil, errUnusable
	}
	indexes := make([]*Index, len(corpora))
	for i, corpus := range corpora {
		if indexes[i] = assemble(corpus, segments, nextArray[uint32](r)); indexes[i] == nil {
			return nil, errUnusable
		}
	}
	return indexes, nil
}

func (r *arrayReader) segment(corpora []Corpus) *segment {
	pages := nextArray[storedPage](r)
	s := &segment{pages: make([]segmentPage, len(pages)), passages: nextArray[passage](r), keys: string(nextArray[byte](r))}
	s.entries, s.postings, s.positions = nextArray[entry](r), nextArray[posting](r), nextArray[uint16](r)
	for i, page := range pages {
		if uint64(page.corpus) >= uint64(len(corpora)) || uint64(page.page) >= uint64(len(corpora[page.corpus].Pages)) {
			r.failed = true
			break
		}
		corpus := corpora[page.corpus]
		s.language, s.pages[i] = corpus.Language, segmentPage{corpus.Pages[page.page].Content, page.first, page.end, page.length, page.titleLength}
	}
	r.failed = r.failed || len(pages) == 0
	return s
}

// assemble returns nil unless each listed segment is of use, and together they hold every page.
func assemble(corpus Corpus, segments []*segment, list []uint32) *Index {
	ix := &Index{language: corpus.Language, pages: corpus.Pages}
	unplaced, seen := placesOf(corpus.Pages), map[uint32]bool{}
	for _, n := range list {
		if uint64(n) >= uint64(len(segments)) || seen[n] || segments[n].language != ix.language {
			return nil
		}
		seen[n] = true
		if ix.place(segments[n], unplaced); slices.Max(ix.parts[len(ix.parts)-1].numbers) < 0 {
			return nil
		}
	}
	for _, numbers := range unplaced {
		if len(numbers) > 0 {
			return nil
		}
	}
	ix.measure()
	return ix
}

func (s *segment) hasSoundPassages() bool {
	isLength := func(n float32) bool { return n >= 0 && n <= math.MaxInt32 } // and so no NaN
	var end int32
	for i, page := range s.pages {
		if page.first != end || page.end <= page.first || int(page.end) > len(s.passages) || page.length < 0 || !isLength(page.titleLength) {
			return false
		}
		sections := page.content.Doc.Sections
		for _, p := range s.passages[page.first:page.end] {
			if int(p.page) != i || !isLength(p.length) || p.section < 0 || int(p.section) >= len(sections) ||
				p.start < sections[p.section].Body || int(p.start) > len(page.content.Doc.Text) {
				return false
			}
		}
		end = page.end
	}
	return int(end) == len(s.passages) && end <= maxPassages
}

func (s *segment) hasSoundEntries() bool {
	var last entry
	for _, e := range s.entries {
		if e.key < last.key || e.postings < last.postings || last.pages > e.postings-last.postings || uint64(e.pages) > uint64(len(s.pages)) {
			return false
		}
		last = e
	}
	var highest uint16
	for _, p := range s.postings {
		highest = max(highest, p.passage)
	}
	return len(s.entries) > 0 && int(last.key) == len(s.keys) && int(last.postings) == len(s.postings) && int(highest) < len(s.passages)
}
