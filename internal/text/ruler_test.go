package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRulerAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, letters := range []string{"a", "語", "aé語🙂\n"} {
		for _, size := range []int{0, 1, RulerStep, RulerStep + 1, 3 * RulerStep} {
			alphabet, runes := []rune(letters), make([]rune, size)
			for i := range runes {
				runes[i] = alphabet[random.IntN(len(alphabet))]
			}
			ruler := NewRuler(string(runes))
			check := func(from, skipped, to int) {
				span := NewSpan(len(string(runes[:from])), len(string(runes[:to])))
				if got := ruler.Length(span); got != to-from {
					t.Errorf("%q: %d characters from %d to %d", letters, got, from, to)
				}
				if got := ruler.Skip(span, skipped-from); got != string(runes[skipped:to]) {
					t.Errorf("%q: %d lines are left from %d to %d", letters, strings.Count(got, "\n"), skipped, to)
				}
			}
			check(0, 0, size)
			check(0, size, size)
			for range 10 {
				to := random.IntN(size + 1)
				skipped := random.IntN(to + 1)
				check(random.IntN(skipped+1), skipped, to)
			}
		}
	}
}
