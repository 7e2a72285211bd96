package shell

import (
	"fmt"
	"strings"
)

func cat(p *process) (status int) {
	o := p.parse("n|number b|number-nonblank s|squeeze-blank E|show-ends T|show-tabs v|show-nonprinting A|show-all u")
	numberAll, numberText, squeeze := o.has("n") && !o.has("b"), o.has("n", "b"), o.has("s")
	ends, shown := o.has("E", "A"), visibleBytes(o.has("T", "A"), o.has("v", "A"))
	number, blanks, atStart := 0, 0, true
	for in := range p.inputs(o.operands, &status) {
		for piece := range p.pieces(in) {
			if len(o.given) == 0 {
				p.print(piece)
				continue
			}
			for line := range strings.Lines(piece) {
				blank := atStart && line == "\n"
				if blanks++; !blank {
					blanks = 0
				}
				if squeeze && blanks > 1 {
					continue
				}
				if atStart && (numberAll || numberText && !blank) {
					number++
					p.printf("%6d\t", number)
				}
				p.printMapped(chomp(line), shown)
				if atStart = strings.HasSuffix(line, "\n"); atStart && ends {
					p.print("$\n")
				} else if atStart {
					p.print("\n")
				}
			}
		}
	}
	return status
}

// visibleBytes gives ^X or M-X for each byte that is to be shown so, or is nil for none.
func visibleBytes(tabs, others bool) []string {
	if !tabs && !others {
		return nil
	}
	shown := make([]string, 256)
	for b := range shown {
		if b == '\t' && !tabs || b != '\t' && !others {
			shown[b] = string([]byte{byte(b)})
			continue
		}
		if b >= 128 {
			shown[b] = "M-"
		}
		if low := b & 127; low < ' ' || low == 127 {
			shown[b] += "^" + string(rune(low^64))
		} else {
			shown[b] += string(rune(low))
		}
	}
	return shown
}

func (p *process) printMapped(text string, shown []string) {
	if shown == nil {
		p.print(text)
		return
	}
	for i := range len(text) {
		p.print(shown[text[i]])
	}
}

func nl(p *process) (status int) {
	o := p.parse("b|body-numbering= w|number-width= s|number-separator= v|starting-line-number=")
	style, styled := o.value("b")
	if styled && style != "a" && style != "t" {
		p.refuse("-b takes a or t")
	}
	separator, given := o.value("s")
	if !given {
		separator = "\t"
	}
	width, number := p.number(o, "w", 6), p.number(o, "v", 1)
	if width < 1 || width > 100 {
		p.refuse("-w takes a width from 1 to 100")
	}
	for in := range p.inputs(o.operands, &status) {
		for line := range p.lines(in) {
			switch line = chomp(line); {
			case line == `\:` || line == `\:\:` || line == `\:\:\:`:
				p.refuse("section delimiters are not supported. Use cat -n.")
			case line == "" && style != "a":
				p.print(strings.Repeat(" ", width+len(separator)), "\n")
			default:
				p.print(fmt.Sprintf("%*d", width, number), separator, line, "\n")
				number++
			}
		}
	}
	return status
}
