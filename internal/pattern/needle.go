package pattern

import (
	"cmp"
	"slices"
)

type byteSet [256]bool

// frequencies guess each byte's share of technical prose. They bear on speed alone.
var frequencies = func() (shares [256]float64) {
	for b := range shares {
		shares[b] = 0.001
	}
	share := 0.09
	for _, b := range []byte("etaonisrcldumhp-fg.*/wby\\`v,:k\"A0S)(1_x2#") {
		shares[b] = share
		share *= 0.91
	}
	shares[' '] = 0.16
	return shares
}()

func (s *byteSet) frequency() (total float64) {
	for b, member := range s {
		if member {
			total += frequencies[b]
		}
	}
	return min(total, 1)
}

// probe tests one byte of a shape at many places at once, by the bits that its set agrees on.
// The mask and the value stand in each of their eight bytes.
type probe struct {
	offset      int
	mask, value uint64
	frequency   float64
}

const lowBits = 0x0101010101010101

func newProbe(offset int, set *byteSet) probe {
	all, some := 0xff, 0
	for b, member := range set {
		if member {
			all, some = all&b, some|b
		}
	}
	mask := 0xff &^ (all ^ some)
	var passing byteSet
	for b := range passing {
		passing[b] = b&mask == all
	}
	return probe{offset, uint64(mask) * lowBits, uint64(all) * lowBits, passing.frequency()}
}

// needle finds a shape by its three rarest bytes.
type needle struct {
	shape  shape
	probes [3]probe
}

func newNeedle(s shape) needle {
	var probes []probe
	for offset, set := range slices.Backward(s) { // the last byte of a character is the one that varies
		probes = append(probes, newProbe(offset, set))
	}
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(a.frequency, b.frequency) })
	return needle{s, [3]probe{probes[0], probes[1%len(probes)], probes[2%len(probes)]}}
}

// find returns where the shape first stands at or after from, or the length of text.
func (n *needle) find(text string, from int) int {
	last := len(text) - len(n.shape)
	for ; from <= last; from++ {
		if from += skip(text[from:], last-from+1, &n.probes); from <= last && n.at(text, from) {
			return from
		}
	}
	return len(text)
}

func (n *needle) at(text string, start int) bool {
	for i, set := range n.shape {
		if !set[text[start+i]] {
			return false
		}
	}
	return true
}
