package search

import (
	"math"
	"strings"
)

// tuning holds every number of the ranking.
var tuning = struct {
	saturation, lengthEffect         float32 // BM25's k1 and b, for passages
	pageSaturation, pageLengthEffect float32 // the same for pages
	pageShare                        float32

	// heading counts, in a passage's score, as that many occurrences in a body of average length.
	heading float32
	// These add to a page's score by themselves: its body has most words so often that more would not count.
	name, description, anyHeading float32

	outsideProse float32 // an occurrence in code, or as part of an identifier

	adjacency, window float32 // terms that stand close together
	wholeTitle        float32 // a title that the query has all of

	joined, identifierPart, character, repaired, synonym float32 // query terms that were not typed as such

	inbound, stub, depth float32 // a page's standing, whatever the query
}{
	saturation: 2.5, lengthEffect: 0.5, pageSaturation: 2.5, pageLengthEffect: 0.55, pageShare: 1.44,
	heading: 2.4, name: 1, description: 0.4, anyHeading: 0.44,
	outsideProse: 0.62,
	adjacency:    2.1, window: 0.5, wholeTitle: 0.7,
	joined: 0.5, identifierPart: 0.3, character: 0.2, repaired: 0.7, synonym: 0.55,
	inbound: 0.08, stub: 0.05, depth: 0.04,
}

// prior favours, mildly, a page with something to say, near the site's top, that others link to.
func prior(page *segmentPage, inbound int) float32 {
	const stubWords = 150
	depth := strings.Count(strings.Trim(page.content.Address, "/"), "/")
	return (1 - tuning.stub*stubWords/(stubWords+float32(page.length))) * (1 + tuning.inbound*float32(math.Log1p(float64(inbound)))) / (1 + tuning.depth*float32(depth))
}

// brevity is worth more the fewer words a heading has, since one match then says more about it.
func brevity(words float32) float32 { return 6 / (3 + words) }

// rarity is BM25's inverse document frequency.
func rarity(having, all int) float32 {
	return float32(math.Log(1 + (float64(all-having)+0.5)/(float64(having)+0.5)))
}
