package markdown

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestListsOfASlabStayApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s slab[int]
	lists, lengths := make([][]int, 2000), make([]int, 2000)
	for i := range lists {
		lengths[i] = random.IntN(1 << random.IntN(12))
		lists[i] = s.clone(slices.Repeat([]int{i}, lengths[i]))
	}
	for i := range lists {
		lists[i] = append(lists[i], i)
	}
	for i, list := range lists {
		if !slices.Equal(list, slices.Repeat([]int{i}, lengths[i]+1)) {
			t.Fatalf("list %d of %d items is %v", i, lengths[i]+1, list)
		}
	}
}
