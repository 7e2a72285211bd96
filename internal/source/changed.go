package source

import (
	"path"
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
	var head *commit
	if store, ok := t.store.(*committed); ok {
		head = store.commit
	} else if t.git != nil {
		head = t.git.head
	}
	if head == nil {
		return nil
	}
	w := changeWalk{objects: head.repo.objects, days: map[string]string{}, wanted: make(map[string]bool, len(files))}
	for _, file := range files {
		for name := file; name != "." && !w.wanted[name]; name = path.Dir(name) {
			w.wanted[name] = true
		}
	}
	newer, err := w.commit(head.id)
	for depth := 0; err == nil && depth < historyDepth && len(w.days) < len(files); depth++ {
		w.day = newer.Committer.When.UTC().Format(time.DateOnly)
		if len(newer.ParentHashes) == 0 {
			w.compare(".", newer.TreeHash, plumbing.ZeroHash)
			break
		}
		var older *object.Commit
		// A shallow clone lacks the parent, and then nothing more is known.
		if older, err = w.commit(newer.ParentHashes[0]); err == nil {
			w.compare(".", newer.TreeHash, older.TreeHash)
			newer = older
		}
	}
	return w.days
}

type changeWalk struct {
	objects *objects
	wanted  map[string]bool // files, and the folders above them
	day     string
	days    map[string]string
}

func (w *changeWalk) commit(id plumbing.Hash) (*object.Commit, error) {
	var c object.Commit
	return &c, w.objects.with(id, c.Decode)
}

func (w *changeWalk) compare(dir string, newer, older plumbing.Hash) {
	after, err := w.objects.folder(newer)
	var before map[string]object.TreeEntry
	if err == nil && !older.IsZero() {
		before, err = w.objects.folder(older)
	}
	if err != nil {
		return
	}
	for base, e := range after {
		if e.Hash == before[base].Hash {
			continue
		}
		switch name := join(dir, base); {
		case !w.wanted[name]:
		case isFolder(e):
			w.compare(name, e.Hash, before[base].Hash)
		case w.days[name] == "":
			w.days[name] = w.day
		}
	}
}
