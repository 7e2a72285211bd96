package search

import (
	"encoding/binary"
	"hash/maphash"
	"math/rand/v2"

	"github.com/yuin/goldmark/util"
)

// A dictionary numbers strings in the order that they come. Unlike a map it
// holds no pointers, and finds a short word with one read of memory.
type dictionary struct {
	slots []slot   // a power of two, at most two thirds of them taken
	text  []byte   // the strings, end to end
	ends  []uint32 // in text, after a zero
}

type slot struct {
	tag    uint64 // see tagOf; 0 in an empty slot
	number int32
}

// maxShort is the length of the longest string that fits in a tag.
const maxShort = 7

// They are random, so that no text can be written to crowd the slots.
var (
	tagSeed    = maphash.MakeSeed()
	slotFactor = rand.Uint64() | 1
)

// tagOf returns a short string itself, with its length, or a hash of a longer one. It is never 0.
func tagOf(s string) uint64 {
	n := len(s)
	tag := uint64(n+1) << 56
	switch {
	case n > maxShort:
		return maphash.String(tagSeed, s) | 1<<63
	case n >= 4:
		b := util.StringToReadOnlyBytes(s)
		return tag | uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<(8*(n-4))
	case n > 0:
		return tag | uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	}
	return tag
}

func newDictionary() dictionary { return dictionary{slots: make([]slot, 1<<10), ends: []uint32{0}} }

func (d *dictionary) reset() {
	clear(d.slots)
	d.text, d.ends = d.text[:0], d.ends[:1]
}

func (d *dictionary) at(number int32) []byte { return d.text[d.ends[number]:d.ends[number+1]] }

// home is the first slot to try for a tag.
func (d *dictionary) home(tag uint64) int {
	return int((tag * slotFactor >> 32) * uint64(len(d.slots)) >> 32)
}

func (d *dictionary) after(i int) int { return (i + 1) & (len(d.slots) - 1) }

// number returns a string's number, which it gets now if it is new.
func (d *dictionary) number(s string) (number int32, isNew bool) {
	tag := tagOf(s)
	i := d.home(tag)
	for ; d.slots[i].tag != 0; i = d.after(i) {
		if taken := d.slots[i]; taken.tag == tag && (len(s) <= maxShort || string(d.at(taken.number)) == s) {
			return taken.number, false
		}
	}
	number = int32(len(d.ends) - 1)
	d.slots[i], d.text = slot{tag, number}, append(d.text, s...)
	if d.ends = append(d.ends, uint32(len(d.text))); 3*len(d.ends) > 2*len(d.slots) {
		d.grow()
	}
	return number, true
}

func (d *dictionary) grow() {
	old := d.slots
	d.slots = make([]slot, 2*len(old))
	for _, taken := range old {
		if taken.tag == 0 {
			continue
		}
		i := d.home(taken.tag)
		for d.slots[i].tag != 0 {
			i = d.after(i)
		}
		d.slots[i] = taken
	}
}
