package shell

import (
	"bytes"
	"regexp"
	"strings"
)

// tr works on bytes, as GNU's does.
func tr(p *process) int {
	o := p.parse("+d|delete s|squeeze-repeats c|C|complement")
	sets, deleting, squeezing := o.operands, o.has("d"), o.has("s")
	if len(sets) == 0 || len(sets) > 2 || deleting == squeezing && len(sets) == 1 || deleting && !squeezing && len(sets) == 2 {
		p.fail(1, "takes two sets to translate, or one with -d or -s")
	}
	from := p.byteSet(sets[0])
	if o.has("c") {
		from = bytesWhere(func(b byte) bool { return bytes.IndexByte(from, b) < 0 })
	}
	to := from
	if len(sets) == 2 {
		to = p.byteSet(sets[1])
	}
	if !deleting && len(to) == 0 && len(from) > 0 {
		p.fail(1, "the second set is empty")
	}
	var deleted, squeezed [256]bool
	translated := bytesWhere(func(byte) bool { return true })
	for i, b := range from {
		if deleted[b] = deleting; !deleting {
			translated[b] = to[min(i, len(to)-1)]
		}
	}
	for _, b := range to {
		squeezed[b] = squeezing
	}
	previous, out := -1, make([]byte, 0, 4<<10)
	for piece := range p.pieces(p.stdin) {
		for i := range len(piece) {
			if b := translated[piece[i]]; !deleted[piece[i]] && (!squeezed[b] || int(b) != previous) {
				out, previous = append(out, b), int(b)
			}
			if len(out) == cap(out) || i == len(piece)-1 {
				p.print(string(out))
				out = out[:0]
			}
		}
	}
	return 0
}

func bytesWhere(holds func(byte) bool) (set []byte) {
	for b := range 256 {
		if holds(byte(b)) {
			set = append(set, byte(b))
		}
	}
	return set
}

var (
	classForm  = regexp.MustCompile(`^\[:[a-z]+:\]`)
	repeatForm = regexp.MustCompile(`^\[(=.=|(.|\\.+)\*\d*)\]`)
)

func (p *process) byteSet(spec string) (set []byte) {
	for rest := spec; rest != ""; {
		p.spend(len(rest))
		p.hold(512) // the most that one step adds, in a list that doubles
		if class := classForm.FindString(rest); class != "" {
			members, err := regexp.Compile("[" + class + "]")
			if err != nil {
				p.fail(1, "invalid character class %s", class)
			}
			set, rest = append(set, bytesWhere(func(b byte) bool { return members.Match([]byte{b}) })...), rest[len(class):]
			continue
		}
		if repeatForm.MatchString(rest) {
			p.refuse("[c*n] and [=c=] are not supported. Supported: characters, ranges and [:classes:]")
		}
		var first, last byte
		first, rest = p.setMember(rest)
		if last = first; len(rest) > 1 && rest[0] == '-' {
			if last, rest = p.setMember(rest[1:]); last < first {
				p.fail(1, "a range of %q is in reverse order", spec)
			}
		}
		set = append(set, bytesWhere(func(b byte) bool { return first <= b && b <= last })...)
	}
	return set
}

func (p *process) setMember(text string) (member byte, rest string) {
	decoded, rest := p.nextEscaped(text, plainEscapes)
	if strings.HasPrefix(text, `\`) && len(rest) == len(text)-1 && rest != "" {
		return rest[0], rest[1:] // the backslash only quotes
	}
	return decoded[0], rest
}
