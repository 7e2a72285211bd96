package shell

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// An extent is how much head or tail was asked for.
type extent struct {
	count int
	sign  string // as typed
	bytes bool
}

var extentForm = regexp.MustCompile(`^([+-]?)(\d{1,12})([kKM]?)$`)

func head(p *process) int {
	return p.eachEnd(func(in *input, e extent) {
		if e.sign == "-" {
			p.keepLast(in, e, func(text string) { p.print(text) })
		} else {
			p.takeFirst(in, e, func(text string) { p.print(text) })
		}
	})
}

func tail(p *process) int {
	if len(p.args) > 0 && strings.HasPrefix(p.args[0], "+") && extentForm.MatchString(p.args[0]) {
		p.args = append([]string{"-n"}, p.args...)
	}
	return p.eachEnd(func(in *input, e extent) {
		if e.sign != "+" {
			p.print(p.keepLast(in, e, func(string) {})...)
			return
		}
		e.count--
		p.takeFirst(in, e, func(string) {})
		for piece := range p.pieces(in) {
			p.print(piece)
		}
	})
}

// eachEnd has the options and the headings that head and tail share.
func (p *process) eachEnd(show func(*input, extent)) (status int) {
	o := p.parse("n|lines= c|bytes= q|quiet|silent v|verbose #")
	e, which := extent{count: 10}, o.last("n", "c", "#")
	if value, given := o.value(which); given {
		parts := extentForm.FindStringSubmatch(value)
		if parts == nil {
			p.refuse("%q is not a count such as 20, +20, -20 or 4K", value)
		}
		count, _ := strconv.Atoi(parts[2]) // the form has only digits
		e = extent{count << map[string]int{"k": 10, "K": 10, "M": 20}[parts[3]], parts[1], which == "c"}
	}
	if p.name == "tail" && e.count == 0 && e.sign != "+" {
		return 0 // GNU's opens nothing
	}
	headed, gap := o.last("q", "v") == "v" || len(o.operands) > 1 && !o.has("q"), ""
	for _, name := range orStdin(o.operands) {
		in, err := p.open(name)
		if errors.Is(err, errIsDir) && p.name == "head" && e.count == 0 && e.sign != "-" {
			in, err = &input{}, nil // a folder fails only when it is read
		}
		if name == "-" {
			name = "standard input"
		}
		if headed && (err == nil || errors.Is(err, errIsDir)) {
			p.print(gap, "==> ", name, " <==\n")
			gap = "\n"
		}
		if err != nil {
			p.warn("cannot read '%s': %v", name, err)
			status = 1
			continue
		}
		show(in, e)
	}
	return status
}

// takeFirst reads no further than the extent.
func (p *process) takeFirst(in *input, e extent, use func(string)) {
	for left := e.count; left > 0 && !in.atEnd(); {
		size := len(in.pending)
		if e.bytes {
			size = min(size, left)
			left -= size
		} else if end := strings.IndexByte(in.pending, '\n'); end >= 0 {
			size, left = end+1, left-1
		}
		text := in.pending[:size]
		in.pending = in.pending[size:]
		p.spend(size)
		use(text)
	}
}

// keepLast returns the end of the input, and passes on all that is before it.
func (p *process) keepLast(in *input, e extent, pass func(string)) (kept []string) {
	parts := p.lines(in)
	if e.bytes {
		parts = p.pieces(in)
	}
	size := 0
	for part := range parts {
		p.hold(stringCost + len(part))
		kept, size = append(kept, part), size+len(part)
		for len(kept) > 0 && (e.bytes && size-len(kept[0]) >= e.count || !e.bytes && len(kept) > e.count) {
			pass(kept[0])
			p.release(stringCost + len(kept[0]))
			size, kept[0], kept = size-len(kept[0]), "", kept[1:]
		}
	}
	if e.bytes && size > e.count {
		pass(kept[0][:size-e.count])
		kept[0] = kept[0][size-e.count:]
	}
	return kept
}
