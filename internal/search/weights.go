package search

import "math"

// tuning holds every number of the ranking. A field's weight counts as that
// many occurrences in a body of average length.
var tuning = struct {
	saturation, lengthEffect         float32 // BM25's k1 and b, for passages
	pageSaturation, pageLengthEffect float32 // the same for pages

	heading, ancestor                                  float32 // in a passage's score
	title, description, address, anyHeading, pageShare float32 // in a page's score

	outsideProse float32 // an occurrence in code, or as part of an identifier

	adjacency, window float32 // terms that stand close together

	joined, identifierPart, character, repaired float32 // query terms that were not typed as such

	stub, inbound float32 // a page's standing, whatever the query
}{
	saturation: 1.6, lengthEffect: 0.6, pageSaturation: 2.5, pageLengthEffect: 0.6,
	heading: 3, ancestor: 1,
	title: 4, description: 0.5, address: 2, anyHeading: 1, pageShare: 1,
	adjacency: 0.8, window: 0.5,
	outsideProse: 0.5, joined: 0.5, identifierPart: 0.3, character: 0.2, repaired: 0.7,
	stub: 0.15, inbound: 0.06,
}

// prior favours, mildly, a page with something to say that others link to.
func prior(words int32, inbound int) float32 {
	const stubWords = 150
	return (1 - tuning.stub*stubWords/(stubWords+float32(words))) * (1 + tuning.inbound*float32(math.Log1p(float64(inbound))))
}

// brevity is worth more the fewer words a heading or title has, since one
// match then says more about it.
func brevity(words float32) float32 { return 6 / (3 + words) }
