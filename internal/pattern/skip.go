package pattern

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// skip counts leading places of text, of those given, that the probes rule out.
// It leaves the last few to its caller.
func skip(text string, places int, probes *[3]probe) (skipped int) {
	const highBits = 0x80 * lowBits
	data := unsafe.Slice(unsafe.StringData(text), len(text)) //nolint:gosec // only read
	p, q, r := probes[0], probes[1], probes[2]
	a, b, c := data[p.offset:][:places], data[q.offset:][:places], data[r.offset:][:places]
	for ; skipped < places-7; skipped += 8 {
		differences := (binary.LittleEndian.Uint64(a[skipped:])&p.mask ^ p.value) |
			(binary.LittleEndian.Uint64(b[skipped:])&q.mask ^ q.value) |
			(binary.LittleEndian.Uint64(c[skipped:])&r.mask ^ r.value)
		// The lowest of these bits marks the first zero byte.
		if zeros := (differences - lowBits) &^ differences & highBits; zeros != 0 {
			return skipped + bits.TrailingZeros64(zeros)/8
		}
	}
	return skipped
}
