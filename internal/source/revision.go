package source

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/docent-mcp/docent/internal/text"
)

// A Revision says where a tree's files stand in git.
type Revision struct {
	// Commit is empty outside git and before the first commit.
	Commit string
	// Dirty is set when a file that was read, or one that would have been,
	// differs from the commit. Changes to other files do not count.
	Dirty bool
	// Changed holds the files that were read and differ from the commit.
	Changed map[string]bool
	// Remote is the repository's address, if it has one.
	Remote string
}

// A checkout compares a work tree with the commit that is checked out.
type checkout struct {
	repo *repository
	head *commit // nil if there is none, or err says why not
	err  error

	closed sync.Once

	mu       sync.Mutex
	staged   map[string]bool // files in git's index and their folders; read on first use
	expected []expectation
}

// An expectation is a walk: the files it would have taken must still exist.
type expectation struct {
	dir  string
	want func(name string) bool
}

func newCheckout(repo *repository, previous *commit) *checkout {
	repo.objects.hold()
	c := &checkout{repo: repo}
	switch id, err := repo.headID(); {
	case errors.Is(err, plumbing.ErrReferenceNotFound): // nothing is committed yet
	case err != nil:
		c.err = err
	case previous != nil && previous.id == id && previous.repo.workTree == repo.workTree:
		c.head, previous.repo = previous, repo
	default:
		c.head = newCommit(repo, id)
	}
	return c
}

func (c *checkout) close() {
	c.closed.Do(func() {
		if c.head != nil {
			c.head.release()
		}
		c.repo.objects.release()
	})
}

// tracks reports whether git tracks a file, or any file in a folder.
func (c *checkout) tracks(name string) bool {
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.staged == nil {
		c.staged = c.readIndex()
	}
	if len(c.staged) > 0 || c.head == nil {
		return c.staged[name]
	}
	// go-git cannot read a split or sparse index; the commit is the next best.
	e, _ := c.head.entry(name)
	return e.Mode != filemode.Empty
}

func (c *checkout) readIndex() map[string]bool {
	staged := map[string]bool{}
	storage, err := c.repo.storage()
	if err != nil {
		return staged
	}
	defer storage.Close()
	if index, err := storage.Index(); err == nil {
		for _, e := range index.Entries {
			for name := range Upward(e.Name) {
				if staged[name] {
					break
				}
				staged[name] = true
			}
		}
	}
	return staged
}

func (c *checkout) expect(dir string, want func(name string) bool) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.expected = append(c.expected, expectation{dir, want})
	}
}

// Revision compares the inputs, and the settings read from this tree, with
// the commit. If git cannot be read, the result is dirty and Problems says why.
func (t *Tree) Revision(inputs iter.Seq[Input]) Revision {
	if t.git == nil {
		return t.fixed
	}
	t.git.mu.Lock()
	defer t.git.mu.Unlock()
	rev := Revision{Dirty: true, Remote: t.git.repo.remote}
	err := t.git.err
	if t.git.head != nil {
		rev, err = t.compare(rev, inputs)
	}
	if err != nil {
		t.report(text.Problem{Path: ".git", Kind: text.KindProvenance, Message: fmt.Sprintf("answers name no commit: %v", err)})
	}
	return rev
}

func (t *Tree) compare(unknown Revision, inputs iter.Seq[Input]) (Revision, error) {
	head := t.git.head
	rev := Revision{Commit: head.id.String(), Changed: map[string]bool{}, Remote: unknown.Remote}
	var failure error
	check := func(in Input) bool {
		e, err := head.entry(cmp.Or(in.target, in.Path))
		if failure = err; e.Hash != in.blob && (in.blobLF.IsZero() || e.Hash != in.blobLF) && !in.refused {
			rev.Dirty, rev.Changed[in.Path] = true, true
		}
		return err == nil
	}
	inputs(check)
	for _, in := range t.settings {
		if failure == nil {
			check(in)
		}
	}
	for _, e := range t.git.expected {
		if failure == nil && !rev.Dirty {
			rev.Dirty, failure = t.lacks(e.dir, e.want)
		}
	}
	if failure != nil {
		return unknown, failure
	}
	return rev, nil
}

// lacks reports whether the commit has a wanted file below dir that the
// work tree does not.
func (t *Tree) lacks(dir string, want func(name string) bool) (bool, error) {
	folder, err := t.git.head.folder(dir)
	if err != nil {
		return false, err
	}
	for base, e := range folder.entries {
		name := join(dir, base)
		switch {
		case base[0] == '.' || unlisted(base):
		case isFolder(e):
			if lacks, err := t.lacks(name, want); lacks || err != nil {
				return lacks, err
			}
		case want(name):
			if found, _ := t.find(dir, base); found.name == "" || found.mode.IsDir() {
				return true, nil
			}
		}
	}
	return false, nil
}
