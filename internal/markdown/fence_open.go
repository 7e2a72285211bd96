package markdown

import (
	"iter"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docent-mcp/docent/internal/text"
)

// A fenceBody is a fenced block as the parser ends it.
type fenceBody struct {
	marks, info string
	lines       iter.Seq[string] // less the fence's indent
	// endless is set if neither marks nor a list item or quote end it.
	endless bool
}

// problem says whether the author meant the block to end earlier.
func (b fenceBody) problem() (text.Problem, bool) {
	language, _, _ := readFenceInfo(b.info)
	showsMarkdown := IsFileName("." + language)
	hidesHeading, afterBlank := false, false
	for line := range b.lines {
		width, rest := indentation(strings.TrimRight(line, " \t\n"))
		after := strings.TrimLeft(rest, b.marks[:1])
		if width < 4 && strings.HasPrefix(rest, b.marks) && after != "" && !strings.Contains(after, b.marks) && !showsMarkdown {
			return text.Problem{Minor: !hidesHeading, Message: "the code fence runs on past the next one, which has text after it; end it with " +
				b.marks + " alone on a line, or make it longer than the fences that it shows"}, true
		}
		// A single # is a comment in too many languages.
		hidesHeading = hidesHeading || afterBlank && headingLevel(rest) > 1 && !showsMarkdown
		afterBlank = rest == ""
	}
	return text.Problem{Minor: !hidesHeading, Message: "the code fence is never closed, so the rest of the file is code; end it with " +
		b.marks + ", or mend an earlier fence that lacks its start or its end"}, b.endless
}

// addProblem notes a block's problem, if it has one. After a fault, marks that
// were meant to close a block open one, so what they do counts against that fault.
func (b fenceBody) addProblem(problems []text.Problem, at place) []text.Problem {
	p, ok := b.problem()
	if !ok {
		return problems
	}
	p.Path, p.Line = at.path, at.line
	if last := len(problems) - 1; last >= 0 && problems[last].Path == p.Path && (b.info == "" || b.endless) {
		problems[last].Minor = problems[last].Minor && p.Minor
		return problems
	}
	return append(problems, p)
}

// checkFence looks at a fence of a dialect, which the rewriter always closes.
func (r *rewriter) checkFence(marks, info string, indent int, body text.Span) {
	in, code := r.in, body.In(r.in.text)
	// A part of a file may end anywhere.
	endless := int(body.End) == len(in.text) && in.nesting == 0 && in.part == ""
	if !endless && !strings.Contains(code, marks) || r.muted > 0 || len(r.openFences) == maxProblems {
		return
	}
	if within := r.top().indent; endless && within > 0 {
		endless = false
		for line := range strings.Lines(code) {
			width, rest := indentation(line)
			endless = endless || width < within && !isBlank(rest)
		}
	}
	lines := func(yield func(string) bool) {
		for line := range strings.Lines(code) {
			if !yield(dedent(line, indent)) {
				return
			}
		}
	}
	r.openFences = fenceBody{marks, info, lines, endless}.addProblem(r.openFences, r.from)
}

// checkFence looks at a fence of plain Markdown.
func (c *collector) checkFence(node ast.Node) {
	_, opener := indentation(c.source[node.Pos():endOfLine(c.source, node.Pos())])
	marks, start, segments := fenceMarks(opener), lineEnd(c.source, node.Pos()), node.Lines()
	end := start
	if segments.Len() > 0 {
		end = blockEnd(node)
	}
	endless := end == len(c.source) && node.Parent().Kind() == ast.KindDocument
	if marks == "" || !endless && !strings.Contains(c.source[start:end], marks) || len(c.doc.OpenFences) == maxProblems {
		return
	}
	lines := func(yield func(string) bool) {
		for i := range segments.Len() {
			if line := segments.At(i); !yield(c.source[line.Start:line.Stop]) {
				return
			}
		}
	}
	at := place{path: c.notes.origins[0].path}
	known := len(c.doc.OpenFences)
	c.doc.OpenFences = fenceBody{marks, strings.TrimSpace(opener[len(marks):]), lines, endless}.addProblem(c.doc.OpenFences, at)
	if len(c.doc.OpenFences) > known { // counting lines costs a pass over the page
		_, c.doc.OpenFences[known].Line = position(c.notes.origins, c.source, int32(node.Pos()))
	}
}
