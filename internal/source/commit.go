package source

import (
	"crypto/sha1" //nolint:gosec // git names objects by SHA-1
	"path"
	"path/filepath"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// A commit lists a commit's files, reading each folder when it is first asked for.
type commit struct {
	id      plumbing.Hash
	repo    *repository
	folders map[string]commitFolder
	open    map[*repository]*filesystem.Storage
}

type commitFolder struct {
	repo    *repository // a submodule's, below one
	entries map[string]object.TreeEntry
}

func newCommit(repo *repository, id plumbing.Hash) *commit {
	return &commit{id: id, repo: repo, folders: map[string]commitFolder{}, open: map[*repository]*filesystem.Storage{}}
}

// entry returns the zero entry for a name that the commit does not have.
func (c *commit) entry(name string) (object.TreeEntry, error) {
	folder, err := c.folder(path.Dir(name))
	return folder.entries[path.Base(name)], err
}

func (c *commit) folder(dir string) (commitFolder, error) {
	if folder, ok := c.folders[dir]; ok {
		return folder, nil
	}
	repo, e := c.repo, object.TreeEntry{Mode: filemode.Submodule, Hash: c.id}
	if dir != "." {
		parent, err := c.folder(path.Dir(dir))
		if err != nil {
			return commitFolder{}, err
		}
		repo, e = parent.repo, parent.entries[path.Base(dir)]
		if e.Mode == filemode.Submodule {
			repo = repositoryAt(filepath.Join(c.repo.workTree, filepath.FromSlash(dir)))
		}
	}
	folder := commitFolder{repo: repo}
	if repo != nil && isFolder(e) {
		tree, err := c.tree(repo, e)
		if err != nil {
			return commitFolder{}, err
		}
		folder.entries = make(map[string]object.TreeEntry, len(tree.Entries))
		for _, child := range tree.Entries {
			folder.entries[child.Name] = child
		}
	}
	c.folders[dir] = folder
	return folder, nil
}

func (c *commit) tree(repo *repository, e object.TreeEntry) (*object.Tree, error) {
	storage, err := c.storage(repo)
	if err != nil {
		return nil, err
	}
	if e.Mode == filemode.Dir {
		return object.GetTree(storage, e.Hash)
	}
	found, err := object.GetCommit(storage, e.Hash)
	if err != nil {
		return nil, err
	}
	return found.Tree()
}

func (c *commit) storage(repo *repository) (storage *filesystem.Storage, err error) {
	if storage = c.open[repo]; storage == nil {
		if storage, err = repo.storage(); err == nil {
			c.open[repo] = storage
		}
	}
	return storage, err
}

// release closes the handles; the commit opens new ones when it needs them.
func (c *commit) release() {
	for _, storage := range c.open {
		_ = storage.Close() // nothing was written
	}
	clear(c.open)
}

func isFolder(e object.TreeEntry) bool {
	return e.Mode == filemode.Dir || e.Mode == filemode.Submodule
}

// blobID is plumbing.ComputeHash on the processor's SHA instructions. The
// collision detection there costs more than reading and parsing the file.
func blobID(data []byte) (id plumbing.Hash) {
	hash := sha1.New() //nolint:gosec // see the import
	hash.Write([]byte("blob " + strconv.Itoa(len(data)) + "\x00"))
	hash.Write(data)
	hash.Sum(id[:0])
	return id
}
