package shell

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/pattern"
)

// An editor runs a script of sed's.
type editor struct {
	*process
	script  []sedCommand
	quiet   bool
	in      *input
	waiting []string // the files after in
	status  int

	line        string // the pattern space
	lineBytes   int    // held for it
	lineNumber  int
	unended     bool // the line that was read had no newline
	owesNewline bool // nor had the last that was printed
}

func sed(p *process) int {
	o := p.parse("n|quiet|silent E|r|regexp-extended e|expression=")
	scripts := o.values("e")
	if scripts == nil {
		if len(o.operands) == 0 {
			p.fail(1, "no script: sed [-nE] SCRIPT [FILE]...")
		}
		scripts, o.operands = o.operands[:1], o.operands[1:]
	}
	parser := sedParser{process: p, rest: strings.Join(scripts, "\n"), syntax: pattern.Basic}
	if o.has("E") {
		parser.syntax = pattern.Extended
	}
	e := editor{process: p, script: parser.script(), quiet: o.has("n"), in: &input{}, waiting: orStdin(o.operands)}
	for !e.atLastLine() {
		for line := range p.lines(e.in) {
			e.line, e.unended = chomp(line), !strings.HasSuffix(line, "\n")
			e.lineNumber++
			if quit := e.cycle(); quit != nil {
				return cmp.Or(e.status, quit.number%256)
			}
		}
	}
	return e.status
}

// atLastLine opens files until one has a line.
func (e *editor) atLastLine() bool {
	for ; e.in.atEnd() && len(e.waiting) > 0; e.waiting = e.waiting[1:] {
		switch in, err := e.open(e.waiting[0]); {
		case errors.Is(err, errIsDir):
			e.fail(4, "read error on %s: %v", e.waiting[0], err)
		case err != nil:
			e.warn("can't read %s: %v", e.waiting[0], err)
			e.status = statusTrouble
		default:
			e.in = in
		}
	}
	return e.in.atEnd()
}

// cycle runs the script on one line, and returns the command that quit, if any.
func (e *editor) cycle() (quit *sedCommand) {
	defer e.holdLine(0)
	for i := 0; i < len(e.script) && quit == nil; i++ {
		c := &e.script[i]
		e.spend(stepCost)
		if e.selects(c) == c.negated {
			if c.name == '{' {
				i = c.number
			}
			continue
		}
		switch c.name {
		case 'p':
			e.emit(e.line, e.unended)
		case '=':
			e.emit(strconv.Itoa(e.lineNumber), false)
		case 's':
			if e.substitute(c) && c.print {
				e.emit(e.line, e.unended)
			}
		case 'd':
			return nil
		case 'Q':
			return c
		case 'q':
			quit = c
		}
	}
	if !e.quiet {
		e.emit(e.line, e.unended)
	}
	if quit != nil && e.owesNewline {
		e.print("\n")
	}
	return quit
}

func (e *editor) emit(text string, unended bool) {
	if e.owesNewline {
		e.print("\n")
	}
	e.print(text)
	if e.owesNewline = unended; !unended {
		e.print("\n")
	}
}

func (e *editor) selects(c *sedCommand) bool {
	switch {
	case c.from == nil:
		return true
	case c.to == nil:
		return e.at(c.from)
	}
	opening := !c.inRange
	if opening {
		// A range from a line number opens late if its command was passed over on that line.
		if c.from.isLine() && (c.closed || e.lineNumber < c.from.line) || !c.from.isLine() && !e.at(c.from) {
			return false
		}
		if c.end = c.to.line; c.to.relative {
			c.end += e.lineNumber
		}
	}
	if c.to.isLine() {
		c.closed = e.lineNumber >= c.end
	} else {
		c.closed = (!opening || c.to.matcher == nil) && e.at(c.to)
	}
	c.inRange = !c.closed
	return !c.to.isLine() || c.to.relative || e.lineNumber <= c.end || opening && e.at(c.from)
}

func (e *editor) at(a *sedAddress) bool {
	switch {
	case a.matcher != nil:
		defer e.checkTime()
		return a.matcher.Match(e.line)
	case a.last:
		return e.atLastLine()
	case a.step > 0:
		return e.lineNumber >= a.line && (e.lineNumber-a.line)%a.step == 0
	}
	return e.lineNumber == a.line
}

func (e *editor) holdLine(bytes int) {
	e.release(e.lineBytes)
	e.lineBytes = bytes
	e.hold(bytes)
}

func (e *editor) substitute(c *sedCommand) (replaced bool) {
	defer e.checkTime()
	if !c.matcher.Match(e.line) {
		return false
	}
	var out strings.Builder
	write := func(text string) {
		e.spend(len(text))
		e.holdLine(len(e.line) + 2*(out.Len()+len(text))) // a builder doubles
		out.WriteString(text)
	}
	from, count := 0, 0
	for match := range c.matcher.All(e.line, c.groups) {
		if count++; count < c.number {
			continue
		}
		write(e.line[from:match[0]])
		for _, part := range c.replacement {
			if write(part.text); part.group >= 0 && match[2*part.group] >= 0 {
				write(e.line[match[2*part.group]:match[2*part.group+1]])
			}
		}
		if from, replaced = match[1], true; !c.global {
			break
		}
	}
	if replaced {
		write(e.line[from:])
		e.line = out.String()
	}
	return replaced
}
