package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
)

type speed struct {
	cold, search time.Duration
	memory       int64
}

const searchRounds = 5

func reportSpeed(out io.Writer, o options, questions []question) error {
	queries := make([]string, len(questions))
	for i, q := range questions {
		queries[i] = keywords(q.Query)
	}
	fmt.Fprintln(out, "\tcold\tsearch p50\tpeak memory")
	var speeds []speed
	for _, c := range contenders(o) {
		s, err := measure(c, queries, o.runs)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		speeds = append(speeds, s)
		fmt.Fprintf(out, "%s\t%.3f s\t%.3f ms\t%d MB\n", c.name, s.cold.Seconds(), s.search.Seconds()*1000, s.memory/1e6)
	}
	if len(speeds) == 2 {
		ours, theirs := speeds[0], speeds[1]
		fmt.Fprintf(out, "qmd / docent\t%.1f\t%.1f\t%.1f\n", theirs.cold.Seconds()/ours.cold.Seconds(),
			theirs.search.Seconds()/ours.search.Seconds(), float64(theirs.memory)/float64(ours.memory))
	}
	fmt.Fprintln(out)
	return nil
}

// measure takes cold as the time from nothing to the first answer.
func measure(c contender, queries []string, runs int) (s speed, err error) {
	var colds, searches []time.Duration
	for range runs {
		start := time.Now()
		indexing, err := c.prepare()
		if err != nil {
			return s, err
		}
		server, err := c.start()
		if err != nil {
			return s, err
		}
		for i := 0; i < searchRounds*len(queries) && err == nil; i++ {
			var took time.Duration
			if _, took, err = server.call(c.search(queries[i%len(queries)]), nil); i == 0 {
				colds = append(colds, time.Since(start))
			} else {
				searches = append(searches, took)
			}
		}
		if server.close(); err != nil {
			return s, err
		}
		s.memory = max(s.memory, indexing, peakMemory(server.process.ProcessState))
	}
	s.cold, s.search = median(colds), median(searches)
	return s, nil
}

// keywords returns a question's three longest words. qmd wants every word to
// match, so a whole question would time an empty result.
func keywords(question string) string {
	words := wordsOf(question)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return cmp.Or(strings.Join(words[:min(3, len(words))], " "), question)
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
