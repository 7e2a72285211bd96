package lookup

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/text"
)

var (
	remedyTitle    = regexp.MustCompile(`(?i)\b(?:fix(?:es|ing)?|solutions?|remed\w+|resol(?:ution|ve|ving)|workarounds?|actions?|what to do|troubleshooting)\b`)
	remedySentence = regexp.MustCompile(`(?i)(?:^|\. )((?:to|you can) (?:fix|resolve|solve|avoid|correct)\b)`)
	codeWords      = regexp.MustCompile(`\w+(?:[-./:]\w+)*`)
	codeParts      = regexp.MustCompile(`\w+(?:-\d+)?`)
)

// A Code is one place where an error code is explained.
type Code struct {
	code          string
	doc           *markdown.Document
	page, section int
	origin        origin
	term          term
	entry         *Entry
}

// codesOf returns the codes that a page explains. A nil pattern stands for the usual shapes.
func codesOf(page Page, pattern *regexp.Regexp) (found []Code) {
	wanted := func(line string) bool {
		return pattern != nil && pattern.MatchString(line) || pattern == nil && mayHaveUsualCode(line)
	}
	add := func(codes []string, c Code, more string) {
		for _, code := range codes {
			if pattern != nil || isErrorCode(code, func() string { return page.Path + " " + surroundings(page.Document, c.section) + " " + more }) {
				c.code, c.doc = code, page.Document
				found = append(found, c)
			}
		}
	}
	shape := cmp.Or(pattern, usualCode)
	for i, s := range page.Sections {
		if !wanted(s.Heading) {
			continue
		}
		codes, opening := codesIn(shape, s.Heading), ""
		if len(codes) > 0 && strings.HasPrefix(s.Heading, codes[0]) {
			opening = firstBlock(page.Text[s.Body:s.End])
		}
		add(codes, Code{section: i, origin: fromHeading}, opening)
	}
	for t := range terms(page.Document, wanted) {
		if lead := withoutTicks(unmarked(t.lead)); wanted(lead) {
			if codes := codesIn(shape, lead); len(codes) > 0 && strings.HasPrefix(lead, codes[0]) {
				add(codes, Code{section: page.SectionAt(t.offset), origin: fromTerm, term: t}, t.header)
			}
		}
	}
	return found
}

// HasDiagnostics reports whether a page explains a code of the usual shapes.
func HasDiagnostics(page Page) bool { return len(codesOf(page, nil)) > 0 }

// Diagnostics is an index of error codes.
type Diagnostics struct {
	pages   []Page
	pattern *regexp.Regexp    // the site's own, in any letter case
	byCode  map[string][]Code // in upper case
}

// IndexDiagnostics reads the pages, and adds the entries of a catalogue. The pattern may be nil.
func IndexDiagnostics(pages []Page, entries []Entry, pattern *regexp.Regexp) *Diagnostics {
	index := &Diagnostics{pages: pages, byCode: map[string][]Code{}}
	if pattern != nil {
		index.pattern, _ = regexp.Compile("(?i)" + pattern.String()) // without it, whole words are still found
	}
	add := func(c Code) {
		key := strings.ToUpper(c.code)
		index.byCode[key] = append(index.byCode[key], c)
	}
	for i, entry := range entries {
		add(Code{code: entry.Name, entry: &entries[i]})
	}
	found := make([][]Code, len(pages))
	parallel.Each(len(pages), func(i int) { found[i] = codesOf(pages[i], pattern) })
	for _, from := range []origin{fromHeading, fromTerm} {
		for page, codes := range found {
			for _, c := range codes {
				if c.page = page; c.origin == from {
					add(c)
				}
			}
		}
	}
	return index
}

// Find returns the explanations of a code, or of each code in a message.
func (x *Diagnostics) Find(message string) (codes []Code) {
	message = strings.ToUpper(strings.TrimSpace(message))
	if whole := x.byCode[message]; whole != nil {
		return whole
	}
	words := slices.Concat(codeWords.FindAllString(message, -1), codeParts.FindAllString(message, -1))
	if x.pattern != nil {
		words = append(codesIn(x.pattern, message), words...)
	}
	seen := map[string]bool{}
	for _, word := range words {
		if !seen[word] {
			codes, seen[word] = append(codes, x.byCode[word]...), true
		}
	}
	return codes
}

// Near returns up to n codes like the one in a message that finds none.
func (x *Diagnostics) Near(message string, n int) (codes []string) {
	if inside := codesIn(cmp.Or(x.pattern, usualCode), strings.ToUpper(message)); len(inside) > 0 {
		message = inside[0]
	}
	for _, key := range text.Nearest(text.Head(message, maxName), maps.Keys(x.byCode), n) {
		codes = append(codes, x.byCode[key][0].code)
	}
	return codes
}

// A Diagnostic is an error code as the docs explain it.
type Diagnostic struct {
	Code, Meaning, Remedy string
	Places                []Place
}

// Describe reads what the docs say of a code that Find returned.
func (x *Diagnostics) Describe(c Code) Diagnostic {
	d := Diagnostic{Code: c.code, Places: []Place{{c.page, c.section}}}
	switch {
	case c.origin == fromFile:
		if d.Meaning, d.Remedy, d.Places = c.entry.Summary, c.entry.Remedy, c.entry.Places; len(d.Places) > 0 && d.Meaning == "" {
			d.Meaning = summaryOf(x.pages[d.Places[0].Page].Document, d.Places[0].Section)
		}
	case c.origin == fromHeading:
		d.Meaning, d.Remedy = summaryOf(c.doc, c.section), remedyOf(c.doc, c.section)
		heading := c.doc.Sections[c.section].Heading
		if title := strings.Trim(strings.TrimPrefix(heading, c.code), " :.-–—"); title != "" {
			d.Meaning = strings.TrimSuffix(text.Shorten(title, maxName)+". "+d.Meaning, ". ")
		}
	case c.term.form == tableRow:
		var meaning, remedy []string
		_, header := cutCell(c.term.header[1:])
		titles := cells(header)
		for i, cell := range cells(c.term.rest) {
			if i < len(titles) && remedyTitle.MatchString(titles[i]) {
				remedy = append(remedy, cell)
			} else {
				meaning = append(meaning, cell)
			}
		}
		d.Meaning, d.Remedy = brief(joinCells(meaning), maxRemedy), brief(joinCells(remedy), maxRemedy)
	default:
		d.Meaning, d.Remedy = brief(c.term.rest, maxRemedy), text.Shorten(remedyIn(unmarked(c.term.rest)), maxRemedy)
	}
	return d
}

// remedyOf returns the part of a section that says it is the remedy, or nothing.
func remedyOf(doc *markdown.Document, section int) string {
	s := doc.Sections[section]
	end := max(s.End, s.TreeEnd)
	for _, sub := range doc.Sections[section+1:] {
		if s.Level > 0 && sub.Start >= end {
			break
		}
		if remedyTitle.MatchString(sub.Heading) {
			return text.Shorten(strings.TrimSpace(doc.Text[sub.Body:sub.TreeEnd]), maxRemedy)
		}
	}
	for paragraph := range paragraphs(doc, s.Body, end) {
		for line := range strings.Lines(paragraph) {
			start := remedyIn(line)
			if label, _ := cutLabel(strings.TrimSpace(line)); remedyTitle.MatchString(label) {
				start = line
			}
			if start != "" { // with all that follows, since that is often the code to write
				body := doc.Text[s.Body:end]
				_, rest := cutLabel(body[max(strings.Index(body, strings.TrimSpace(start)), 0):])
				return text.Shorten(strings.TrimSpace(rest), maxRemedy)
			}
		}
	}
	return ""
}

// remedyIn returns a text from a sentence such as "To fix this" on.
func remedyIn(s string) string {
	if m := remedySentence.FindStringSubmatchIndex(s); m != nil {
		return s[m[2]:]
	}
	return ""
}
