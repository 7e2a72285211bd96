package shell

import (
	"iter"
	"strings"
)

// A sink is where output goes.
type sink interface{ write(string) }

type discard struct{}

func (discard) write(string) {}

// An input is a file or a pipe, read in pieces that are shared and not copied.
type input struct {
	pending string
	more    func() (string, bool) // nil for a file
	piped   bool
	regular bool // a file, whose size is known
}

// open returns a file, or standard input for "-".
func (p *process) open(name string) (*input, error) {
	if name == "-" || name == "/dev/stdin" {
		return p.stdin, nil
	}
	if name == "/dev/null" {
		return &input{}, nil
	}
	n, err := p.lookup(name)
	if err != nil {
		return nil, err
	}
	if n.isDir() {
		return nil, errIsDir
	}
	return &input{pending: n.text, regular: true}, nil
}

// inputs opens each file in turn, or standard input if none is named. It
// reports those that cannot be read, and sets status to 1 for them.
func (p *process) inputs(names []string, status *int) iter.Seq[*input] {
	return func(yield func(*input) bool) {
		for _, name := range orStdin(names) {
			if in, err := p.open(name); err != nil {
				p.warn("%s: %v", name, err)
				*status = 1
			} else if !yield(in) {
				return
			}
		}
	}
}

func orStdin(names []string) []string {
	if len(names) == 0 {
		return []string{"-"}
	}
	return names
}

// atEnd waits for more, and reports whether there is none.
func (in *input) atEnd() bool {
	for in.pending == "" && in.more != nil {
		var ok bool
		if in.pending, ok = in.more(); !ok {
			in.more = nil
		}
	}
	return in.pending == ""
}

// pieces yields the input as it comes: a file whole, a pipe cut anywhere.
func (p *process) pieces(in *input) iter.Seq[string] {
	return func(yield func(string) bool) {
		for !in.atEnd() {
			piece := in.pending
			in.pending = ""
			p.spend(len(piece))
			if !yield(piece) {
				return
			}
		}
	}
}

// lines yields each line with its newline, which the last may lack.
func (p *process) lines(in *input) iter.Seq[string] { return p.records(in, '\n') }

func (p *process) records(in *input, end byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for !in.atEnd() {
			record, held := p.record(in, end)
			more := yield(record)
			p.release(held)
			if !more {
				return
			}
		}
	}
}

// record reads up to and including end. It holds memory only for one that lies in several pieces.
func (p *process) record(in *input, end byte) (record string, held int) {
	var joined strings.Builder
	for !in.atEnd() {
		size := strings.IndexByte(in.pending, end) + 1
		whole := size > 0 || in.more == nil
		if size == 0 {
			size = len(in.pending)
		}
		part := in.pending[:size]
		in.pending = in.pending[size:]
		p.spend(size)
		if whole && held == 0 {
			return part, 0
		}
		p.hold(2 * size) // a builder doubles
		held += 2 * size
		joined.WriteString(part)
		if whole {
			break
		}
	}
	return joined.String(), held
}

// chomp removes a line's newline.
func chomp(line string) string { return strings.TrimSuffix(line, "\n") }
