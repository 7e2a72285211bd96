package markdown

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

type codeLine struct {
	text string
	from place
}

// adjacentTabs is a set of tabs that nothing encloses, whose members follow one another.
type adjacentTabs struct {
	group string
	end   int // the length of the output after the last member
}

// fence rewrites a fenced block at any indent.
func (r *rewriter) fence(indent int, line string) bool {
	in, marks := r.in, fenceMarks(line)
	if marks == "" {
		return false
	}
	info, from, top := strings.TrimSpace(line[len(marks):]), r.from, r.top()
	start := lineEnd(in.text, in.at)
	end, last := start, in.at // of the code, and of the block
	for ; end < len(in.text); end = lineEnd(in.text, end) {
		width, rest := indentation(in.text[end:endOfLine(in.text, end)])
		if strings.HasPrefix(rest, marks) && strings.Trim(rest, marks[:1]+" \t") == "" && (in.has(MDX) || width < indent+4) {
			last = end
			break
		}
		if rest != "" && width < top.indent && top.name == "" && !in.has(IndentedBlocks) {
			break // with the list item
		}
		last = end
	}
	r.checkFence(marks, info, indent, text.NewSpan(start, end))
	if info == "mdx-code-block" && in.has(MDX) && in.skipLine <= in.at {
		in.skipLine = end
		return true
	}
	r.code = r.code[:0]
	for at := start; at < end; at = lineEnd(in.text, at) {
		in.at = at
		r.locate()
		r.addCode(dedent(in.text[at:endOfLine(in.text, at)], indent))
	}
	in.at = last
	r.writeFence(marks, r.fill(info), from)
	return true
}

// fenced writes code that its source does not have in a fence.
func (r *rewriter) fenced(info, code string, from place) {
	trimmed := strings.TrimRight(skipBlankLines(code), " \t\n")
	from.line += strings.Count(code[:len(code)-len(skipBlankLines(code))], "\n")
	r.code = r.code[:0]
	for line := range strings.SplitSeq(trimmed, "\n") {
		r.code = append(r.code, codeLine{line, from})
		from.line++
	}
	dedentCode(r.code)
	r.endLine()
	r.writeFence("```", info, r.from)
	r.endLine()
}

func dedentCode(lines []codeLine) {
	least := -1
	for _, line := range lines {
		if width, rest := indentation(line.text); rest != "" && (least < 0 || width < least) {
			least = width
		}
	}
	for i := range lines {
		lines[i].text = dedent(lines[i].text, least)
	}
}

// writeFence writes the gathered code between marks that nothing in it can close.
func (r *rewriter) writeFence(marks, info string, from place) {
	if r.muted > 0 {
		return
	}
	language, title, meta := readFenceInfo(info)
	r.hideCode(language, meta)
	if strings.Contains(info, "`") {
		marks = "~~~"
	}
	for _, line := range r.code {
		if inner := fenceMarks(strings.TrimLeft(line.text, " \t")); strings.HasPrefix(inner, marks) {
			marks = inner + marks[:1]
		}
	}
	note := fenceNote{group: r.top().group, title: r.top().tab}
	if title == "" && r.in.has(TitleFences) {
		note.title = cmp.Or(bareWords(meta), note.title)
	}
	isTab := r.in.has(MDX) && (meta == "tab" || strings.HasPrefix(meta, "tab ") || strings.Contains(meta, "tab="))
	if isTab {
		note.group = r.adjacentGroup()
		if match := tabLabel.FindStringSubmatch(meta); match != nil {
			note.title = match[1]
		}
	}
	joined := r.joined
	r.joined, r.from = 0, from
	r.separate(lineGap)
	r.write(marks + info)
	if note.offset = r.lineStart; note.group != "" || note.title != "" {
		r.fences = append(r.fences, note)
	}
	r.writeCode()
	r.separate(lineGap)
	r.locate()
	r.write(marks)
	r.separate(lineGap)
	if r.joined = joined; isTab {
		r.adjacentTabs = adjacentTabs{note.group, len(r.out)}
	}
}

// adjacentGroup continues the set of tabs that has just ended, or starts one.
func (r *rewriter) adjacentGroup() string {
	if r.adjacentTabs.group != "" && r.adjacentTabs.end == len(r.out) {
		return r.adjacentTabs.group
	}
	return r.newGroup()
}

func (r *rewriter) writeCode() {
	for _, line := range r.code {
		r.separate(lineGap)
		r.from = line.from
		r.write(line.text)
	}
}

var (
	tabLabel     = regexp.MustCompile(`\btab=(?:\{\s*"label"\s*:\s*)?"([^"]*)"`)
	fenceOption  = regexp.MustCompile(`[\w-]+=(?:"[^"]*"|'[^']*'|\{[^}]*\}+|\S*)|\{[^}]*\}`)
	fenceFlags   = text.WordSet("wrap expandable lines twoslash nocopy")
	viewerMark   = regexp.MustCompile(`\s*(?://|#|<!--|/\*)\s*\[!code (?:highlight|hl|focus|word)[^\]]*\]\s*(?:-->|\*/)?$`)
	twoslashFlag = regexp.MustCompile(`^// @(?:no[A-Z]\w*$|(?:errors|module|moduleResolution|target|lib|types|jsx|strict):)`)
	colourTag    = regexp.MustCompile(`</?(?:font|span|b|u)(?: (?:color|style)=[^<>]*)?>`)
)

// bareWords returns the words after a fence's language that are no options.
func bareWords(meta string) string {
	if meta == "" {
		return ""
	}
	words := slices.DeleteFunc(strings.Fields(fenceOption.ReplaceAllString(meta, "")), func(word string) bool { return fenceFlags[word] })
	return strings.Trim(strings.Join(words, " "), `"`)
}

// hideCode takes out of the gathered code what the site does not show.
func (r *rewriter) hideCode(language, meta string) {
	isTwoslash, isRust := strings.Contains(meta, "twoslash"), language == "rust" && r.in.has(HashIncludes)
	isTerminal := language == "console" && r.in.has(IndentedBlocks)
	kept, cutting := r.code[:0], false
	for _, line := range r.code {
		switch trimmed := strings.TrimSpace(line.text); {
		case isTwoslash && (trimmed == "// ---cut---" || trimmed == "// ---cut-before---"):
			kept = kept[:0]
		case isTwoslash && (trimmed == "// ---cut-start---" || trimmed == "// ---cut-after---" || trimmed == "// ---cut-end---"):
			cutting = trimmed != "// ---cut-end---"
		case cutting, isTwoslash && twoslashFlag.MatchString(trimmed), isRust && (trimmed == "#" || strings.HasPrefix(trimmed, "# ")):
		default:
			switch {
			case isRust && strings.HasPrefix(trimmed, "##"):
				line.text = strings.Replace(line.text, "#", "", 1)
			case isTerminal && colourTag.MatchString(trimmed):
				line.text = html.UnescapeString(colourTag.ReplaceAllString(line.text, ""))
			case r.in.has(ArrowIncludes) && strings.Contains(trimmed, "[!code "):
				line.text = viewerMark.ReplaceAllString(line.text, "")
			}
			kept = append(kept, line)
		}
	}
	r.code = kept
}
