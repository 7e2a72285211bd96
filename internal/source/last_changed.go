package source

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// historyDepth is how many commits are searched for the last change of each
// file. Every start pays for it, and a whole history can take minutes.
const historyDepth = 100

// LastChanged returns the day, in UTC, of the commit that last changed each of
// the files, for those that one of the newest commits on the first-parent line did.
func (t *Tree) LastChanged(files []string) map[string]string {
	days, w := map[string]string{}, t.newChangeWalk(files)
	for depth := 0; depth < historyDepth && !w.done(); depth++ {
		change, changed := w.step()
		for _, name := range changed {
			days[name] = change.Day
			w.forget(name)
		}
	}
	return days
}

// A DatedCommit is a commit, with its day in UTC.
type DatedCommit struct{ Commit, Day string }

// Outdated takes the original of each of some files, and returns those whose
// original a later commit changed, with the last such commit. The first-parent
// line says what is later, since dates do not survive a rebase. It is not
// complete if ctx ended first.
func (t *Tree) Outdated(ctx context.Context, originals map[string]string) (outdated map[string]DatedCommit, complete bool) {
	copies := map[string][]string{}
	for name, original := range originals {
		copies[original] = append(copies[original], name)
	}
	w := t.newChangeWalk(slices.AppendSeq(slices.Collect(maps.Keys(originals)), maps.Keys(copies)))
	outdated = map[string]DatedCommit{}
	for !w.done() && ctx.Err() == nil {
		change, changed := w.step()
		for _, name := range changed {
			w.forget(name)
			if original, isCopy := originals[name]; isCopy && !slices.ContainsFunc(copies[original], w.wants) {
				w.forget(original)
			}
		}
		for _, original := range changed {
			for _, name := range copies[original] {
				if w.wants(name) {
					outdated[name] = change
					w.forget(name)
				}
			}
		}
	}
	return outdated, w.done()
}

// A changeWalk goes back along the first-parent line.
type changeWalk struct {
	objects *objects
	next    *object.Commit  // nil at the end
	files   map[string]bool // a folder may once have been a file
	wanted  map[string]int  // how many wanted files each file and folder holds
}

func (t *Tree) newChangeWalk(files []string) *changeWalk {
	var head *commit
	if store, ok := t.store.(*committed); ok {
		head = store.commit
	} else if t.git != nil {
		head = t.git.head
	}
	if head == nil {
		return &changeWalk{}
	}
	w := &changeWalk{objects: head.repo.objects, files: make(map[string]bool, len(files)), wanted: make(map[string]int, len(files))}
	for _, file := range files {
		if !w.wants(file) {
			w.files[file] = true
			w.count(file, 1)
		}
	}
	w.next = w.commit(head.id)
	return w
}

func (w *changeWalk) done() bool { return w.next == nil || !w.wants(".") }

func (w *changeWalk) wants(name string) bool { return w.wanted[name] > 0 }

func (w *changeWalk) forget(file string) {
	if w.wants(file) {
		w.count(file, -1)
	}
}

func (w *changeWalk) count(file string, n int) {
	for name := range Upward(file) {
		w.wanted[name] += n
	}
}

// commit returns nil for one that cannot be read.
func (w *changeWalk) commit(id plumbing.Hash) *object.Commit {
	var c object.Commit
	if w.objects.with(id, c.Decode) != nil {
		return nil
	}
	return &c
}

// step passes one commit, and returns the wanted files that it changed.
func (w *changeWalk) step() (DatedCommit, []string) {
	newer, older := w.next, plumbing.ZeroHash
	change := DatedCommit{newer.Hash.String(), newer.Committer.When.UTC().Format(time.DateOnly)}
	if w.next = nil; len(newer.ParentHashes) > 0 {
		if w.next = w.commit(newer.ParentHashes[0]); w.next == nil {
			return change, nil // a shallow clone lacks the parent, so nothing more is known
		}
		older = w.next.TreeHash
	}
	return change, w.compare(nil, ".", newer.TreeHash, older)
}

func (w *changeWalk) compare(changed []string, dir string, newer, older plumbing.Hash) []string {
	after, err := w.objects.folder(newer)
	var before map[string]object.TreeEntry
	if err == nil && !older.IsZero() {
		before, err = w.objects.folder(older)
	}
	if err != nil {
		return changed
	}
	for base, e := range after {
		if e.Hash == before[base].Hash {
			continue
		}
		switch name := join(dir, base); {
		case !w.wants(name):
		case isFolder(e) && !w.files[name]:
			changed = w.compare(changed, name, e.Hash, before[base].Hash)
		case w.files[name]:
			changed = append(changed, name)
		}
	}
	return changed
}
