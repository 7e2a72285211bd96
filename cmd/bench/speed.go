package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A contender is a server that can be timed.
type contender struct {
	name string
	// index is the step before serving, if there is one.
	index  func() *exec.Cmd
	serve  func() *exec.Cmd
	listen func(port string) *exec.Cmd
	search func(query string) toolCall
}

func (c contender) start() (*session, error) { return connect(c.serve()) }

func docent(o options) contender {
	return contender{
		name:   "docent",
		serve:  func() *exec.Cmd { return exec.Command(o.docent, "serve", o.corpus) },
		listen: func(port string) *exec.Cmd { return exec.Command(o.docent, "serve", o.corpus, "--http", port) },
		search: func(query string) toolCall {
			return toolCall{"search_docs", map[string]string{"query": query}}
		},
	}
}

// qmd runs in full-text mode, with each cold start in a new home below scratch.
func qmd(o options, scratch string) contender {
	starts := 0
	command := func(args ...string) *exec.Cmd {
		home := fmt.Sprintf("%s/%d", scratch, starts)
		cmd := exec.Command(o.qmd, args...)
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home)
		return cmd
	}
	return contender{
		name: "qmd",
		index: func() *exec.Cmd {
			starts++
			return command("collection", "add", o.corpus, "--name", "docs", "--mask", "**/*.{md,mdx}")
		},
		serve:  func() *exec.Cmd { return command("mcp") },
		listen: func(port string) *exec.Cmd { return command("mcp", "--http", "--host", "127.0.0.1", "--port", port) },
		search: func(query string) toolCall {
			// Keywords are letters and digits, which Go and JSON quote alike.
			return toolCall{"query", json.RawMessage(fmt.Sprintf(`{"searches":[{"type":"lex","query":%q}],"rerank":false,"limit":10}`, query))}
		},
	}
}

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
	contenders := []contender{docent(o)}
	if o.qmd != "" {
		scratch, err := os.MkdirTemp("", "docent-bench")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		contenders = append(contenders, qmd(o, scratch))
	}
	fmt.Fprintln(out, "\tcold\tsearch p50\tpeak memory")
	var speeds []speed
	for _, c := range contenders {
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
		if c.index != nil {
			index := c.index()
			if output, err := index.CombinedOutput(); err != nil {
				return s, fmt.Errorf("indexing: %w\n%s", err, output)
			}
			s.memory = max(s.memory, peakMemory(index.ProcessState))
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
		s.memory = max(s.memory, peakMemory(server.process.ProcessState))
	}
	s.cold, s.search = median(colds), median(searches)
	return s, nil
}

// keywords returns a question's three longest words. qmd wants every word to
// match, so a whole question would time an empty result.
func keywords(question string) string {
	words := strings.FieldsFunc(question, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return cmp.Or(strings.Join(words[:min(3, len(words))], " "), question)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
