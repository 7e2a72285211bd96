package source

import (
	"errors"
	"io/fs"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

var errSubmodule = errors.New("it is a git submodule, whose files are not in the commit")

// committed is the store of a commit, read from its objects.
type committed struct {
	objects *objects
	release func()

	mu     sync.Mutex
	commit *commit
}

func newCommitted(repo *repository, id plumbing.Hash) *committed {
	repo.objects.hold()
	return &committed{objects: repo.objects, release: sync.OnceFunc(repo.objects.release), commit: newCommit(repo, id)}
}

func (c *committed) entry(name string) (object.TreeEntry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.commit.entry(name)
}

func (c *committed) list(dir string) ([]entry, error) {
	if e, _ := c.entry(dir); e.Mode == filemode.Submodule {
		return nil, errSubmodule
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	folder, err := c.commit.folder(dir)
	entries := make([]entry, 0, len(folder.entries))
	for name, e := range folder.entries {
		var mode fs.FileMode
		if isFolder(e) {
			mode = fs.ModeDir
		} else if e.Mode == filemode.Symlink {
			mode = fs.ModeSymlink
		}
		entries = append(entries, entry{name, mode})
	}
	return entries, err
}

func (c *committed) read(name string) ([]byte, stamp, error) {
	e, err := c.entry(name)
	if err != nil {
		return nil, stamp{}, err
	}
	data, err := c.objects.blob(e.Hash)
	return data, stamp{size: int64(len(data)), modified: never}, err
}

func (c *committed) holds(name string, in Input) bool {
	e, err := c.entry(name)
	return err == nil && e.Hash == in.blob
}

func (c *committed) readLink(name string) (string, error) {
	target, _, err := c.read(name)
	return string(target), err
}

func (c *committed) close() { c.release() }
