package shell

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

const (
	// maxArgument is also Linux's limit.
	maxArgument = 128 << 10
	maxNesting  = 8
	// maxBatch is the memory for one command's arguments. It is far more than
	// GNU's 128 KiB, so that wc has one total for all the pages of a large site.
	maxBatch = 8 << 20
)

func xargs(p *process) (status int) {
	o := p.parse("+0|null d|delimiter= n|max-args= L|max-lines= I= i|replace=? r|no-run-if-empty P|max-procs=")
	argv := o.operands
	if len(argv) == 0 {
		argv = []string{"echo"}
	}
	commandNamed(argv[0])
	mode := o.last("n", "L", "I", "i")
	if o.has("I", "i") && o.has("n", "L") {
		p.refuse("-I does not go with -n or -L: it runs the command once for each line")
	}
	marker, most := "", 0
	switch value, _ := o.value(mode); mode {
	case "I", "i":
		marker = cmp.Or(value, "{}")
	case "n", "L":
		if most = p.number(o, mode, 0); most == 0 {
			p.fail(1, "-%s must be at least 1", mode)
		}
	}
	ran := false
	b := batch{process: p, argv: argv, ended: func(ended int) {
		if ran = true; ended != 0 {
			status = 123
		}
	}}
	taken := 0
	for item, endsLine := range p.items(o, marker != "") {
		if marker != "" {
			b.ended(p.spawnWith(argv, marker, item))
			continue
		}
		if b.add(item); endsLine || mode != "L" {
			taken++
		}
		if most > 0 && taken == most {
			b.flush()
			taken = 0
		}
	}
	if b.flush(); !ran && marker == "" && !o.has("r") {
		b.ended(p.spawnNested(argv))
	}
	return status
}

// items yields xargs's input, and whether each is the last of its line.
func (p *process) items(o options, wholeLines bool) iter.Seq2[string, bool] {
	delimiter, _ := o.value("d")
	if delimiter = p.decodeEscapes(delimiter, dollarEscapes); o.last("0", "d") == "0" {
		delimiter = "\x00"
	}
	if o.has("d") && len(delimiter) != 1 {
		p.fail(1, "the delimiter must be one byte")
	}
	return func(yield func(string, bool) bool) {
		for record := range p.records(p.stdin, cmp.Or(delimiter, "\n")[0]) {
			if delimiter != "" {
				if !yield(strings.TrimSuffix(record, delimiter), true) {
					return
				}
				continue
			}
			for rest := strings.TrimLeft(chomp(record), blanks); rest != ""; {
				var item string
				item, rest = p.nextItem(rest, wholeLines)
				endsLine := rest == ""
				if rest = strings.TrimLeft(rest, blanks); !yield(item, endsLine) {
					return
				}
			}
		}
	}
}

func (p *process) nextItem(line string, whole bool) (item, rest string) {
	var out strings.Builder
	for line != "" && (whole || line[0] != ' ' && line[0] != '\t') {
		part, rest := line[:1], line[1:]
		switch part {
		case `\`:
			if rest == "" {
				p.refuse(`a line ends with a backslash. Use -d '\n' or -0.`)
			}
			part, rest = rest[:1], rest[1:]
		case `"`, `'`:
			var closed bool
			if part, rest, closed = strings.Cut(rest, part); !closed {
				p.refuse(`unmatched quote in the input. Use -d '\n' or -0.`)
			}
		}
		p.boundArgument(out.Len() + len(part))
		out.WriteString(part)
		line = rest
	}
	return out.String(), line
}

func (p *process) boundArgument(size int) {
	if size > maxArgument {
		p.exceed("%s makes an argument of more than %d KB", p.name, maxArgument>>10)
	}
}

// A batch gathers arguments for a command, as xargs and find -exec + do.
type batch struct {
	*process
	argv, items []string
	size        int
	ended       func(status int)
}

func (b *batch) add(item string) {
	b.boundArgument(len(item))
	if b.size+len(item) > maxBatch {
		b.flush()
	}
	b.hold(stringCost + len(item))
	b.items, b.size = append(b.items, strings.Clone(item)), b.size+stringCost+len(item)
}

func (b *batch) flush() {
	if len(b.items) > 0 {
		b.ended(b.spawnNested(slices.Concat(b.argv, b.items)))
		b.release(b.size)
		b.items, b.size = nil, 0
	}
}

// spawnWith runs a command with a value in place of each marker in its arguments.
func (p *process) spawnWith(argv []string, marker, value string) int {
	argv, held := slices.Clone(argv), 0
	for i, arg := range argv[1:] {
		size := len(arg) + strings.Count(arg, marker)*(len(value)-len(marker))
		p.boundArgument(size)
		p.spend(size)
		p.hold(stringCost + size)
		argv[i+1], held = strings.ReplaceAll(arg, marker, value), held+stringCost+size
	}
	defer p.release(held)
	return p.spawnNested(argv)
}

// spawnNested runs a command on behalf of another, without its standard input.
func (p *process) spawnNested(argv []string) int {
	parent := p.fork()
	if parent.stdin, parent.nesting = (&input{}), p.nesting+1; parent.nesting > maxNesting {
		p.exceed("commands are nested more than %d deep", maxNesting)
	}
	return parent.spawn(argv)
}
