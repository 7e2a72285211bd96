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

// problem says, without a place, whether the author meant the block to end earlier.
func (b fenceBody) problem() (text.Problem, bool) {
	language, _, _ := readFenceInfo(b.info)
	showsMarkdown := isMarkdownFile("." + language)
	hidesHeading, afterBlank := false, false
	for line := range b.lines {
		width, rest := indentation(strings.TrimRight(line, " \t\n"))
		if marks := fenceMarks(rest); width < 4 && strings.HasPrefix(marks, b.marks) && opensCode(rest[len(marks):]) && !showsMarkdown {
			return text.Problem{Minor: !hidesHeading, Message: "the code fence is not closed before the next one opens; end it with " +
				b.marks + ", or make it longer than those that it shows"}, true
		}
		// A single # is a comment in too many languages.
		hidesHeading = hidesHeading || afterBlank && headingLevel(rest) > 1 && !showsMarkdown
		afterBlank = rest == ""
	}
	return text.Problem{Minor: !hidesHeading, Message: "the code fence is never closed, so the rest of the file is code; end it with " +
		b.marks + ", or mend an earlier fence that lacks its start or its end"}, b.endless
}

// opensCode reports whether what follows a fence's marks names a language.
func opensCode(info string) bool {
	language, _, _ := readFenceInfo(strings.TrimSpace(info))
	return language != ""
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
	if p, ok := (fenceBody{marks, info, lines, endless}).problem(); ok {
		p.Path, p.Line = r.from.path, r.from.line
		r.openFences = append(r.openFences, p)
	}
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
	if p, ok := (fenceBody{marks, strings.TrimSpace(opener[len(marks):]), lines, endless}).problem(); ok {
		p.Path, p.Line = position(c.notes.origins, c.source, int32(node.Pos()))
		c.doc.OpenFences = append(c.doc.OpenFences, p)
	}
}
