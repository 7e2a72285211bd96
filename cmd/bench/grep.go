package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"
)

const grepRounds = 5

// reportGreps runs each command line in turn through query_docs_filesystem and through sh on the
// exported pages. A line should end in a count, so that both sides do all the work and can be compared.
func reportGreps(out io.Writer, o options) error {
	lines, err := os.ReadFile(o.grep)
	if err != nil {
		return err
	}
	dir := o.scratch
	if err := exportPages(o, dir); err != nil {
		return err
	}
	server, err := docent(o).start()
	if err != nil {
		return err
	}
	defer server.close()
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "command\tdocent says\tsh says\tdocent\tsh\tsh / docent")
	for line := range strings.Lines(strings.TrimSpace(string(lines))) {
		if err := timeGrep(table, server, dir, strings.TrimSpace(line)); err != nil {
			return err
		}
	}
	return table.Flush()
}

// exportPages leaves only the pages in dir, since llms-full.txt would double the text.
func exportPages(o options, dir string) error {
	if output, err := exec.Command(o.docent, "export", o.corpus, "-o", dir, "--public-url", "https://docs.example.com").CombinedOutput(); err != nil {
		return fmt.Errorf("export: %w\n%s", err, output)
	}
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) == ".md" && entry.Name() != "sitemap.md" {
			return err
		}
		return os.Remove(name) //nolint:gosec // the folder is private and has no links
	})
}

func timeGrep(out io.Writer, server *session, dir, line string) error {
	var ours, theirs []time.Duration
	var reply struct{ Stdout string }
	var output []byte
	for range 1 + grepRounds {
		_, took, callErr := server.call(toolCall{"query_docs_filesystem", map[string]string{"command": line}}, &reply)
		sh, start := exec.Command("sh", "-c", line), time.Now()
		sh.Dir, sh.Env = dir, append(os.Environ(), "LC_ALL=C.UTF-8")
		var shErr error
		output, shErr = sh.Output()
		if err := errors.Join(callErr, shErr); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
		ours, theirs = append(ours, took), append(theirs, time.Since(start))
	}
	a, b := median(ours[1:]).Seconds(), median(theirs[1:]).Seconds()
	_, err := fmt.Fprintf(out, "%s\t%.20s\t%.20s\t%.1f ms\t%.1f ms\t%.1f\n", line, strings.TrimSpace(reply.Stdout), strings.TrimSpace(string(output)), a*1000, b*1000, b/a)
	return err
}
