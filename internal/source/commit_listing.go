package source

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // git names objects by SHA-1
	"path"
	"path/filepath"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// A commit lists a commit's files, reading each folder when it is first asked for.
type commit struct {
	id         plumbing.Hash
	repo       *repository
	folders    map[string]commitFolder
	submodules map[*repository]bool // whose objects are held
}

type commitFolder struct {
	submodule *repository // set below one
	entries   map[string]object.TreeEntry
}

func newCommit(repo *repository, id plumbing.Hash) *commit {
	return &commit{id: id, repo: repo, folders: map[string]commitFolder{}, submodules: map[*repository]bool{}}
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
	var folder commitFolder
	e := object.TreeEntry{Mode: filemode.Submodule, Hash: c.id}
	if dir != "." {
		parent, err := c.folder(path.Dir(dir))
		if err != nil {
			return commitFolder{}, err
		}
		folder.submodule, e = parent.submodule, parent.entries[path.Base(dir)]
		if e.Mode == filemode.Submodule {
			if folder.submodule = repositoryAt(filepath.Join(c.repo.workTree, filepath.FromSlash(dir))); folder.submodule == nil {
				e = object.TreeEntry{} // it is not checked out
			}
		}
	}
	if isFolder(e) {
		var err error
		if folder.entries, err = c.entries(folder.submodule, e); err != nil {
			return commitFolder{}, err
		}
	}
	c.folders[dir] = folder
	return folder, nil
}

func (c *commit) entries(submodule *repository, e object.TreeEntry) (_ map[string]object.TreeEntry, err error) {
	if submodule != nil && !c.submodules[submodule] {
		c.submodules[submodule] = true
		submodule.objects.hold()
	}
	objects := cmp.Or(submodule, c.repo).objects
	if e.Mode == filemode.Submodule {
		if _, e.Hash, err = objects.peel(e.Hash); err != nil {
			return nil, err
		}
	}
	return objects.folder(e.Hash)
}

// release lets go of the submodules' objects, until the commit next needs them.
func (c *commit) release() {
	for submodule := range c.submodules {
		submodule.objects.release()
	}
	clear(c.submodules)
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
