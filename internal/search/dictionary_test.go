package search

import (
	"math/rand/v2"
	"testing"
)

func TestDictionaryNumbersStringsAsAMapWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	d := newDictionary()
	for range 2 {
		want := map[string]int32{}
		for range 30_000 {
			word := make([]byte, random.IntN(2*maxShort))
			for i := range word {
				word[i] = "\x00a\xff"[random.IntN(3)]
			}
			wanted, known := want[string(word)]
			if !known {
				wanted = int32(len(want))
				want[string(word)] = wanted
			}
			if number, isNew := d.number(string(word)); number != wanted || isNew == known || string(d.at(number)) != string(word) {
				t.Fatalf("%q is number %d, new %t; want %d, new %t", word, number, isNew, wanted, !known)
			}
		}
		d.reset()
	}
}
