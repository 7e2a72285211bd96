package markdown

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

const (
	maxProblems     = 50
	maxInputNesting = 8
)

// A rewriter turns a dialect into CommonMark in one pass over the lines of a
// page and of what it includes.
type rewriter struct {
	writer
	site       Site
	attributes Delimiters
	meta       FrontMatter
	in         *input
	frames     []frame

	inParagraph  bool
	inTableRow   bool
	inHeading    bool
	groups       int // sets of tabs so far
	adjacentTabs adjacentTabs
	code         []codeLine // the fence being read
	expansion    int        // bytes that includes and variables have added
	budget       int        // as in parseState
}

// An input is text being read: a file, a part of one, or a quote less its marks.
type input struct {
	*scope
	text       string
	at         int
	line       int // the one that holds counted
	counted    int
	floor      int // the frames below this belong to other inputs
	nesting    int
	skipLine   int            // the offset of a line to pass over, if not 0
	inScissors bool           // within a list of files to include
	jumps      []jump         // those still ahead
	closers    map[string]int // where each name is last closed
}

// A jump says that lines of the file are left out before offset.
type jump struct{ offset, lines int }

// A scope is what holds throughout one file.
type scope struct {
	parent  *scope // the file that includes it
	path    string
	part    string // the region or lines taken
	depth   int
	syntax  Syntax
	imports map[string]imported
	values  map[string]string // props and exported constants
	raw     bool              // within {% raw %}
}

func (s *scope) has(syntax Syntax) bool { return s.syntax&syntax != 0 }

func syntaxOf(path string, syntax Syntax) Syntax {
	if strings.HasSuffix(strings.ToLower(path), ".mdx") {
		return syntax | MDX | ColonBlocks
	}
	return syntax
}

func rewrite(f File, dialect Dialect, site Site) rewritten {
	r := &rewriter{site: site, attributes: dialect.Attributes, meta: f.Meta, frames: make([]frame, 1, 8), budget: 16*len(f.body) + 1<<20}
	r.out = make([]byte, 0, len(f.body)+1)
	r.from = place{f.Path, f.bodyLine}
	r.markOrigin()
	r.shownMetadata(dialect.Syntax, f.Reference != "")
	r.read(&input{scope: &scope{path: f.Path, syntax: dialect.Syntax}, text: f.body, line: f.bodyLine}, "")
	r.placeIDs()
	r.source = string(append(r.out, '\n'))
	return r.rewritten
}

// read rewrites an input within the open blocks, with marks before each line.
func (r *rewriter) read(in *input, marks string) {
	outer, top := r.in, r.top()
	r.in = in
	if r.bullets != "" {
		r.bullets += marks
	}
	r.frames = append(r.frames, frame{prefix: top.prefix + marks, flat: in.has(MDX), group: top.group, tab: top.tab, inline: true})
	r.prefix, in.floor, r.inParagraph = r.top().prefix, len(r.frames), false
	for in.at < len(in.text) {
		r.line()
		if in.at = lineEnd(in.text, in.at); in.at < len(in.text) {
			r.separate(lineGap)
		}
	}
	r.popTo(in.floor - 1)
	if r.in = outer; outer != nil {
		r.locate()
	}
}

// locate notes that what is written next comes from the reading position.
func (r *rewriter) locate() {
	in := r.in
	if in.at > in.counted {
		in.line += strings.Count(in.text[in.counted:in.at], "\n")
		in.counted = in.at
	}
	for ; len(in.jumps) > 0 && in.jumps[0].offset <= in.at; in.jumps = in.jumps[1:] {
		in.line += in.jumps[0].lines
	}
	r.from = place{in.path, in.line}
}

// label rewrites a line that a block's opener gave, as words that the site's parser never sees.
func (r *rewriter) label(line string) {
	outer, start, added := r.in, len(r.out), len(r.added)
	r.in = &input{scope: outer.scope, text: line, line: r.from.line, floor: len(r.frames), nesting: maxInputNesting}
	r.inline(len(line))
	r.popTo(r.in.floor)
	r.in, r.added = outer, append(r.added[:added], text.NewSpan(start, len(r.out)))
}

// syntaxProblem reports markup that does not parse. Only MDX makes that fatal to a site's build.
func (r *rewriter) syntaxProblem(message string) {
	r.problem(text.Problem{Kind: text.KindSyntax, Message: message, Minor: !r.in.has(MDX)})
}

// problem reports a fault at the reading position.
func (r *rewriter) problem(p text.Problem) {
	p.Path, p.Line = r.from.path, r.from.line
	if r.muted == 0 && len(r.problems) < maxProblems && !slices.Contains(r.problems, p) {
		r.problems = append(r.problems, p)
	}
}

func (in *input) rest() string { return in.text[in.at:] }

// line rewrites what starts on the next line, and stops on its last line.
func (r *rewriter) line() {
	in := r.in
	r.locate()
	end := endOfLine(in.text, in.at)
	line := in.text[in.at:end]
	indent, rest := indentation(line)
	if rest == "" || in.at == in.skipLine && in.at > 0 {
		r.endParagraph()
		return
	}
	if !r.inParagraph || bulletWidth(rest) > 0 || strings.IndexByte("#>`~<:!?=/{", rest[0]) >= 0 && !opensAttributeList(rest) {
		r.closeIndented(indent)
	}
	top := r.top()
	extra := max(0, indent-top.indent)
	if extra >= 4 && !top.flat && !r.inParagraph && (!in.has(IndentedBlocks) || fenceMarks(rest) == "") {
		r.code = r.code[:0]
		r.addCode(dedent(line, top.indent))
		r.writeCode()
		return
	}
	for width := bulletWidth(rest); width > 0 && len(r.frames) < maxNesting; width = bulletWidth(rest) {
		if top.flat {
			extra = 0
		}
		r.openItem(strings.Repeat(" ", min(extra, 3))+strings.TrimRight(rest[:width], " \t")+" ", frame{indent: indent + width})
		indent, rest, extra, r.inParagraph = indent+width, rest[width:], 0, false
	}
	in.at = end - len(rest)
	r.block(indent, rest)
}

// opensAttributeList recognises "{#id}" and "{: .class}", which belong to the
// paragraph above whatever their indent.
func opensAttributeList(line string) bool {
	inner, ok := strings.CutPrefix(line, "{")
	inner = strings.TrimLeft(inner, " ")
	return ok && inner != "" && strings.IndexByte("#:.", inner[0]) >= 0
}

// block rewrites the block that starts with the rest of a line.
func (r *rewriter) block(indent int, rest string) {
	switch {
	case r.fence(indent, rest), r.quote(indent, rest), r.admonition(indent, rest), r.includeLine(rest), indent == 0 && r.esm():
		r.inParagraph = false
	case headingLevel(rest) > 0:
		r.heading(rest)
	default:
		r.inParagraph, r.inTableRow = true, rest[0] == '|'
		r.inline(r.in.at + len(rest))
	}
}

func (r *rewriter) endParagraph() {
	for top := r.top(); len(r.frames) > r.in.floor && top.inline && !top.mutes && !top.spansBlocks; top = r.top() {
		r.popTo(len(r.frames) - 1)
	}
	r.separate(blockGap)
	r.inParagraph = false
}

// quote reads a run of quoted lines as an input of its own.
func (r *rewriter) quote(indent int, rest string) bool {
	in := r.in
	if rest[0] != '>' || in.nesting == maxInputNesting || r.joined > 0 {
		return false
	}
	var inner strings.Builder
	for {
		inner.WriteString(strings.TrimPrefix(rest[1:], " "))
		inner.WriteByte('\n')
		next := lineEnd(in.text, in.at)
		width, line := indentation(in.text[next:endOfLine(in.text, next)])
		if !strings.HasPrefix(line, ">") || width < min(indent, r.top().indent) {
			break
		}
		in.at, rest = next, line
	}
	r.read(&input{scope: in.scope, text: inner.String(), line: r.from.line, nesting: in.nesting + 1}, "> ")
	return true
}
