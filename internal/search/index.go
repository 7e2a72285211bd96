// Package search is the lexical index of a site's sections and pages.
//
// An Index is a view over immutable segments. A reload or another version of
// the site shares the segments of the pages that it has in common, yet ranks
// exactly as an index built afresh would.
package search

import (
	"runtime"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
)

// Content is what is indexed of a page. Equal values are indexed once.
type Content struct {
	Doc      *markdown.Document
	Address  string
	Keywords string
}

// A Page is a page as one index sees it.
type Page struct {
	Content
	// Inbound counts the other pages that link to it.
	Inbound int
	// Unsearched keeps the page's number but leaves it out.
	Unsearched bool
}

// An Index answers queries. It is safe for concurrent use.
type Index struct {
	language *Language
	parts    []part
	pages    []Page
	priors   []float32 // by page
	passages int
	// Average lengths, in words.
	pageLength, passageLength float32
}

// A part is a segment with the pages that the index takes from it.
type part struct {
	*segment
	numbers []int32 // by page of the segment: its number in the index, or -1
	whole   bool    // no number is -1
}

const (
	// Larger segments repeat less vocabulary; smaller ones need less memory to build.
	maxSegmentBytes = 5 << 20
	minSegmentBytes = 256 << 10
	// maxSmallSegments is how many edits pile up before they are merged.
	maxSmallSegments = 8
)

// New indexes pages, which results then name by their place in that slice.
// It reuses what the earlier indexes hold of the same content.
func New(pages []Page, language *Language, earlier ...*Index) *Index {
	return newIndex(pages, language, runtime.GOMAXPROCS(0), earlier)
}

func newIndex(pages []Page, language *Language, cores int, earlier []*Index) *Index {
	ix, unplaced := &Index{language: language, pages: pages}, placesOf(pages)
	ix.reuse(earlier, unplaced)
	var fresh []Content
	for number, page := range pages {
		if numbers := unplaced[page.Content]; len(numbers) > 0 && int32(number) >= numbers[0] && !page.Unsearched {
			fresh = append(fresh, page.Content)
		}
	}
	batches := batch(fresh, cores)
	segments := make([]*segment, len(batches))
	parallel.EachWith(len(batches), func() *builder { return newBuilder(language) }, func(b *builder, i int) {
		segments[i] = b.build(batches[i])
	})
	for _, s := range segments {
		ix.place(s, unplaced)
	}
	ix.measure()
	return ix
}

// placesOf returns the numbers of the searched pages, by their content.
func placesOf(pages []Page) map[Content][]int32 {
	places := make(map[Content][]int32, len(pages))
	for number, page := range pages {
		if !page.Unsearched {
			places[page.Content] = append(places[page.Content], int32(number))
		}
	}
	return places
}

// Corpus returns what the index was made of.
func (ix *Index) Corpus() Corpus { return Corpus{ix.pages, ix.language} }

func (ix *Index) reuse(earlier []*Index, unplaced map[Content][]int32) {
	seen := map[*segment]bool{}
	var small []*segment
	for _, other := range earlier {
		if other == nil || other.language != ix.language {
			continue
		}
		for _, p := range other.parts {
			if seen[p.segment] {
				continue
			}
			seen[p.segment] = true
			wanted, total := p.share(unplaced)
			switch {
			case wanted == 0 || wanted < total/4: // it would keep too many old pages in memory
			case total < minSegmentBytes:
				small = append(small, p.segment)
			default:
				ix.place(p.segment, unplaced)
			}
		}
	}
	if len(small) <= maxSmallSegments {
		for _, s := range small {
			ix.place(s, unplaced)
		}
	}
}

// share returns the bytes of a segment's pages that are wanted, and of all.
func (s *segment) share(unplaced map[Content][]int32) (wanted, total int) {
	for _, page := range s.pages {
		size := len(page.content.Doc.Text)
		if total += size; len(unplaced[page.content]) > 0 {
			wanted += size
		}
	}
	return wanted, total
}

func (ix *Index) place(s *segment, unplaced map[Content][]int32) {
	p := part{segment: s, numbers: make([]int32, len(s.pages)), whole: true}
	for i, page := range s.pages {
		if numbers := unplaced[page.content]; len(numbers) > 0 {
			p.numbers[i], unplaced[page.content] = numbers[0], numbers[1:]
		} else {
			p.numbers[i], p.whole = -1, false
		}
	}
	ix.parts = append(ix.parts, p)
}

func textSize(contents []Content) (size int) {
	for _, c := range contents {
		size += len(c.Doc.Text)
	}
	return size
}

// batch divides pages into segments, enough to give every core its share.
func batch(contents []Content, cores int) (batches [][]Content) {
	total := textSize(contents)
	rounds := total/(cores*maxSegmentBytes) + 1
	limit := max(total/(cores*rounds)+1, minSegmentBytes)
	start, size, passages := 0, 0, 0
	for i, c := range contents {
		if i > start && (size >= limit || passages+passageCount(c.Doc) > maxPassages) {
			batches, start, size, passages = append(batches, contents[start:i]), i, 0, 0
		}
		size += len(c.Doc.Text)
		passages += passageCount(c.Doc)
	}
	if start < len(contents) {
		batches = append(batches, contents[start:])
	}
	return batches
}

func (ix *Index) measure() {
	ix.priors = make([]float32, len(ix.pages))
	words, passages := 1, 1
	for _, p := range ix.parts {
		for i, number := range p.numbers {
			if page := &p.pages[i]; number >= 0 {
				words += int(page.length)
				passages += int(page.end - page.first)
				ix.priors[number] = prior(page, ix.pages[number].Inbound)
			}
		}
	}
	ix.passages = passages
	ix.pageLength = float32(words) / float32(len(ix.pages)+1)
	ix.passageLength = float32(words) / float32(passages)
}

// An occurrence is where an index has a key.
type occurrence struct {
	lists           []postingList // by part
	pages, passages int
}

func (ix *Index) lookUp(key string) occurrence {
	found := occurrence{lists: make([]postingList, len(ix.parts))}
	for i := range ix.parts {
		p := &ix.parts[i]
		list := p.find(key)
		if found.lists[i] = list; p.whole {
			found.pages, found.passages = found.pages+int(list.pages), found.passages+int(list.end-list.start)
			continue
		}
		last := -1
		for _, posting := range p.postings[list.start:list.end] {
			if page := int(p.passages[posting.passage].page); p.numbers[page] >= 0 {
				if found.passages++; page != last {
					found.pages, last = found.pages+1, page
				}
			}
		}
	}
	return found
}
