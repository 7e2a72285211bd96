package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/docent-mcp/docent/internal/markdown"
)

const (
	// commonQuery is only to have a first answer, and a page to edit.
	commonQuery = "how to configure an example"
	editLimit   = time.Minute
)

// reportStarts compares a cold start with the other ways to read a whole
// corpus, and with the cold start of a smaller one. They take turns, so that
// a busy machine slows all alike.
func reportStarts(out io.Writer, o options) error {
	size, err := markdownBytes(o.corpus)
	smallSize, smallErr := markdownBytes(o.starts)
	if err := errors.Join(err, smallErr); err != nil {
		return err
	}
	file := filepath.Join(o.scratch, "docs.docent")
	if output, err := exec.Command(o.docent, "build", o.corpus, "-o", file).CombinedOutput(); err != nil {
		return fmt.Errorf("docent build: %w\n%s", err, output)
	}
	var memory int64
	start := func(corpus string) func() (time.Duration, error) {
		return func() (time.Duration, error) {
			s, err := measure(docent(options{docent: o.docent, corpus: corpus}), []string{commonQuery}, 1)
			if corpus == o.corpus {
				memory = max(memory, s.memory)
			}
			return s.cold, err
		}
	}
	times, err := inTurn(max(1, o.runs), start(o.corpus), start(o.starts), start(file), func() (time.Duration, error) { return timeDoctor(o) })
	if err != nil {
		return err
	}
	edit, err := timeEdits(o, filepath.Join(o.scratch, "copy"))
	if err != nil {
		return err
	}
	cold, small := times[0].Seconds(), times[1].Seconds()
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "cold\t%.3f s\t%.1f MB of Markdown\n", cold, float64(size)/1e6)
	fmt.Fprintf(table, "cold, smaller corpus\t%.3f s\t%.1f MB of Markdown\n", small, float64(smallSize)/1e6)
	fmt.Fprintf(table, "cost per byte\t\t%.2f times the smaller's\n", cold/float64(size)/(small/float64(smallSize)))
	fmt.Fprintf(table, "start from a snapshot file\t%.3f s\tcold / %.1f\n", times[2].Seconds(), cold/times[2].Seconds())
	fmt.Fprintf(table, "an edit is searchable\t%.3f s\tcold / %.1f\n", edit.Seconds(), cold/edit.Seconds())
	fmt.Fprintf(table, "doctor\t%.3f s\t%.2f times cold\n", times[3].Seconds(), times[3].Seconds()/cold)
	fmt.Fprintf(table, "peak memory of a start\t%d MB\t%.2f times the Markdown\n", memory/1e6, float64(memory)/float64(size))
	return table.Flush()
}

// inTurn returns the median time of each task.
func inTurn(rounds int, tasks ...func() (time.Duration, error)) (medians []time.Duration, err error) {
	times := make([][]time.Duration, len(tasks))
	for range rounds {
		for i, task := range tasks {
			took, err := task()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	for _, all := range times {
		medians = append(medians, median(all))
	}
	return medians, nil
}

func markdownBytes(dir string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !markdown.IsFileName(name) {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}

func timeDoctor(o options) (time.Duration, error) {
	const foundErrors = 1
	start, doctor := time.Now(), exec.Command(o.docent, "doctor", o.corpus)
	if output, err := doctor.CombinedOutput(); err != nil && doctor.ProcessState.ExitCode() != foundErrors {
		return 0, fmt.Errorf("docent doctor: %w\n%s", err, output)
	}
	return time.Since(start), nil
}

// timeEdits adds new words to a page in a copy of the corpus, and returns the
// median time from a write to the first search that finds its word.
func timeEdits(o options, dir string) (time.Duration, error) {
	const edits, pause = 5, 10 * time.Millisecond
	if err := os.CopyFS(dir, os.DirFS(o.corpus)); err != nil {
		return 0, err
	}
	c := docent(options{docent: o.docent, corpus: dir})
	server, err := c.start()
	if err != nil {
		return 0, err
	}
	defer server.close()
	var reply struct{ Results []struct{ Path string } }
	if _, _, err := server.call(c.search(commonQuery), &reply); err != nil {
		return 0, err
	} else if len(reply.Results) == 0 {
		return 0, fmt.Errorf("no page matches %q, so there is none to edit", commonQuery)
	}
	page, letter := filepath.Join(dir, filepath.FromSlash(reply.Results[0].Path)), 'p'
	times, err := inTurn(edits, func() (time.Duration, error) {
		letter++
		word := fmt.Sprintf("zq%[1]c%[1]c%[1]c%[1]c%[1]c%[1]c", letter) // too unlike the last to be taken for a slip
		content, err := os.ReadFile(page)
		start := time.Now()
		if err == nil {
			err = os.WriteFile(page, fmt.Appendf(content, "\n\n%s\n", word), 0o600)
		}
		for reply.Results = nil; err == nil && len(reply.Results) == 0; {
			if time.Sleep(pause); time.Since(start) > editLimit {
				return 0, fmt.Errorf("an edit of %s was not found within %s", page, editLimit)
			}
			_, _, err = server.call(c.search(word), &reply)
		}
		return time.Since(start), err
	})
	if err != nil {
		return 0, err
	}
	return times[0], nil
}
