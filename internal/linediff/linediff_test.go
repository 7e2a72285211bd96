package linediff

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// applied returns a with the edits made, and how many lines they add and remove.
func applied(a, b []int32, edits []edit) (result []int32, cost int) {
	at := 0
	for _, e := range edits {
		result = append(append(result, a[at:e.a0]...), b[e.b0:e.b1]...)
		at, cost = e.a1, cost+e.a1-e.a0+e.b1-e.b0
	}
	return append(result, a[at:]...), cost
}

func fewestEdits(a, b []int32) int {
	kept := make([]int, len(b)+1)
	for _, line := range a {
		last := slices.Clone(kept)
		for j := range b {
			if kept[j+1] = max(kept[j], last[j+1]); line == b[j] {
				kept[j+1] = last[j] + 1
			}
		}
	}
	return len(a) + len(b) - 2*kept[len(b)]
}

func randomLines(random *rand.Rand, n int, kinds int32) []int32 {
	lines := make([]int32, n)
	for i := range lines {
		lines[i] = random.Int32N(kinds)
	}
	return lines
}

func TestEditsAreRightAndFewest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, b := randomLines(random, random.IntN(20), 4), randomLines(random, random.IntN(20), 4)
		if got, cost := applied(a, b, edits(a, b)); !slices.Equal(got, b) || cost != fewestEdits(a, b) {
			t.Fatalf("%v to %v: got %v for %d", a, b, got, cost)
		}
	}
}

func TestEditsOfHugePagesAreBoundedAndRight(t *testing.T) {
	const n = 300_000
	random := rand.New(rand.NewPCG(3, 4))
	for _, kinds := range []int32{2, n / 4, n} {
		a, b := randomLines(random, n, kinds), randomLines(random, n, kinds)
		if got, _ := applied(a, b, edits(a, b)); !slices.Equal(got, b) {
			t.Errorf("wrong edits between pages of %d kinds of line", kinds)
		}
	}
	a, b := make([]int32, n), make([]int32, n)
	for i := range int32(n) {
		if a[i], b[i] = i, i; i%100 == 0 {
			b[i] += n
		}
	}
	if got, cost := applied(a, b, edits(a, b)); !slices.Equal(got, b) || cost != 2*n/100 {
		t.Errorf("one line in a hundred changed, but the edits cost %d", cost)
	}
}

func TestUnifiedDiff(t *testing.T) {
	a := []string{"a\n", "b\n", "c\n", "d\n", "e\n", "f\n", "g"}
	b := []string{"A\n", "b\n", "c\n", "d\n", "e\n", "f\n", "g\n", "h"}
	want := Diff{"@@ -1,3 +1,3 @@\n-a\n+A\n b\n c\n@@ -6,2 +6,3 @@\n f\n g\n+h\n", 2, 1}
	if got := unified(a, b, []edit{{0, 1, 0, 1}, {7, 7, 7, 8}}); got != want {
		t.Errorf("got %+v", got)
	}
	if got := unified(nil, b[:1], []edit{{0, 0, 0, 1}}); got.Text != "@@ -0,0 +1,1 @@\n+A\n" {
		t.Errorf("got %+v", got)
	}
}
