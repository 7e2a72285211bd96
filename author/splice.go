package author

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

const byteOrderMark = "\uFEFF"

// plainText is text as edits are matched and made: with "\n" line ends and no byte order mark.
func plainText(s string) string { return text.Decode([]byte(s)) }

// A sourceText is a UTF-8 file's plain text, with what it takes to store it as it was.
type sourceText struct {
	text string
	mark string   // the byte order mark, if it has one
	ends []string // of each line
}

// A splice replaces a range of the plain text.
type splice struct {
	start, end int
	text       string
}

func newSourceText(data []byte) sourceText {
	stored, marked := strings.CutPrefix(string(data), byteOrderMark)
	s := sourceText{text: text.Decode(data)}
	if marked {
		s.mark = byteOrderMark
	}
	for at := strings.IndexAny(stored, "\r\n"); at >= 0; at = strings.IndexAny(stored, "\r\n") {
		end := stored[at : at+1]
		if strings.HasPrefix(stored[at:], "\r\n") {
			end = "\r\n"
		}
		s.ends, stored = append(s.ends, end), stored[at+len(end):]
	}
	return s
}

// with returns the file's bytes after splices that are in order and do not
// overlap. A line that stays keeps its end, and a new one gets the usual one.
func (s sourceText) with(splices []splice) []byte {
	out, ends, usual, at := []byte(s.mark), s.ends, s.usualEnd(), 0
	keep := func(part string) {
		for line, ended := range linesOf(part) {
			if out = append(out, line...); ended {
				out, ends = append(out, ends[0]...), ends[1:]
			}
		}
	}
	for _, sp := range splices {
		sp = sp.narrowed(s.text)
		keep(s.text[at:sp.start])
		endsByLine := map[string][]string{}
		for line, ended := range linesOf(s.text[sp.start:sp.end]) {
			if ended {
				endsByLine[line], ends = append(endsByLine[line], ends[0]), ends[1:]
			}
		}
		for line, ended := range linesOf(sp.text) {
			if out = append(out, line...); ended && len(endsByLine[line]) > 0 {
				out, endsByLine[line] = append(out, endsByLine[line][0]...), endsByLine[line][1:]
			} else if ended {
				out = append(out, usual...)
			}
		}
		at = sp.end
	}
	keep(s.text[at:])
	return out
}

// linesOf yields each line without its end, and whether it has one.
func linesOf(s string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for line := range strings.Lines(s) {
			if !yield(strings.CutSuffix(line, "\n")) {
				return
			}
		}
	}
}

// narrowed leaves out what a splice would put back as it is.
func (sp splice) narrowed(whole string) splice {
	for sp.start < sp.end && sp.text != "" && whole[sp.start] == sp.text[0] {
		sp.start, sp.text = sp.start+1, sp.text[1:]
	}
	for sp.start < sp.end && sp.text != "" && whole[sp.end-1] == sp.text[len(sp.text)-1] {
		sp.end, sp.text = sp.end-1, sp.text[:len(sp.text)-1]
	}
	return sp
}

func (s sourceText) usualEnd() string {
	counts := map[string]int{}
	for _, end := range s.ends {
		counts[end]++
	}
	return slices.MaxFunc([]string{"\n", "\r\n", "\r"}, func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
}

// stored returns a range of the plain text, of whole lines, with its own line ends.
func (s sourceText) stored(start, end int) string {
	return string(sourceText{text: s.text[start:end], ends: s.ends[strings.Count(s.text[:start], "\n"):]}.with(nil))
}
