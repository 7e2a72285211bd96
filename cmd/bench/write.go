package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const writeRounds = 30

type editArguments struct {
	Branch string              `json:"branch"`
	Edits  []map[string]string `json:"edits"`
}

// reportWrites changes one line of a page again and again in a clone of the
// corpus, in turn with a guarded edit and with git commit.
func reportWrites(out io.Writer, o options) error {
	dir := o.scratch
	for _, args := range [][]string{
		{"clone", "-q", o.corpus, dir}, {"-C", dir, "remote", "remove", "origin"}, {"-C", dir, "checkout", "-q", "-B", "main"},
		{"-C", dir, "config", "user.name", "Bench"}, {"-C", dir, "config", "user.email", "bench@example.invalid"}, {"-C", dir, "config", "commit.gpgSign", "false"},
	} {
		if _, err := git(args...); err != nil {
			return err
		}
	}
	file := filepath.Join(dir, filepath.FromSlash(o.write))
	original, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	line := func(round int) string { return fmt.Sprintf("This is round %d of the benchmark.", round) }
	content := func(round int) []byte { return fmt.Appendf(nil, "%s\n%s\n", original, line(round)) }
	commit := func(round int) (time.Duration, error) {
		if err := os.WriteFile(file, content(round), 0o600); err != nil {
			return 0, err
		}
		return git("-C", dir, "commit", "-qam", "Edit")
	}
	if _, err := commit(0); err != nil {
		return err
	}
	const branch = "docs/bench"
	for _, args := range [][]string{{"-C", dir, "branch", branch}, {"-C", dir, "checkout", "-q", "-b", "by-git"}} {
		if _, err := git(args...); err != nil {
			return err
		}
	}
	server, err := connect(exec.Command(o.docent, "author", dir))
	if err != nil {
		return err
	}
	defer server.close()
	var ours, theirs []time.Duration
	for round := range 1 + writeRounds {
		_, edit, editErr := server.call(toolCall{"authoring_edit_docs", editArguments{branch, []map[string]string{{
			"path": o.write, "expectedSha256": fmt.Sprintf("%x", sha256.Sum256(content(round))), "oldText": line(round), "newText": line(round + 1),
		}}}}, nil)
		committed, commitErr := commit(round + 1)
		if err := errors.Join(editErr, commitErr); err != nil {
			return err
		}
		ours, theirs = append(ours, edit), append(theirs, committed)
	}
	edit, committed := median(ours[1:]).Seconds(), median(theirs[1:]).Seconds()
	_, err = fmt.Fprintf(out, "first edit %.2f s; then, of %d: authoring_edit_docs %.1f ms, git commit %.1f ms, git / docent %.1f\n",
		ours[0].Seconds(), writeRounds, edit*1000, committed*1000, committed/edit)
	return err
}

func git(args ...string) (time.Duration, error) {
	start := time.Now()
	if output, err := exec.Command("git", args...).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("git %v: %w\n%s", args, err, output)
	}
	return time.Since(start), nil
}
