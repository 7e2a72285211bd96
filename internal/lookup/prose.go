package lookup

import (
	"html"
	"iter"
	"regexp"
	"sort"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/text"
)

// The bounds of what is quoted, in characters.
const (
	maxName    = 200
	maxSummary = 400
	maxRemedy  = 1200
)

var (
	linkPattern  = regexp.MustCompile(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\([^()\s]*\)`)
	tagPattern   = regexp.MustCompile(`</?(?:a|b|i|em|strong|span|p|br|sup|dl|dt|dd|tr|td)\b[^<>]*>`)
	labelPattern = regexp.MustCompile(`^(?:[-*+] )?(?:[*_]{1,2}([\pL ]{2,24}?)(?::[*_]{1,2}|[*_]{1,2}(?::|$))|([\pL ]{2,24}):)\s*`)
	inlineMarks  = strings.NewReplacer("<code>", "`", "</code>", "`", "**", "", `\_`, "_", `\-`, "-", `\.`, ".", `\|`, "|", `\[`, "[", `\]`, "]", `\<`, "<", `\>`, ">", `\(`, "(", `\)`, ")")
)

// unmarked drops links, tags and emphasis from a line, and keeps its backticks.
func unmarked(line string) string {
	if strings.Contains(line, "](") {
		line = linkPattern.ReplaceAllString(line, "$1")
	}
	if strings.Contains(line, "<") {
		line = tagPattern.ReplaceAllString(line, "")
	}
	return text.OneLine(html.UnescapeString(inlineMarks.Replace(line)))
}

func withoutTicks(s string) string { return strings.ReplaceAll(s, "`", "") }

func brief(markdownText string, n int) string { return text.Shorten(unmarked(markdownText), n) }

// cutLabel splits a line such as "- **Type:** string". The label is in lower case.
func cutLabel(line string) (label, rest string) {
	first, _, _ := strings.Cut(line, "\n")
	m := labelPattern.FindStringSubmatch(text.Head(first, 40))
	if m == nil {
		return "", line
	}
	return strings.ToLower(m[1] + m[2]), strings.TrimSpace(line[len(m[0]):])
}

// codeIn returns the code blocks within a range of a page.
func codeIn(doc *markdown.Document, start, end int32) []markdown.CodeBlock {
	from := func(offset int32) int {
		return sort.Search(len(doc.Code), func(i int) bool { return doc.Code[i].Start >= offset })
	}
	return doc.Code[from(start):from(end)]
}

// paragraphs yields the prose in a range of a page, without code, tables or headings.
func paragraphs(doc *markdown.Document, start, end int32) iter.Seq[string] {
	return func(yield func(string) bool) {
		var lines []string
		code, next := codeIn(doc, start, end), int(start)
		for line := range strings.Lines(doc.Text[start:end] + "\n\n") {
			offset := next
			next += len(line)
			for len(code) > 0 && int(code[0].Lines.End) <= offset {
				code = code[1:]
			}
			line = strings.TrimSpace(strings.TrimLeft(line, "> "))
			inCode := len(code) > 0 && int(code[0].Lines.Start) <= offset || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
			if line != "" && line[0] != '#' && line[0] != '|' && !inCode {
				lines = append(lines, line)
			} else if len(lines) > 0 {
				if !yield(strings.Join(lines, "\n")) {
					return
				}
				lines = nil
			}
		}
	}
}

var factLabels = text.WordSet("type types signature default defaults alias aliases kind since added version deprecated experimental related required scope cli usage")

// summaryOf returns the first paragraph of a section that says something in words.
func summaryOf(doc *markdown.Document, section int) string {
	s := doc.Sections[section]
	for paragraph := range paragraphs(doc, s.Body, max(s.End, s.TreeEnd)) {
		label, rest := cutLabel(paragraph)
		word, _, _ := strings.Cut(label, " ")
		if word == "example" || word == "examples" { // what follows is about that
			break
		}
		onlyATitle := strings.HasPrefix(paragraph, "**") && strings.HasSuffix(paragraph, "**") && strings.Count(paragraph, "**") == 2
		onlyLinks := !strings.ContainsFunc(linkPattern.ReplaceAllString(rest, ""), unicode.IsLetter)
		if onlyATitle || onlyLinks || factLabels[word] || remedyTitle.MatchString(label) {
			continue
		}
		if summary := brief(paragraph, maxSummary); summary != "" {
			return summary
		}
	}
	return ""
}

// typeOf returns what a "Type:" line at the start of a section says, there or in the code below it.
func typeOf(doc *markdown.Document, section int) string {
	s := doc.Sections[section]
	for paragraph := range paragraphs(doc, s.Body, s.End) {
		for line := range strings.Lines(paragraph) {
			switch label, rest := cutLabel(line); {
			case label != "type" && label != "type signature" && label != "signature":
			case rest != "":
				return withoutTicks(brief(rest, maxSummary))
			default:
				for _, block := range codeIn(doc, s.Body, s.End) {
					return text.Shorten(strings.TrimSpace(doc.CodeOf(block)), maxSummary)
				}
			}
		}
		if label, _ := cutLabel(paragraph); label == "" && paragraph != firstBlock(doc.Text[s.Body:s.End]) {
			break
		}
	}
	return ""
}

// surroundings are the page's title and the headings down to a section.
func surroundings(doc *markdown.Document, section int) string {
	return doc.Title + " " + strings.Join(doc.Ancestry(section), " ") + " " + doc.Sections[section].Heading
}
