// Package lookup finds where pages define API names and error codes.
package lookup

import (
	"iter"
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
)

// A form is a way to define something without a heading.
type form uint8

const (
	tableRow form = iota
	listItem
	definitionTerm
	helpLine // of a program's --help, in a code block
)

// A term is a line that may define what it starts with. Its parts are Markdown.
type term struct {
	form       form
	lead, rest string
	// header is the first row of a table.
	header string
	offset int32
}

var helpPattern = regexp.MustCompile(`^((?:-\w, )?--\w[\w.-]*(?:,? ?[^\s\\]+){0,3}?)\s{2,}(\pL\S* .*[^\\])$`)

// terms yields a page's terms whose line passes a test. It is run over whole
// sites as they load, so it does next to nothing for any other line.
func terms(doc *markdown.Document, wanted func(line string) bool) iter.Seq[term] {
	return func(yield func(term) bool) {
		var header, previous string
		code, end := doc.Code, 0
		for raw := range strings.Lines(doc.Text) {
			t := term{offset: int32(end)}
			end += len(raw)
			line, before := strings.TrimSpace(raw), previous
			previous = line
			for len(code) > 0 && code[0].Lines.End <= t.offset {
				code = code[1:]
			}
			if !strings.HasPrefix(line, "|") {
				header = ""
			} else if header == "" {
				header = line
				continue
			}
			if line == "" {
				continue
			}
			inCode := len(code) > 0 && code[0].Lines.Start <= t.offset
			if !inCode && !htmlTerms(doc.Text, end-len(raw), end, wanted, yield) {
				return
			}
			isDefined := strings.HasPrefix(strings.TrimPrefix(doc.Text[end:], "\n"), ": ")
			if !isDefined && strings.IndexByte("|-*+`[", line[0]) < 0 || !wanted(line) {
				continue
			}
			switch {
			case inCode:
				if line[0] == '-' && !strings.HasSuffix(before, `\`) {
					if m := helpPattern.FindStringSubmatch(line); m != nil {
						t.form, t.lead, t.rest = helpLine, m[1], m[2]
					}
				}
			case header != "":
				t.form, t.header = tableRow, header
				t.lead, t.rest = cutCell(line[1:])
			case len(line) > 2 && line[1] == ' ' && strings.IndexByte("-*+", line[0]) >= 0:
				t.form = listItem
				if t.lead, t.rest = cutLead(line[2:]); t.rest == "" && strings.HasPrefix(strings.TrimLeft(doc.Text[end:], "\n"), "  ") {
					t.rest = firstBlock(doc.Text[end:])
				}
			case line[0] != '#' && isDefined:
				t.form, t.lead, t.rest = definitionTerm, line, firstBlock(doc.Text[end:])[1:]
			case before == "" && (line[0] == '`' || line[0] == '*' || line[0] == '['):
				if lead, rest := cutLead(line); rest == "" { // a term on a line of its own
					t.form, t.lead, t.rest = listItem, lead, firstBlock(doc.Text[end:])
				}
			}
			if t.lead != "" && strings.Trim(t.rest, "| ") != "" && !yield(t) {
				return
			}
		}
	}
}

// htmlTerms yields the <dt> elements and the table rows that start in one line of a page.
func htmlTerms(page string, start, end int, wanted func(string) bool, yield func(term) bool) bool {
	const longest = 1000
	for {
		i := strings.IndexByte(page[start:end], '<')
		if i < 0 {
			return true
		}
		start += i + 1
		t, closing := term{form: definitionTerm, offset: int32(start)}, "</dt>"
		element := page[start-1 : min(len(page), start+longest)]
		if strings.HasPrefix(element, "<tr") {
			t.form, closing = listItem, "</td>"
			element, _, _ = strings.Cut(element, "</tr>")
		} else if !strings.HasPrefix(element, "<dt") {
			continue
		}
		lead, rest, closed := strings.Cut(element, closing)
		if !closed || !wanted(lead[strings.LastIndex(lead, `">`)+1:]) && !wanted(lead) {
			continue
		}
		rest, _, _ = strings.Cut(rest, "</dd>")
		rest, _, _ = strings.Cut(rest, "</p>")
		t.lead, t.rest = lead, strings.ToValidUTF8(strings.ReplaceAll(rest, "</td>", " "), "")
		if !yield(t) {
			return false
		}
	}
}

// firstBlock returns the text up to a blank line, within a bound that keeps a page without any linear.
func firstBlock(s string) string {
	const longest = 2000
	block, _, _ := strings.Cut(strings.TrimSpace(s[:min(len(s), longest)]), "\n\n")
	if strings.HasPrefix(block, "#") || strings.HasPrefix(block, "```") {
		return ""
	}
	return strings.ToValidUTF8(block, "")
}

func cutCell(row string) (cell, rest string) {
	for i := 0; i < len(row); i++ {
		switch row[i] {
		case '\\':
			i++
		case '|':
			return strings.TrimSpace(row[:i]), row[i+1:]
		}
	}
	return strings.TrimSpace(row), ""
}

func cells(row string) (all []string) {
	for row != "" {
		var cell string
		cell, row = cutCell(row)
		all = append(all, strings.ReplaceAll(cell, `\|`, "|"))
	}
	return all
}

// cutLead splits an item at the colon, dash or parenthesis that follows its subject.
func cutLead(item string) (lead, rest string) {
	inCode := false
	for i := range len(item) {
		switch c := item[i]; {
		case c == '`':
			inCode = !inCode
		case !inCode && (c == ':' || c == ' '):
			for _, mark := range []string{": ", ":** ", " - ", " – ", " — ", " -- "} {
				if after, found := strings.CutPrefix(item[i:], mark); found {
					return item[:i], strings.TrimSpace(after)
				}
			}
			if strings.HasPrefix(item[i:], " (") {
				return item[:i], item[i+1:]
			}
		}
	}
	return strings.TrimSuffix(item, ":"), ""
}
