package pattern

import (
	"context"
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// threads are the instructions that wait for the next character, in order of preference.
type threads struct {
	pcs    []uint32
	places []int // each thread's group positions, one after another
}

func (t *threads) clear() { t.pcs, t.places = t.pcs[:0], t.places[:0] }

// nfa finds where a match and its groups are, by running all threads in step (Pike's algorithm).
type nfa struct {
	*Pattern
	ctx            context.Context
	ready, waiting threads
	visited        []uint64 // the round in which each instruction was last reached
	round          uint64
	work           int
	cancelled      bool
	fresh, best    [2 + 2*maxGroups]int
}

const workBetweenChecks = 1 << 14

// beginRound prepares for the calls of follow at one position. It reports whether to go on.
func (n *nfa) beginRound() bool {
	if n.visited == nil {
		n.visited = make([]uint64, len(n.program.Inst))
	}
	n.round++
	n.ready.clear()
	if n.work > workBetweenChecks {
		n.work, n.cancelled = 0, n.ctx.Err() != nil
	}
	return !n.cancelled
}

// follow adds to ready all that pc leads to without reading a character.
func (n *nfa) follow(pc uint32, position uint32, at int, places []int) {
	for n.visited[pc] != n.round {
		n.visited[pc] = n.round
		n.work++
		inst := &n.program.Inst[pc]
		switch inst.Op {
		case syntax.InstFail:
			return
		case syntax.InstNop:
		case syntax.InstAlt, syntax.InstAltMatch:
			n.follow(inst.Out, position, at, places)
			pc = inst.Arg
			continue
		case syntax.InstEmptyWidth:
			if inst.Arg&position == 0 {
				return
			}
		case syntax.InstCapture:
			if int(inst.Arg) < len(places) {
				earlier := places[inst.Arg]
				places[inst.Arg] = at
				n.follow(inst.Out, position, at, places)
				places[inst.Arg] = earlier
				return
			}
		default:
			n.ready.pcs, n.ready.places = append(n.ready.pcs, pc), append(n.ready.places, places...)
			return
		}
		pc = inst.Out
	}
}

// find returns width positions for the leftmost match at or after from, or nil.
func (n *nfa) find(text string, from, width int) (match []int) {
	fresh := n.fresh[:width]
	for i := range fresh {
		fresh[i] = -1
	}
	n.waiting.clear()
	for at := from; n.beginRound(); {
		if len(n.waiting.pcs) == 0 {
			if match != nil {
				return match
			}
			for at < len(text) && !n.starts[text[at]] {
				at++
			}
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		position := positionIn(text, at)
		for i, pc := range n.waiting.pcs {
			n.follow(pc, position, at, n.waiting.places[i*width:][:width])
		}
		if match == nil {
			fresh[0] = at
			n.follow(uint32(n.program.Start), position, at, fresh)
		}
		n.waiting.clear()
		for i, pc := range n.ready.pcs {
			inst, places := &n.program.Inst[pc], n.ready.places[i*width:][:width]
			if match != nil && places[0] > match[0] {
				break
			}
			if inst.Op == syntax.InstMatch {
				match = append(n.best[:0], places...)
				if match[1] = at; !n.longest {
					break
				}
			} else if inst.MatchRune(r) {
				n.waiting.pcs, n.waiting.places = append(n.waiting.pcs, inst.Out), append(n.waiting.places, places...)
			}
		}
		if size == 0 {
			return match
		}
		at += size
	}
	return nil
}

func positionIn(text string, at int) uint32 {
	before, after := edge, edge
	if r, size := utf8.DecodeLastRuneInString(text[:at]); size > 0 {
		before = sideOf(r)
	}
	if r, size := utf8.DecodeRuneInString(text[at:]); size > 0 {
		after = sideOf(r)
	}
	return between(before, after)
}

// startBytes are the ASCII bytes that can begin a match, and all others.
func startBytes(program *syntax.Prog) (starts byteSet) {
	n := nfa{Pattern: &Pattern{program: program}}
	n.beginRound()
	n.follow(uint32(program.Start), ^uint32(0), 0, nil)
	for b := range starts {
		starts[b] = b > unicode.MaxASCII
		for i := 0; i < len(n.ready.pcs) && !starts[b]; i++ {
			inst := &program.Inst[n.ready.pcs[i]]
			starts[b] = inst.Op == syntax.InstMatch || inst.MatchRune(rune(b))
		}
	}
	return starts
}
