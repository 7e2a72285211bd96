package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// dfa tells whether lines match, at one table look-up a byte. Its states are made as the text calls
// for them, and forgotten when they take too much room.
type dfa struct {
	nfa    *nfa
	table  []state            // by state plus byte; only ASCII is filled in
	wide   map[wideStep]state // for the other characters
	keys   []string           // by state/rowSize: what came before, then the waiting instructions
	states map[string]state   // by key
	bytes  int                // taken by all of these
	pcs    []uint32
}

// state is where its row begins in the table, or one of the outcomes below.
type state uint32

const (
	unknown state = iota
	matched
	cancelled

	rowSize         = 256
	lineStart state = rowSize

	maxDFABytes = 1 << 20
)

type wideStep struct {
	from state
	r    rune
}

// find returns a position in the first line that matches, or -1. A line begins at from.
func (d *dfa) find(text string, from int) int {
	if d.table == nil {
		d.reset()
	}
	current := lineStart
	for at := from; ; {
		table := d.table
		for ; at < len(text); at++ {
			next := table[current+state(text[at])]
			if next < lineStart {
				break
			}
			current = next
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if size == 0 {
			if current == lineStart {
				return -1
			}
			r = '\n'
		}
		current = d.step(current, r)
		if current == matched {
			return at
		}
		if current == cancelled || size == 0 {
			return -1
		}
		at += size
	}
}

func (d *dfa) reset() {
	d.table, d.keys, d.bytes = append(d.table[:0], make([]state, rowSize)...), []string{""}, 0
	d.wide, d.states = map[wideStep]state{}, map[string]state{}
	d.intern(string(rune(edge)))
}

func (d *dfa) intern(key string) state {
	s, known := d.states[key]
	if !known {
		s = state(len(d.table))
		d.table, d.keys, d.states[key] = append(d.table, make([]state, rowSize)...), append(d.keys, key), s
		d.bytes += 4*rowSize + len(key)
	}
	return s
}

func (d *dfa) step(from state, r rune) (to state) {
	if r < utf8.RuneSelf {
		to = d.table[from+state(r)]
	} else {
		to = d.wide[wideStep{from, r}]
	}
	if to != unknown {
		return to
	}
	key := d.keys[from/rowSize]
	if d.bytes > maxDFABytes {
		d.reset()
		from = d.intern(key)
	}
	to = d.successor(key, r)
	if r < utf8.RuneSelf {
		d.table[from+state(r)] = to
	} else {
		d.wide[wideStep{from, r}] = to
		d.bytes += 32
	}
	return to
}

func (d *dfa) successor(key string, r rune) state {
	n := d.nfa
	if !n.beginRound() {
		return cancelled
	}
	after := sideOf(r)
	if after == newline {
		after = edge
	}
	position := between(side(key[0]), after)
	for pcs := []byte(key[1:]); len(pcs) > 0; pcs = pcs[4:] {
		n.follow(binary.LittleEndian.Uint32(pcs), position, 0, nil)
	}
	n.follow(uint32(n.program.Start), position, 0, nil)
	d.pcs = d.pcs[:0]
	for _, pc := range n.ready.pcs {
		inst := &n.program.Inst[pc]
		if inst.Op == syntax.InstMatch {
			return matched
		}
		if after != edge && inst.MatchRune(r) {
			d.pcs = append(d.pcs, inst.Out)
		}
	}
	slices.Sort(d.pcs)
	next := []byte{byte(after)}
	for _, pc := range slices.Compact(d.pcs) {
		next = binary.LittleEndian.AppendUint32(next, pc)
	}
	return d.intern(string(next))
}
