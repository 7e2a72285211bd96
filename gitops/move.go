package gitops

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// lockPatience is how long another writer may hold a lock before it is taken for a leftover.
const lockPatience = 2 * time.Second

var waitForLock = fmt.Sprint("core.filesRefLockTimeout=", lockPatience.Milliseconds())

// A move is a compare-and-swap of a branch. from is the zero id for a new one.
type move struct{ branch, from, to, reason string }

func (m move) creates() bool { return m.from == plumbing.ZeroHash.String() }

// call never follows a symbolic ref, which could lead to the base.
func (m move) call(args ...string) call {
	return call{
		args:     append([]string{"update-ref", "--no-deref", "-m", "docent: " + brief(m.reason)}, args...),
		settings: []string{"core.fsync=reference", waitForLock},
	}
}

func (r *Repository) move(ctx context.Context, m move) error {
	if base, _ := r.follow(heads + r.base); m.branch == r.base || heads+m.branch == base {
		return &Refusal{"invalid_branch", m.branch + " is the base branch, which Docent never changes.", "Create a branch, and edit that."}
	}
	checkouts, err := r.checkouts(ctx, m)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // once begun, the caller must learn how it ended
	if len(checkouts) > 0 {
		err = r.moveWithFiles(ctx, m, checkouts)
	} else {
		_, err = r.run(ctx, m.call(heads+m.branch, m.to, m.from))
	}
	if says(err, "but expected", "reference already exists", "unable to resolve reference", "reference is missing") {
		// A broken ref gives the last two as well, and no retry would mend it.
		if tip, _ := r.Tip(m.branch); tip != "" || !m.creates() {
			return ErrMoved
		}
	}
	return nameLock(err)
}

var lockFile = regexp.MustCompile(`Unable to create '(.+\.lock)': File exists`)

func heldLock(err error) string {
	if failure, ok := errors.AsType[*gitError](err); ok {
		if match := lockFile.FindStringSubmatch(failure.said); match != nil {
			return match[1]
		}
	}
	return ""
}

func nameLock(err error) error {
	if file := heldLock(err); file != "" {
		return &Refusal{"locked", fmt.Sprintf("git's lock file %s is in the way. Nothing was changed.", file),
			"Call again. If it is still there and no git command is running, a crash left it: ask the operator to delete that file."}
	}
	return err
}

// moveWithFiles updates the work trees while git holds the branch's lock, so
// that no other writer or commit comes between them and the ref.
func (r *Repository) moveWithFiles(ctx context.Context, m move, dirs []string) error {
	changed, err := r.diffTrees(ctx, m.from, m.to, "--no-renames")
	if err != nil {
		return err
	}
	var updated []string
	err = r.whileLocked(ctx, m, func(transaction io.Writer) error {
		for _, dir := range dirs {
			if err := r.refuseUncommitted(ctx, dir, m.branch, changed); err != nil {
				return err
			}
		}
		for i, dir := range dirs {
			var commit io.Writer
			if i == len(dirs)-1 {
				commit = transaction
			}
			if err := r.updateFiles(ctx, dir, m.from, m.to, commit); err != nil {
				return err
			}
			updated = append(updated, dir)
		}
		return nil
	})
	if err == nil {
		return nil
	}
	if tip, _ := r.Tip(m.branch); tip == m.to && len(updated) > 0 {
		return nil // git failed only after the move, as when a hook hangs
	}
	for _, dir := range updated {
		err = errors.Join(err, r.updateFiles(ctx, dir, m.to, m.from, nil))
	}
	return err
}

// whileLocked runs during after the comparison, and makes the move if that says "commit" to the transaction.
func (r *Repository) whileLocked(ctx context.Context, m move, during func(transaction io.Writer) error) error {
	ctx, cancel := context.WithTimeout(ctx, 3*localLimit)
	defer cancel()
	c := m.call("--stdin")
	cmd := r.command(ctx, c)
	var said bytes.Buffer
	cmd.Stderr = &said
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// A failed write or a missing answer means that git has ended, and Wait says why.
	fmt.Fprintf(in, "start\nupdate %s %s %s\nprepare\n", heads+m.branch, m.to, m.from)
	refusal := io.ErrUnexpectedEOF
	for answers := bufio.NewScanner(out); answers.Scan(); {
		if answers.Text() == "prepare: ok" {
			refusal = during(in)
			break
		}
	}
	in.Close()
	if err := cmd.Wait(); c.outcome(ctx, err, said.String()) != nil {
		return c.outcome(ctx, err, said.String())
	}
	return refusal
}
