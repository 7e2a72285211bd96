package lookup

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/text"
)

// A Page is a document with its source path.
type Page struct {
	*markdown.Document
	Path string
}

// A Place is a section of one of the pages that an index was made of.
type Place struct{ Page, Section int }

// An origin is where a definition comes from, the most trusted first.
type origin uint8

const (
	fromFile origin = iota
	fromTitle
	fromHeading
	fromTerm
)

type symbol struct {
	name, signature, summary string
	page, section            int
	// overloads are the subsections that have the same name.
	overloads []int
	// neighbours counts the headings of its page that are symbols: a reference has more than a guide.
	neighbours int
	origin     origin
	isRow      bool
	entry      *Entry
}

// Symbols is an index of API names.
type Symbols struct {
	pages  []Page
	byLast map[string][]symbol // by the folded last segment
}

// IndexSymbols reads the pages, and adds the entries of a symbols file.
func IndexSymbols(pages []Page, entries []Entry) *Symbols {
	index := &Symbols{pages, map[string][]symbol{}}
	type definition struct {
		name string
		Place
	}
	known := map[definition]bool{}
	add := func(s symbol) {
		if parts := segments(s.name); len(parts) > 0 {
			key := fold(parts[len(parts)-1])
			index.byLast[key] = append(index.byLast[key], s)
		}
	}
	for i, entry := range entries {
		add(symbol{name: entry.Name, entry: &entries[i]})
		for _, place := range entry.Places {
			known[definition{entry.Name, place}] = true
		}
	}
	found := make([][]symbol, len(pages))
	parallel.Each(len(pages), func(i int) { found[i] = symbolsIn(pages[i].Document) })
	for page, symbols := range found {
		for _, s := range arranged(pages[page].Document, symbols) {
			if d := (definition{s.name, Place{page, s.section}}); !known[d] {
				s.page, known[d] = page, true
				add(s)
			}
		}
	}
	return index
}

// arranged joins a page's symbols with their overloads, and counts their neighbours.
func arranged(doc *markdown.Document, symbols []symbol) (kept []symbol) {
	type heading struct {
		name    string
		section int
	}
	headings := map[heading]int{} // the place in kept
	for _, s := range symbols {
		if s.origin == fromHeading {
			if i, found := headings[heading{s.name, int(doc.Sections[s.section].Parent)}]; found && len(kept[i].overloads) < maxSections-1 {
				kept[i].overloads = append(kept[i].overloads, s.section)
				continue
			}
			headings[heading{s.name, s.section}] = len(kept)
		}
		kept = append(kept, s)
	}
	for i := range kept {
		kept[i].neighbours = len(headings)
		if kept[i].origin == fromHeading && kept[i].section == 0 { // the whole page is about it
			kept[i].origin = fromTitle
		}
	}
	return kept
}

// A Match is a symbol that a query may mean.
type Match struct {
	index *Symbols
	symbol
	fit int
}

// Compare orders the better match first.
func (m Match) Compare(other Match) int {
	return cmp.Or(m.fit-other.fit, cmp.Compare(m.origin, other.origin), other.neighbours-m.neighbours)
}

// The ways in which a name fits a query, the best first. In another spelling each is worse than all of these.
const (
	fitsAsWritten = iota
	fitsWhole
	fitsInContext // the query's qualifier is in the title or a heading above
	fitsEnd
	otherSpelling
	notAFlag = 2 * otherSpelling // though the query is one
)

// Find returns the symbols that a query may mean, the best first.
func (x *Symbols) Find(query string) (matches []Match) {
	query = withoutTicks(text.OneLine(norm.NFC.String(query)))
	query = query[len(keywords.FindString(query)):]
	asked := segments(query)
	if len(asked) == 0 {
		return nil
	}
	for _, s := range x.byLast[fold(asked[len(asked)-1])] {
		if fit, fits := x.fit(s, query, asked); fits {
			matches = append(matches, Match{x, s, fit})
		}
	}
	slices.SortStableFunc(matches, Match.Compare)
	if matches == nil && strings.HasPrefix(query, "-") && strings.Contains(query, " ") { // a flag with its value
		return x.Find(strings.Fields(query)[0])
	}
	return matches
}

func (x *Symbols) fit(s symbol, query string, asked []string) (fit int, fits bool) {
	if s.name == query || s.signature == query {
		return fitsAsWritten, true
	}
	own := segments(s.name)
	shared := min(len(own), len(asked))
	a, b := own[len(own)-shared:], asked[len(asked)-shared:]
	if !slices.EqualFunc(a, b, func(a, b string) bool { return fold(a) == fold(b) }) {
		return 0, false
	}
	switch {
	case len(own) == len(asked):
		fit = fitsWhole
	case len(own) > len(asked):
		fit = fitsEnd
	case x.isWithin(s, asked[len(asked)-shared-1]):
		fit = fitsInContext
	case s.name[0] == '.': // a method of whatever precedes it
		fit = fitsEnd
	default:
		return 0, false
	}
	if !slices.Equal(a, b) {
		fit += otherSpelling
	}
	if s.name[0] != '-' && strings.Contains(" "+query, " -") {
		fit += notAFlag
	}
	return fit, true
}

func (x *Symbols) isWithin(s symbol, qualifier string) bool {
	if s.entry != nil {
		return false
	}
	words := strings.FieldsFunc(surroundings(x.pages[s.page].Document, s.section), func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '-' && c != '_'
	})
	return slices.ContainsFunc(words, func(word string) bool { return fold(word) == fold(qualifier) })
}

// Near returns up to n names like a query that finds none.
func (x *Symbols) Near(query string, n int) (names []string) {
	asked := segments(withoutTicks(query))
	if len(asked) == 0 {
		return nil
	}
	for _, key := range text.Nearest(fold(asked[len(asked)-1]), maps.Keys(x.byLast), n) {
		for _, s := range x.byLast[key] {
			if len(names) < n && !slices.Contains(names, s.name) {
				names = append(names, s.name)
			}
		}
	}
	return names
}

// A Symbol is an API name as the docs describe it.
type Symbol struct {
	Name, Signature, Type, Summary string
	Places                         []Place
}

// Describe reads what the docs say of a match.
func (m Match) Describe() Symbol {
	s := Symbol{Name: m.name, Signature: m.signature, Places: []Place{{m.page, m.section}}}
	switch m.origin {
	case fromFile:
		s.Signature, s.Summary, s.Places = cmp.Or(m.entry.Signature, m.name), m.entry.Summary, m.entry.Places
	case fromTitle, fromHeading:
		doc := m.index.pages[m.page].Document
		s.Type = typeOf(doc, m.section)
		signatures := []string{m.signature}
		for _, section := range m.overloads {
			s.Places = append(s.Places, Place{m.page, section})
			heading := doc.Sections[section].Heading
			if heading = heading[len(numbering.FindString(heading)):]; !slices.Contains(signatures, heading) {
				signatures = append(signatures, heading)
			}
		}
		s.Signature = text.Shorten(strings.Join(signatures, "\n"), maxRemedy)
	case fromTerm:
		if s.Summary = m.summary; m.isRow {
			s.Summary = joinCells(cells(m.summary))
		}
		s.Summary = brief(s.Summary, maxSummary)
	}
	if s.Summary == "" && len(s.Places) > 0 {
		page := m.index.pages[s.Places[0].Page]
		if s.Places[0].Section == 0 {
			s.Summary = brief(page.Description, maxSummary)
		}
		s.Summary = cmp.Or(s.Summary, summaryOf(page.Document, s.Places[0].Section))
	}
	return s
}

func joinCells(row []string) string {
	return strings.Join(slices.DeleteFunc(row, func(cell string) bool { return cell == "" }), "; ")
}
