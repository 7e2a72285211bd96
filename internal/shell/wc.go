package shell

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// counts are of lines, words, characters and bytes, in the order in which wc prints them.
type counts [4]int

func wc(p *process) (status int) {
	o := p.parse("l|lines w|words m|chars c|bytes")
	var columns []int
	for i, name := range []string{"l", "w", "m", "c"} {
		if o.has(name) || len(o.given) == 0 && name != "m" {
			columns = append(columns, i)
		}
	}
	names, width := orStdin(o.operands), 1
	if len(columns) > 1 || len(names) > 1 {
		width = p.countWidth(names)
	}
	row := func(c counts, name string) {
		gap := ""
		for _, column := range columns {
			p.printf("%s%*d", gap, width, c[column])
			gap = " "
		}
		if len(o.operands) > 0 {
			p.print(" ", name)
		}
		p.print("\n")
	}
	var total counts
	for _, name := range names {
		in, err := p.open(name)
		if err != nil {
			p.warn("%s: %v", name, err)
			if status, in = 1, (&input{}); !errors.Is(err, errIsDir) {
				continue
			}
		}
		c := p.count(in, len(o.given) == 0 || o.has("w", "m"))
		for i := range total {
			total[i] += c[i]
		}
		row(c, name)
	}
	if len(names) > 1 {
		row(total, "total")
	}
	return status
}

// countWidth is enough for the sum of the files' sizes, and at least 7 if a size is not known.
func (p *process) countWidth(names []string) int {
	least, size := 1, 0
	for _, name := range names {
		if in, err := p.open(name); err == nil && in.regular {
			size += len(in.pending)
		} else if err == nil || errors.Is(err, errIsDir) {
			least = 7
		}
	}
	return max(least, len(strconv.Itoa(size)))
}

func (p *process) count(in *input, decode bool) (c counts) {
	inWord, partial := false, ""
	for piece := range p.pieces(in) {
		c[0], c[3] = c[0]+strings.Count(piece, "\n"), c[3]+len(piece)
		if !decode {
			continue
		}
		for partial += piece; partial != "" && (partial[0] < utf8.RuneSelf || utf8.FullRuneInString(partial)); {
			r, size := utf8.DecodeRuneInString(partial)
			if partial = partial[size:]; r == utf8.RuneError && size == 1 {
				continue
			}
			if c[2]++; r > ' ' && r < 127 || !unicode.IsControl(r) && !unicode.IsSpace(r) && r != '\u2060' {
				if !inWord {
					c[1]++
				}
				inWord = true
			} else if unicode.IsSpace(r) || r == '\u2060' {
				inWord = false
			}
		}
	}
	return c
}
