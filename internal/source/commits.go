package source

import (
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
)

// Commits opens the commits of one repository, those made later too, for as
// long as the program runs. It is safe for concurrent use, and its trees need no Close.
type Commits struct{ history *history }

// OpenCommits takes a folder in a work tree, which becomes each tree's Dir, or a bare repository.
func OpenCommits(dir string) (*Commits, error) {
	folder := NewFolder(dir, false)
	tree, err := folder.Open()
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	if folder.history == nil {
		return nil, fmt.Errorf("%s is not tracked in a git repository; name a repository's folder, or run git init", dir)
	}
	folder.history.repo.objects.hold()
	return &Commits{folder.history}, nil
}

// Open returns the commit with a whole id.
func (c *Commits) Open(id string) (*Tree, error) {
	if !plumbing.IsHash(id) {
		return nil, fmt.Errorf("%q is not the whole id of a commit", id)
	}
	return c.history.open(id, func() (plumbing.Hash, error) { return plumbing.NewHash(id), nil })
}

// OpenLike is Open for a commit that has the files of a tree, and spares reading again what that tree holds in memory.
func (c *Commits) OpenLike(id string, like *Tree) (*Tree, error) {
	const maxFiles = 16 // or a long row of edits would keep them all
	tree, err := c.Open(id)
	if err != nil {
		return nil, err
	}
	tree.listings = like.fork().listings
	if edited, ok := like.store.(*overlay); ok && len(edited.files) <= maxFiles {
		tree.store = &overlay{store: tree.store, files: edited.files}
	}
	return tree, nil
}
