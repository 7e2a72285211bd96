package reader

import "strings"

// Ten hits and the rest of their reply fit in 5 KB. Snippets share what the
// hits' other values leave, down to a few words.
const (
	bytesPerHit     = 468
	shortestSnippet = 30
	longestSnippet  = 200
	// snippetOverrun is how far a snippet tends to run over to finish a word.
	snippetOverrun = 16
)

// A snipped is a hit that has a snippet.
type snipped interface {
	// size is about how many bytes its JSON takes.
	size() int
	setSnippet(string)
}

func addSnippets[Hit snipped](results []Hit, hits []hit) {
	room := bytesPerHit * len(results)
	for _, result := range results {
		room -= result.size()
	}
	for i, result := range results {
		snippet := hits[i].Snippet(min(max(room/(len(results)-i)-snippetOverrun, shortestSnippet), longestSnippet))
		result.setSnippet(snippet)
		room -= quotedSize(snippet) - quotedSize("")
	}
}

func (h *pageHit) setSnippet(s string)    { h.Snippet = s }
func (h *sectionHit) setSnippet(s string) { h.Snippet = s }

func (h *pageHit) size() int {
	const keys = len(`{"url":,"path":,"title":,"section":,"snippet":,"matchedTerms":[],"score":00.00},`)
	return keys + quotedSize(h.URL, h.Path, h.Title, h.Section, h.Snippet) + listSize(h.MatchedTerms) + h.hitFacts.size()
}

func (h *sectionHit) size() int {
	const keys = len(`{"id":,"url":,"path":,"title":,"heading":,"ancestry":[],"characters":0000,"snippet":},`)
	return keys + quotedSize(h.ID, h.URL, h.Path, h.Title, h.Heading, h.Snippet) + listSize(h.Ancestry) + h.hitFacts.size()
}

func (f hitFacts) size() (n int) {
	for _, value := range []string{f.Project, f.Stability, f.LastChanged} {
		if value != "" {
			n += len(`,"lastChanged":`) + quotedSize(value)
		}
	}
	return n
}

func listSize(items []string) int { return quotedSize(items...) + len(items) }

func quotedSize(values ...string) (n int) {
	for _, value := range values {
		n += len(`""`) + len(value) + strings.Count(value, `"`) + strings.Count(value, `\`)
	}
	return n
}
