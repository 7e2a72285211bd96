package text

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Distance counts the insertions, deletions, substitutions and swaps of
// neighbouring bytes that turn a into b. It gives up with limit+1 as soon as
// more than limit are needed.
func Distance(a, b string, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	// Each letter that only one of them has takes an edit, which rules out most pairs quickly.
	if inA, inB := letters(a), letters(b); max(bits.OnesCount64(inA&^inB), bits.OnesCount64(inB&^inA)) > limit {
		return limit + 1
	}
	width := len(b) + 1
	var small [3 * 32]int
	cells := small[:]
	if 3*width > len(cells) {
		cells = make([]int, 3*width)
	}
	older, last, row := cells[:width], cells[width:2*width], cells[2*width:3*width]
	for j := range last {
		last[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		best := row[0]
		for j := range len(b) {
			cost := last[j]
			if a[i] != b[j] {
				cost = 1 + min(cost, last[j+1], row[j])
				if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
					cost = min(cost, older[j-1]+1)
				}
			}
			row[j+1] = cost
			best = min(best, cost)
		}
		if best > limit {
			return limit + 1
		}
		older, last, row = last, row, older
	}
	return min(last[len(b)], limit+1)
}

// letters has a bit for each byte in s. Bytes may share one.
func letters(s string) (set uint64) {
	for i := range len(s) {
		set |= 1 << (s[i] % 64)
	}
	return set
}

// Nearest returns up to n of the names that could be what was meant by word,
// the likeliest first.
func Nearest(word string, names iter.Seq[string], n int) []string {
	type candidate struct {
		name     string
		distance int
	}
	word = strings.ToLower(word)
	limit := min(max(len(word)/3, 2), 6)
	var near []candidate
	for name := range names {
		lower := strings.ToLower(name)
		distance := Distance(word, lower, limit)
		if distance <= limit || len(word) >= 3 && strings.Contains(lower, word) || len(lower) >= 3 && strings.Contains(word, lower) {
			near = append(near, candidate{name, distance})
		}
	}
	slices.SortFunc(near, func(a, b candidate) int {
		return cmp.Or(a.distance-b.distance, len(a.name)-len(b.name), cmp.Compare(a.name, b.name))
	})
	near = slices.Compact(near)
	best := make([]string, 0, n)
	for _, c := range near[:min(n, len(near))] {
		best = append(best, c.name)
	}
	return best
}
