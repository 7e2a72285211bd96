package markdown

import (
	"regexp"
	"strings"
)

// inline rewrites text up to end. What starts before end may finish on a
// later line, and the rest of that line is then rewritten too.
func (r *rewriter) inline(end int) {
	in := r.in
	for in.at < end {
		next := skip(in.text[:end], in.at, func(c byte) bool { return c != '<' && c != '{' && c != '`' && c != '\\' && c != '&' })
		r.words(in.text[in.at:next])
		if in.at = next; next == end {
			return
		}
		if !r.construct(end) {
			r.words(in.text[next : next+1])
			in.at++
		}
		if in.at > end {
			end = endOfLine(in.text, in.at)
			r.locate()
		}
	}
}

// construct rewrites what starts at the reading position, if it is more than text.
func (r *rewriter) construct(end int) bool {
	in := r.in
	rest := in.text[in.at:end]
	switch {
	case in.has(HashIncludes) && strings.HasPrefix(rest, `\{{#`):
		r.words("{{#")
		in.at += len(`\{{#`)
	case rest[0] == '\\':
		if len(rest) < 2 || strings.IndexByte("<{`&\\", rest[1]) < 0 {
			return false
		}
		r.words(rest[:2])
		in.at += 2
	case rest[0] == '`':
		r.codeSpan()
	case rest[0] == '&':
		return r.entity(rest)
	case r.budget < 0:
		return false
	case rest[0] == '<':
		return r.includeInline(rest) || r.comment() || r.element()
	default:
		return r.includeInline(rest) || r.shortcode() || r.template() || r.variable() || r.expression() || r.attributeList(rest)
	}
	return true
}

// needlessEntities stand for characters that CommonMark takes as they are.
var needlessEntities = [][2]string{{"&quot;", `"`}, {"&#39;", "'"}, {"&apos;", "'"}, {"&#x7B;", "{"}, {"&#x7D;", "}"}, {"&#123;", "{"}, {"&#125;", "}"}, {"&nbsp;", " "}}

func (r *rewriter) entity(rest string) bool {
	for _, entity := range needlessEntities {
		if strings.HasPrefix(rest, entity[0]) && !r.inHeading {
			r.words(entity[1])
			r.in.at += len(entity[0])
			return true
		}
	}
	return false
}

var attributeList = regexp.MustCompile(`^:?(?:\s*(?:#([\w:.-]+)|\.[A-Za-z][\w-]*|[\w-]+=(?:"[^"]*"|[^\s"]+)))+\s*$`)

// attributeList drops the "{.class #id}" that styles a block, a link or an image, and keeps the id.
func (r *rewriter) attributeList(rest string) bool {
	in := r.in
	inner, length := enclosed(rest, "{", "}")
	if length == 0 || !in.has(IndentedBlocks|Shortcodes|ArrowIncludes) || !strings.HasSuffix(in.text[:in.at], ")") && (!r.atLineStart() || !isBlank(rest[length:])) {
		return false
	}
	match := attributeList.FindStringSubmatch(inner)
	if match == nil {
		return false
	}
	r.addID(placedID{name: match[1]})
	in.at += length
	return true
}

// find returns the offset just past the next closer, or -1. It is charged to
// the budget, since the text that it passes may be searched again.
func (r *rewriter) find(from int, closer string) int {
	if r.budget < 0 {
		return -1
	}
	before, _, found := strings.Cut(r.in.text[from:], closer)
	if r.budget -= len(before); !found {
		return -1
	}
	return from + len(before) + len(closer)
}

// codeSpan copies a code span, or backticks that open none.
func (r *rewriter) codeSpan() {
	in, isTick := r.in, func(c byte) bool { return c == '`' }
	s, start := in.text, in.at
	in.at = skip(s, start, isTick)
	width, at := in.at-start, in.at
	for r.budget >= 0 && at < len(s) && (s[at] != '\n' || !r.inHeading && continuesParagraph(s[at+1:])) {
		run := skip(s, at, isTick)
		if run-at == width {
			in.at, at = run, run
			break
		}
		at = max(run, at+1)
	}
	r.budget -= at - in.at
	for line := range strings.Lines(s[start:in.at]) {
		r.words(r.fill(strings.TrimSuffix(line, "\n")))
		if strings.HasSuffix(line, "\n") {
			r.separate(spaceGap)
		}
	}
}

func continuesParagraph(next string) bool {
	_, line := indentation(next[:endOfLine(next, 0)])
	return line != "" && fenceMarks(line) == "" && headingLevel(line) == 0 && bulletWidth(line) == 0 && line[0] != '|' && !strings.HasPrefix(line, "</")
}

// comment drops an HTML comment. Only one that opens a line may span paragraphs.
func (r *rewriter) comment() bool {
	in := r.in
	if !strings.HasPrefix(in.rest(), "<!--") {
		return false
	}
	end := r.find(in.at+len("<!"), "-->")
	if end < 0 || !r.atLineStart() && !in.has(MDX) && strings.Contains(in.text[in.at:end], "\n\n") {
		return false
	}
	r.drop(end)
	return true
}

// drop passes over the text up to end.
func (r *rewriter) drop(end int) {
	r.in.at = end
	if r.atLineStart() {
		r.inParagraph = false
	}
}

// mdxHeadingID matches the ways to give an id where "{#id}" is an error.
var mdxHeadingID = regexp.MustCompile(`(?:\{/\*\s*#(\S+?)\s*\*/\}|<!--\s*#(\S+?)\s*-->|\[#([^\s\]]+)\])$`)

func (r *rewriter) heading(line string) {
	in := r.in
	line, id := r.attributes.cutAttributes(strings.TrimRight(line, " \t"))
	if id == "" && line != "" && strings.IndexByte("}>]", line[len(line)-1]) >= 0 {
		match := explicitID.FindStringSubmatch(line)
		if match == nil && in.has(MDX) {
			match = mdxHeadingID.FindStringSubmatch(line)
		}
		if match != nil {
			line, id = line[:len(line)-len(match[0])], strings.Join(match[1:], "")
		}
	}
	open := len(r.frames)
	r.inHeading = true
	r.inline(in.at + len(line))
	r.popTo(open)
	if id != "" {
		r.words(" {#" + id + "}")
	}
	r.placeIDs()
	r.inHeading, r.inParagraph = false, false
	if label := r.top().headingLabel; label != "" && r.spend(len(label)) {
		r.paragraph(label)
	}
}
