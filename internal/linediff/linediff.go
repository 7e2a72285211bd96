// Package linediff compares two texts by their lines, in bounded time.
package linediff

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

// A Diff is the difference between two texts.
type Diff struct {
	// Text is the hunks of a unified diff.
	Text           string
	Added, Removed int // lines
}

// A Side is one of the texts.
type Side struct {
	Lines []string
	// Keys has an entry for each line. Lines with equal keys count as the same.
	Keys []string
}

// Compare returns what turns one side into the other.
func Compare(before, after Side) Diff {
	numbers := map[string]int32{}
	number := func(side Side) []int32 {
		ids := make([]int32, len(side.Lines))
		for i := range ids {
			id, known := numbers[side.Keys[i]]
			if !known {
				id = int32(len(numbers))
				numbers[side.Keys[i]] = id
			}
			ids[i] = id
		}
		return ids
	}
	return unified(before.Lines, after.Lines, edits(number(before), number(after)))
}

// An edit replaces the lines a[a0:a1] with b[b0:b1].
type edit struct{ a0, a1, b0, b1 int }

func unified(a, b []string, edits []edit) (d Diff) {
	const context = 2
	var out strings.Builder
	write := func(mark byte, lines []string) {
		for _, line := range lines {
			out.WriteByte(mark)
			out.WriteString(strings.TrimSuffix(line, "\n"))
			out.WriteByte('\n')
		}
	}
	// An empty range is named after the line before it.
	span := func(start, end int) string { return fmt.Sprintf("%d,%d", start+min(1, end-start), end-start) }
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].a0-edits[n-1].a1 <= 2*context {
			n++
		}
		first, last := edits[0], edits[n-1]
		above, below := min(context, first.a0), min(context, len(a)-last.a1)
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", span(first.a0-above, last.a1+below), span(first.b0-above, last.b1+below))
		at := first.a0 - above
		for _, e := range edits[:n] {
			write(' ', a[at:e.a0])
			write('-', a[e.a0:e.a1])
			write('+', b[e.b0:e.b1])
			at, d.Removed, d.Added = e.a1, d.Removed+e.a1-e.a0, d.Added+e.b1-e.b0
		}
		write(' ', a[at:at+below])
		edits = edits[n:]
	}
	d.Text = out.String()
	return d
}

const (
	// maxDistance bounds the memory of one search for the fewest edits, which is its square.
	maxDistance = 1000
	// maxDiffSteps bounds the time of all searches in a page. Steps are counted,
	// not seconds, so that a cursor continues into the same diff.
	maxDiffSteps = 20_000_000
)

type differ struct {
	a, b  []int32
	steps int
	edits []edit
}

// edits returns the fewest edits from a to b if they are found soon. Otherwise
// they are still right, but may replace lines that they could have kept.
func edits(a, b []int32) []edit {
	d := differ{a: a, b: b}
	whole := d.trim(edit{0, len(a), 0, len(b)})
	if d.shortest(whole) {
		return d.edits
	}
	for _, gap := range d.gaps(whole) {
		if gap = d.trim(gap); !d.shortest(gap) {
			d.add(gap)
		}
	}
	return d.edits
}

func (d *differ) trim(r edit) edit {
	for r.a0 < r.a1 && r.b0 < r.b1 && d.a[r.a0] == d.b[r.b0] {
		r.a0, r.b0 = r.a0+1, r.b0+1
	}
	for r.a0 < r.a1 && r.b0 < r.b1 && d.a[r.a1-1] == d.b[r.b1-1] {
		r.a1, r.b1 = r.a1-1, r.b1-1
	}
	return r
}

func (d *differ) add(e edit) {
	switch n := len(d.edits) - 1; {
	case e.a0 == e.a1 && e.b0 == e.b1:
	case n >= 0 && d.edits[n].a1 == e.a0:
		d.edits[n].a1, d.edits[n].b1 = e.a1, e.b1
	default:
		d.edits = append(d.edits, e)
	}
}

// shortest is Myers's algorithm. rows[n][i] is how far into a the path gets
// that has n edits, of which i are removals.
func (d *differ) shortest(r edit) bool {
	a, b := d.a[r.a0:r.a1], d.b[r.b0:r.b1]
	if len(a) == 0 || len(b) == 0 {
		d.add(r)
		return true
	}
	var rows [][]int32
	removes := func(n, i int) bool { return i == n || i > 0 && rows[n-1][i-1] >= rows[n-1][i] }
	for n := 0; n <= maxDistance && d.steps < maxDiffSteps; n++ {
		rows = append(rows, make([]int32, n+1))
		for i := range n + 1 {
			x := 0
			if n > 0 && removes(n, i) {
				x = int(rows[n-1][i-1]) + 1
			} else if n > 0 {
				x = int(rows[n-1][i])
			}
			y := x + n - 2*i
			for d.steps++; x < len(a) && y < len(b) && a[x] == b[y]; d.steps++ {
				x, y = x+1, y+1
			}
			if rows[n][i] = int32(x); x != len(a) || y != len(b) {
				continue
			}
			path := make([]edit, n)
			for m := n - 1; m >= 0; m-- {
				removed := 0
				if removes(m+1, i) {
					i, removed = i-1, 1
				}
				x, y := r.a0+int(rows[m][i]), r.b0+int(rows[m][i])+m-2*i
				path[m] = edit{x, x + removed, y, y + 1 - removed}
			}
			for _, e := range path {
				d.add(e)
			}
			return true
		}
	}
	return false
}

// gaps divides a range at the longest ordered run of lines that occur once on each side.
func (d *differ) gaps(r edit) (gaps []edit) {
	type occurrence struct{ inA, inB, x int32 }
	seen := make([]occurrence, max(slices.Max(d.a), slices.Max(d.b))+1)
	for x := r.a0; x < r.a1; x++ {
		seen[d.a[x]].inA++
		seen[d.a[x]].x = int32(x)
	}
	for _, id := range d.b[r.b0:r.b1] {
		seen[id].inB++
	}
	type anchor struct {
		x, y   int
		before *anchor
	}
	ends := []*anchor{{x: r.a0 - 1, y: r.b0 - 1}} // of the best run of each length
	for y := r.b0; y < r.b1; y++ {
		if o := seen[d.b[y]]; o.inA == 1 && o.inB == 1 {
			n := sort.Search(len(ends), func(i int) bool { return ends[i].x > int(o.x) })
			if n == len(ends) {
				ends = append(ends, nil)
			}
			ends[n] = &anchor{int(o.x), y, ends[n-1]}
		}
	}
	for at := ends[len(ends)-1]; at != nil; at = at.before {
		gaps = append(gaps, edit{at.x + 1, r.a1, at.y + 1, r.b1})
		r.a1, r.b1 = at.x, at.y
	}
	slices.Reverse(gaps)
	return gaps
}
