package markdown

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

var (
	scissors       = regexp.MustCompile(`^-+8<-+(?:\s+["'](.+)["'])?\s*$`)
	scissorsTarget = regexp.MustCompile(`^(.*?)(?::([\d:,]*)|:([A-Za-z][\w-]*))?$`)
	starInclude    = regexp.MustCompile(`^\{\*\s*(\S+)(.*)\*\}\s*$`)
	starOption     = regexp.MustCompile(`\b(ln|title)\[([^\]]*)\]`)
	bangInclude    = regexp.MustCompile(`^\{!>?\s*([^!]+?)\s*!(?:lines=([\d ,-]+))?\}`)
	arrowSnippet   = regexp.MustCompile(`^<<<\s*([^#{\[]+?)(?:#([\w.-]+))?\s*(?:\{([\d,-]*)\s*([^}]*)\})?\s*(\[.*\])?\s*$`)
	arrowInclude   = regexp.MustCompile(`^<!--\s*@include:\s*([^#{>]+?)(?:#([^\s{>]+?))?(?:\{(\d*,\d*)\})?\s*-->`)
	hashInclude    = regexp.MustCompile(`^\{\{\s*#(include|rustdoc_include|playground|title)\s+([^\s:{}]+)(?::([^\s{}]*))?[^{}]*\}\}`)
)

func extensionOf(target string) string {
	return cmp.Or(strings.TrimPrefix(path.Ext(target), "."), "text")
}

// scissorsRequest reads "file", "file:1:3,7:9" or "file:region".
func scissorsRequest(written string) request {
	match := scissorsTarget.FindStringSubmatch(written)
	q := request{syntax: ScissorIncludes, target: match[1], part: match[2] + match[3], region: match[3]}
	if match[2] != "" {
		list := match[2]
		if !strings.ContainsAny(list, ":,") {
			list += ":" // one number is where to start
		}
		q.lines = readRanges(list, ":")
	}
	return q
}

// lineRequest reads an include that takes a whole line. Between two lines of
// bare scissors each line names a file; those two ask for nothing.
func (r *rewriter) lineRequest(line string) (q request, ok bool) {
	in := r.in
	if in.has(ScissorIncludes) && strings.Contains(line, "8<") {
		if match := scissors.FindStringSubmatch(line); match != nil && match[1] != "" {
			return scissorsRequest(match[1]), true
		} else if _, _, isMark := readRegionMark(line); match != nil || isMark && !strings.Contains(line, "`") {
			in.inScissors = in.inScissors != (match != nil)
			return q, true
		}
	}
	if line = strings.TrimSpace(line); in.inScissors && line != "" && line[0] != ';' {
		return scissorsRequest(line), true
	}
	return q, in.inScissors
}

// snippetRequest reads a line that stands for a whole block of code.
func (r *rewriter) snippetRequest(line string) (q request, ok bool) {
	switch {
	case r.in.has(ScissorIncludes) && strings.HasPrefix(line, "{*"):
		match := starInclude.FindStringSubmatch(line)
		if match == nil {
			return q, false
		}
		q = request{syntax: ScissorIncludes, target: match[1], part: match[2], isCode: true, info: extensionOf(match[1])}
		for _, option := range starOption.FindAllStringSubmatch(match[2], 2) {
			if option[1] == "ln" {
				q.lines = readRanges(option[2], ":")
			} else {
				q.info += ` title="` + strings.Trim(option[2], `"`) + `"`
			}
		}
		return q, true
	case r.in.has(ArrowIncludes) && strings.HasPrefix(line, "<<<"):
		if match := arrowSnippet.FindStringSubmatch(line); match != nil {
			info := joinWords(" ", cmp.Or(match[4], extensionOf(match[1])), cmp.Or(match[5], "["+path.Base(match[1])+"]"))
			return request{syntax: ArrowIncludes, target: match[1], part: "code" + match[2], region: match[2], isCode: true, info: info}, true
		}
	}
	return q, false
}

// maxDirective is the length of the longest include that is looked for within a line.
const maxDirective = 500

// inlineRequest reads the include that starts s, and returns its length or 0.
func (r *rewriter) inlineRequest(s string) (q request, length int) {
	in := r.in
	s = s[:min(len(s), maxDirective)]
	var match []string
	switch {
	case in.has(ScissorIncludes) && strings.HasPrefix(s, "{!") && strings.Contains(s, "}"):
		if match = bangInclude.FindStringSubmatch(s); match == nil {
			return q, 0
		}
		if q = (request{syntax: ScissorIncludes, target: match[1], part: match[2]}); q.part != "" {
			q.lines = readRanges(strings.ReplaceAll(q.part, " ", ","), "-")
		}
	case in.has(ArrowIncludes) && strings.HasPrefix(s, "<!--") && strings.Contains(s, "@include:"):
		if match = arrowInclude.FindStringSubmatch(s); match == nil {
			return q, 0
		}
		if q = (request{syntax: ArrowIncludes, target: match[1], part: match[2] + match[3], region: match[2]}); match[3] != "" {
			q.lines = readRanges(strings.Replace(match[3], ",", ":", 1), ":")
		}
	case in.has(HashIncludes) && strings.HasPrefix(s, "{{") && strings.Contains(s, "}}"):
		if match = hashInclude.FindStringSubmatch(s); match == nil {
			return q, 0
		}
		q = request{syntax: HashIncludes, target: match[2], part: match[3], region: match[3]}
		if q.part != "" && strings.Trim(q.part, "0123456789:") == "" {
			q.region, q.lines = "", readRanges(q.part, ":")
		}
		switch match[1] {
		case "playground":
			q.isCode, q.info = true, "rust"
		case "title":
			q.target = ""
		}
	default:
		return q, 0
	}
	return q, len(match[0])
}

func (r *rewriter) includeLine(line string) bool {
	q, ok := r.lineRequest(line)
	if !ok {
		q, ok = r.snippetRequest(line)
	}
	if q.target != "" {
		r.include(q)
	}
	return ok
}

func (r *rewriter) includeInline(rest string) bool {
	q, length := r.inlineRequest(rest)
	if r.in.at += length; q.target != "" {
		r.include(q)
	}
	return length > 0
}

// includeElement expands Fumadocs' <include>path</include> and Mintlify's <Snippet file="path"/>.
func (r *rewriter) includeElement(e element) {
	in := r.in
	q := request{syntax: MDX, target: r.attribute(e.tag, "file", "")}
	switch end := in.at + strings.IndexByte(in.rest()[:min(len(in.rest()), maxDirective)], '<'); {
	case e.kind == "{":
		q.syntax = Shortcodes
	case q.target != "":
		q.target = "/snippets/" + q.target
	case e.name == "include" && e.paired && end > in.at:
		q.target, q.region, _ = strings.Cut(strings.TrimSpace(in.text[in.at:end]), "#")
		q.part, in.at = q.region, end
		if language := r.attribute(e.tag, "lang"); language != "" || !IsFileName(q.target) {
			q.isCode, q.info = true, joinWords(" ", cmp.Or(language, extensionOf(q.target)), r.attribute(e.tag, "meta"))
		}
	}
	if q.target == "" {
		r.unknown(e)
		return
	}
	if e.alone {
		r.endLine()
	}
	r.include(q)
	r.open(e, frame{inline: !e.alone})
}

// addCode adds a line to the gathered code, with the includes that expand even there.
func (r *rewriter) addCode(line string) {
	in := r.in
	if !in.has(ScissorIncludes | ArrowIncludes | HashIncludes) {
		r.code = append(r.code, codeLine{r.fill(line), r.from})
		return
	}
	_, rest := indentation(line)
	indent := line[:len(line)-len(rest)]
	if q, ok := r.lineRequest(rest); ok {
		if q.target != "" {
			r.includeCode(q, indent)
		}
		return
	}
	if in.has(ScissorIncludes) && strings.HasPrefix(rest, ";--8<--") {
		line = indent + rest[1:]
	}
	// What surrounds an include joins its first and last lines.
	first, done := len(r.code), 0
	add := func(s string) {
		if len(r.code) == first {
			r.code = append(r.code, codeLine{s, r.from})
		} else if last := &r.code[len(r.code)-1]; s != "" && r.spend(len(last.text)) {
			last.text += s
		}
	}
	for at := 0; at < len(line); at++ {
		if line[at] != '{' && line[at] != '<' || at > 0 && line[at-1] == '\\' {
			continue
		}
		if q, length := r.inlineRequest(line[at:]); q.target != "" {
			add(r.fill(line[done:at]))
			n := len(r.code)
			if r.includeCode(q, ""); len(r.code) > n && r.spend(len(r.code[n-1].text)) {
				r.code[n].text = r.code[n-1].text + r.code[n].text
				r.code = append(r.code[:n-1], r.code[n:]...)
			}
			done = at + length
			at = done - 1
		}
	}
	add(r.fill(line[done:]))
}
