package markdown

import (
	"cmp"
	"html"
	"strconv"
	"strings"
)

func isKept(name string) bool {
	return !layoutElements[name] && !plainElements[name] && !unseenElements[name] && spanMarks[name] == "" && name != "a"
}

// html rewrites an HTML element: as Markdown where that can say the same, as
// its content if it is layout, and else as a bare tag.
func (r *rewriter) html(e element) {
	id := r.attribute(e.tag, "id")
	if e.name == "a" {
		id = cmp.Or(id, r.attribute(e.tag, "name"))
	}
	isHeading := len(e.name) == 2 && e.name[0] == 'h' && isDigit(e.name[1])
	if isHeading && id != "" && e.opensLine && e.paired {
		r.open(e, frame{opener: strings.Repeat("#", int(e.name[1]-'0')) + " ", closer: " {#" + id + "}"})
		return
	}
	if !unseenElements[e.name] {
		r.addID(placedID{name: id, primary: id != "" && r.wrapsHeading()})
	}
	switch href := r.attribute(e.tag, "href"); {
	case unseenElements[e.name]:
		if e.paired {
			r.drop(max(r.in.at, r.find(r.in.at, "</"+e.name+">")))
		}
	case e.name == "pre" && e.paired && e.opensLine && r.preformatted():
	case e.name == "a" && href != "":
		r.link(e, href)
	case e.name == "img":
		r.image(e)
	case e.name == "iframe" || e.name == "video" || e.name == "audio" || e.name == "source":
		if src := r.attribute(e.tag, "src"); src != "" {
			r.addWords("[" + cmp.Or(r.attribute(e.tag, "title", "alt", "aria-label"), "Media") + linkTail(src))
		}
		r.open(e, frame{inline: !e.alone, mutes: e.name == "iframe"})
	case isHeading || e.name == "summary":
		r.span(e, frame{opener: "**", closer: "**", inline: !e.opensLine})
	case spanMarks[e.name] != "":
		r.span(e, frame{opener: spanMarks[e.name], closer: spanMarks[e.name], inline: true})
	case layoutElements[e.name]:
		if !e.opensLine {
			r.separate(spaceGap)
		}
		r.open(e, frame{inline: !e.opensLine})
	case e.name == "abbr" || e.name == "dfn":
		r.explained(e, r.attribute(e.tag, "title"))
	case e.name == "li" && e.paired && r.joined == 0 && !r.inTableRow:
		r.listItem(e)
	case (e.name == "ul" || e.name == "ol") && r.joined == 0 && !r.inTableRow:
		r.open(e, frame{})
	case e.name == "code" && e.paired && r.codeElement():
	case e.name == "br" && e.alone:
		r.endLine()
	case isKept(e.name):
		r.keep(e)
	default:
		r.open(e, frame{inline: true})
	}
}

func (r *rewriter) keep(e element) {
	bare := "<" + e.name
	for _, name := range []string{"colspan", "rowspan"} {
		if value := r.attribute(e.tag, name); value != "" {
			bare += " " + name + `="` + value + `"`
		}
	}
	r.words(bare + ">")
	if e.paired {
		r.open(e, frame{inline: true, after: "</" + e.name + ">", spansBlocks: e.opensLine})
	}
}

func (r *rewriter) listItem(e element) {
	bullet, list := "- ", r.top()
	if list.children++; list.name == "<ol" {
		bullet = strconv.Itoa(list.children) + ". "
	}
	r.separate(lineGap)
	r.openItem(bullet, frame{name: e.kind + e.name, element: true, flat: true})
}

// codeElement turns <code> into a code span, if it holds only text.
func (r *rewriter) codeElement() bool {
	in := r.in
	code, length := enclosed(in.rest(), "", "</code>")
	if length == 0 || strings.ContainsAny(code, "<[{`\\\n") {
		return false
	}
	r.words(CodeSpan(html.UnescapeString(code)))
	in.at += length
	return true
}

// wrapsHeading reports whether the element just opened holds a heading and no more.
func (r *rewriter) wrapsHeading() bool {
	s := r.in.text
	start := skip(s, r.in.at, isSpace)
	return r.in.has(MDX) && strings.Contains(s[r.in.at:start], "\n") && headingLevel(s[start:]) > 0 &&
		strings.HasPrefix(s[skip(s, endOfLine(s, start), isSpace):], "</")
}

// holdsOneLine reports whether an element's content can be joined into one line.
func (r *rewriter) holdsOneLine(e element) bool {
	if !e.paired || e.kind != "<" {
		return false
	}
	end := r.find(r.in.at, "</"+e.name)
	if end < 0 {
		return false
	}
	_, later, _ := strings.Cut(r.in.text[r.in.at:end], "\n")
	for line := range strings.Lines(later) {
		if line = strings.TrimSpace(line); line == "" || fenceMarks(line) != "" || headingLevel(line) > 0 || bulletWidth(line) > 0 {
			return false
		}
	}
	return true
}

// span puts inline marks around an element's content, if they can hold it.
func (r *rewriter) span(e element, f frame) {
	isNested := f.opener == "**" && r.top().opener == f.opener
	if isNested || !r.holdsOneLine(e) {
		f = frame{inline: !e.alone}
	}
	r.open(e, f)
}

// explained puts an explanation after an element's content.
func (r *rewriter) explained(e element, explanation string) {
	f := frame{inline: true}
	if explanation != "" {
		f.after = " (" + explanation + ")"
	}
	r.open(e, f)
}

func (r *rewriter) link(e element, href string) {
	if r.holdsOneLine(e) {
		r.open(e, frame{opener: "[", closer: linkTail(href), inline: true})
		return
	}
	r.addWords("[" + cmp.Or(r.attribute(e.tag, "title", "label", "text"), href) + linkTail(href))
	r.open(e, frame{inline: !e.alone})
}

func (r *rewriter) image(e element) {
	src, alt := r.attribute(e.tag, "src", "img"), r.attribute(e.tag, "alt", "title")
	if a, ok := e.find("src"); ok && a.isScript && src == "" {
		i, _ := r.in.lookup(strings.TrimSuffix(strings.TrimSpace(a.value), ".src"))
		src = i.target
	}
	if src != "" && !strings.HasPrefix(src, "data:") {
		r.addWords("![" + alt + linkTail(src))
	} else if alt != "" {
		r.addWords("(Image: " + alt + ")")
	}
	r.open(e, frame{inline: true})
}

// preformatted turns the content of <pre> into a fence.
func (r *rewriter) preformatted() bool {
	in := r.in
	end := r.find(in.at, "</pre>")
	if end < 0 {
		return false
	}
	code := strings.TrimSuffix(in.text[in.at:end], "</pre>")
	if value, ok := stringLiteral(strings.Trim(strings.TrimSpace(strings.NewReplacer("<code>", "", "</code>", "").Replace(code)), "{}")); ok && in.has(MDX) {
		code = value
	} else {
		code = html.UnescapeString(jsxTag.ReplaceAllString(code, ""))
	}
	r.fenced("", code, r.from)
	in.at = end
	return true
}
