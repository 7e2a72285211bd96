// Package triage groups the different wordings of one complaint about the docs.
//
// The result depends on the reports and not on their order, and costs time in proportion to their number.
package triage

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// countedRepeats is how many repeats of one wording add to a cluster's rank.
const countedRepeats = 4

// A Place is where a report's subject now is in the docs. It is zero if they have no such page.
type Place struct {
	// Page is the same for all the addresses of a page.
	Page, Section string
	// Topic has the words that any complaint about the page may use, such as its title and the section's heading.
	Topic  string
	Locale string
}

// A Cluster is the reports of one complaint that have one status.
type Cluster struct {
	// Reports are oldest first.
	Reports []*feedback.Report
	// Count includes all repeats, and Wordings none.
	Count, Wordings int
	// Section is the one that most of those with a section are about.
	Section string

	rank  int
	words *vocabulary
	terms vector
}

// A pile is reports that may be compared.
type pile struct {
	status feedback.Status
	// page is a Place's. Without one, route is the address asked for, or empty for a wanted topic.
	page, route string
}

// Group returns the clusters of some reports, the largest first.
func Group(reports []feedback.Report, locate func(*feedback.Report) Place) []Cluster {
	ordered := make([]*feedback.Report, len(reports))
	for i := range reports {
		ordered[i] = &reports[i]
	}
	slices.SortFunc(ordered, olderFirst)
	piles, places := sortIntoPiles(ordered, locate)

	words := newVocabulary()
	groups := make([][]*group, len(piles))
	for p, members := range piles {
		for _, i := range members {
			groups[p] = append(groups[p], &group{members: []int{i}, section: places[i].Section, terms: words.read(ordered[i], places[i])})
		}
	}
	var clusters []Cluster
	joiner := newJoiner(words)
	for _, ofPile := range groups {
		for _, g := range ofPile {
			words.balance(g.terms)
		}
		for _, g := range joiner.join(ofPile) {
			clusters = append(clusters, g.cluster(ordered, places, words))
		}
	}
	slices.SortFunc(clusters, func(a, b Cluster) int {
		if order := cmp.Or(b.rank-a.rank, b.Count-a.Count); order != 0 {
			return order
		}
		return olderFirst(a.Reports[0], b.Reports[0])
	})
	return clusters
}

func olderFirst(a, b *feedback.Report) int {
	if order := a.FirstAt.Compare(b.FirstAt); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

// sortIntoPiles returns the numbers of each pile's reports, and each report's place.
func sortIntoPiles(reports []*feedback.Report, locate func(*feedback.Report) Place) (piles [][]int, places []Place) {
	keys, wanted := make([]pile, len(reports)), map[pile]bool{}
	places = make([]Place, len(reports))
	for i, r := range reports {
		places[i] = locate(r)
		if keys[i] = (pile{status: r.Status, page: places[i].Page}); keys[i].page == "" {
			keys[i].route = routeOf(r)
			wanted[keys[i]] = wanted[keys[i]] || r.Kind == feedback.Missing
		}
	}
	numbers := map[pile]int{}
	for i, key := range keys {
		if wanted[key] {
			// The address is a guess: it says what was looked for, and not where.
			key.route = ""
		}
		n, known := numbers[key]
		if !known {
			n, numbers[key], piles = len(piles), len(piles), append(piles, nil)
		}
		piles[n] = append(piles[n], i)
	}
	return piles, places
}

// routeOf reduces the spellings of an address that has no page to one.
func routeOf(r *feedback.Report) string {
	address := strings.TrimSpace(cmp.Or(r.Page, r.URL))
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Path
	}
	return "/" + strings.Trim(site.Route("/"+strings.ToLower(strings.Trim(address, "/"))), "/")
}

func (g *group) cluster(reports []*feedback.Report, places []Place, words *vocabulary) Cluster {
	slices.Sort(g.members)
	c := Cluster{words: words, terms: g.terms}
	repeats, sections := map[string]int{}, map[string]int{}
	for _, i := range g.members {
		r := reports[i]
		c.Reports, c.Count = append(c.Reports, r), c.Count+r.Count
		repeats[wording(r)] += r.Count
		if section := places[i].Section; section != "" {
			if sections[section]++; sections[section] > sections[c.Section] {
				c.Section = section
			}
		}
	}
	for _, n := range repeats {
		c.Wordings, c.rank = c.Wordings+1, c.rank+min(n, countedRepeats)
	}
	return c
}

func wording(r *feedback.Report) string { return strings.ToLower(text.OneLine(r.Message)) }

// Examples returns up to n reports in different words, the most repeated first.
func (c Cluster) Examples(n int) (examples []*feedback.Report) {
	seen := map[string]bool{}
	for _, r := range slices.SortedStableFunc(slices.Values(c.Reports), func(a, b *feedback.Report) int { return cmp.Compare(b.Count, a.Count) }) {
		if len(examples) == n {
			break
		}
		if key := wording(r); !seen[key] {
			seen[key], examples = true, append(examples, r)
		}
	}
	return examples
}
