package pattern

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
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

// probe tests one byte of a shape at eight places at once, by the bits that its set agrees on.
type probe struct {
	offset      int
	mask, value uint64
	frequency   float64
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	// Below this frequency IndexByte's vector instructions make up for its stops.
	rareFrequency = 0.008
)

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
	rarest := &n.probes[0]
	if byte(rarest.mask) == 0xff && rarest.frequency < rareFrequency {
		// The guess may be wrong for this text: go on only while the stops are far apart.
		for start, stops := from, 0; from <= last && stops < 8+(from-start)/64; stops++ {
			skipped := strings.IndexByte(text[from+rarest.offset:last+rarest.offset+1], byte(rarest.value))
			if skipped < 0 {
				return len(text)
			}
			if from += skipped; n.at(text, from) {
				return from
			}
			from++
		}
	}
	data := unsafe.Slice(unsafe.StringData(text), len(text)) // only read
	for ; from <= last; from++ {
		if from += n.skip(data[from:]); from <= last && n.at(text, from) {
			return from
		}
	}
	return len(text)
}

// skip counts leading places of data where the probes rule the shape out.
func (n *needle) skip(data []byte) (skipped int) {
	p, q, r := &n.probes[0], &n.probes[1], &n.probes[2]
	places := len(data) - len(n.shape) + 1
	a, b, c := data[p.offset:][:places], data[q.offset:][:places], data[r.offset:][:places]
	differences := func(a, b, c []byte) uint64 {
		return (binary.LittleEndian.Uint64(a)&p.mask ^ p.value) | (binary.LittleEndian.Uint64(b)&q.mask ^ q.value) |
			(binary.LittleEndian.Uint64(c)&r.mask ^ r.value)
	}
	for ; skipped < places-15; skipped += 16 {
		a, b, c := (*[16]byte)(a[skipped:]), (*[16]byte)(b[skipped:]), (*[16]byte)(c[skipped:])
		x, y := differences(a[:], b[:], c[:]), differences(a[8:], b[8:], c[8:])
		// The lowest of these bits marks the first zero byte.
		if x, y = (x-lowBits)&^x, (y-lowBits)&^y; (x|y)&highBits == 0 {
			continue
		}
		if x&highBits != 0 {
			return skipped + bits.TrailingZeros64(x&highBits)/8
		}
		return skipped + 8 + bits.TrailingZeros64(y&highBits)/8
	}
	return skipped
}

func (n *needle) at(text string, start int) bool {
	for i, set := range n.shape {
		if !set[text[start+i]] {
			return false
		}
	}
	return true
}
