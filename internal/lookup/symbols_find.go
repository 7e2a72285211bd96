package lookup

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/markdown"
)

var (
	codeSpan        = regexp.MustCompile("``.+?``|`[^`]+`")
	besideCode      = regexp.MustCompile(`^(?:\d+[.)] )?\x00(?:(?:,? and |,? or |[ ,/|&]+)\x00)*(?: ?[(\[<{:].*|[^\pL]*)$`)
	namedKind       = regexp.MustCompile("(?i)^(?:the )?`([^`]+)` (?:class|interface|type|function|method|property|attribute|option|setting|flag|command|hook|event|directive|component|macro)$")
	referencePart   = regexp.MustCompile(`(?i)^(?:(?:request )?(?:syntax|parameters)|arguments|returns|return values?|signature|synopsis)$`)
	referenceColumn = regexp.MustCompile(`(?i)^\W*(?:option|flag|argument|parameter|propert|prop\b|setting|method|function|(?:environment )?variable|attribute|field|hook|command|name|key|api|event|member)`)
	variablePattern = regexp.MustCompile(`^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$`)
)

// isCode reports whether a line of Markdown has only code, apart from notes in brackets.
func isCode(line string) bool {
	return strings.Contains(line, "`") && besideCode.MatchString(codeSpan.ReplaceAllString(line, "\x00"))
}

func headingSignature(doc *markdown.Document, s markdown.Section) signature {
	written := strings.TrimSpace(strings.TrimLeft(doc.Text[s.Start:s.Body], "#"))
	if !strings.Contains(written, "`") && !strings.Contains(written, "<code>") {
		return parseSignature(s.Heading, false)
	}
	written = unmarked(written)
	if m := namedKind.FindStringSubmatch(written); m != nil {
		return parseSignature(m[1], true)
	}
	if !isCode(written) {
		if strings.HasPrefix(s.Heading, "-") && !strings.ContainsAny(written, "*_") { // prose about a flag, not its placeholder
			return signature{}
		}
		return parseSignature(s.Heading, false)
	}
	return parseSignature(s.Heading, true)
}

// A family counts the headings under one parent.
type family struct{ all, distinct, lowerCase int }

func (f family) isReference() bool {
	return f.distinct >= 2 && 3*f.distinct >= f.all || f.lowerCase >= 6 && 3*f.lowerCase >= 2*f.all
}

// symbolsIn returns what a page defines.
func symbolsIn(doc *markdown.Document) (found []symbol) {
	signatures, families := make([]signature, len(doc.Sections)), map[int32]family{}
	described := map[int32]bool{} // sections with a part such as "Parameters"
	for i, s := range doc.Sections {
		signatures[i] = headingSignature(doc, s)
		f := families[s.Parent]
		if f.all++; signatures[i].distinct {
			f.distinct++
		} else if signatures[i].names != nil && startsLower(s.Heading) {
			f.lowerCase++
		}
		families[s.Parent] = f
		described[s.Parent] = described[s.Parent] || referencePart.MatchString(s.Heading)
	}
	for i, s := range doc.Sections {
		names := signatures[i].names
		switch {
		case signatures[i].distinct:
		case names == nil && isCommand(doc, s):
			names = []string{s.Heading}
		case len(names) != 1:
			continue
		case startsLower(names[0]) && families[s.Parent].isReference(), opensWithType(doc, s):
		case i == 0 && isUsed(doc, s, names[0]):
		case isCapitalised(names[0]) || !strings.ContainsFunc(names[0], unicode.IsLower):
			continue
		case !described[int32(i)] && !isUsed(doc, s, names[0]):
			continue
		}
		for _, name := range names {
			found = append(found, symbol{name: name, section: i, signature: s.Heading, origin: fromHeading})
		}
	}
	for t := range terms(doc, mayHaveSymbol) {
		lead := unmarked(t.lead)
		for _, name := range termNames(t, lead) {
			found = append(found, symbol{name: name, section: doc.SectionAt(t.offset), signature: withoutTicks(lead), summary: t.rest, origin: fromTerm, isRow: t.form == tableRow})
		}
	}
	return found
}

func mayHaveSymbol(line string) bool {
	start := line[:min(len(line), 60)]
	return strings.ContainsAny(start, "`_") || strings.Contains(start, "--") || strings.Contains(line, "<code>")
}

// termNames is stricter than the rule for headings, since lists and tables hold much else.
func termNames(t term, lead string) []string {
	inCode := isCode(lead)
	names := parseSignature(withoutTicks(lead), inCode).names
	if names == nil {
		return nil
	}
	switch first := names[0]; {
	case first[0] == '-', variablePattern.MatchString(first):
	case !inCode:
		return nil
	case t.form == definitionTerm, t.form == tableRow && referenceColumn.MatchString(t.header):
	case t.form == tableRow, !isDistinct(first) && !strings.Contains(lead, first+"("):
		return nil
	}
	return names
}

func opensWithType(doc *markdown.Document, s markdown.Section) bool {
	label, _ := cutLabel(firstBlock(doc.Text[s.Body:s.End]))
	return label == "type" || label == "default" || label == "type signature" || label == "signature"
}

// isUsed reports whether a section's own code calls a name or reads it as a member.
func isUsed(doc *markdown.Document, s markdown.Section, name string) bool {
	return !strings.Contains(name, ".") && slices.ContainsFunc(codeIn(doc, s.Body, s.End), func(block markdown.CodeBlock) bool {
		code := block.Lines.In(doc.Text)
		return strings.Contains(code, name+"(") || !startsLower(name) && strings.Contains(code, "."+name+" ")
	})
}

// isCommand reports whether a heading such as "kiln serve" has a usage line below it.
func isCommand(doc *markdown.Document, s markdown.Section) bool {
	return startsLower(s.Heading) && slices.ContainsFunc(codeIn(doc, s.Body, max(s.End, s.TreeEnd)), func(block markdown.CodeBlock) bool {
		rest, found := strings.CutPrefix(strings.TrimSpace(block.Lines.In(doc.Text)), s.Heading+" ")
		return found && strings.ContainsAny(rest[:1], "[<")
	})
}

// HasSymbols reports whether a page defines a name.
func HasSymbols(page Page) bool { return len(symbolsIn(page.Document)) > 0 }
