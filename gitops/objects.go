package gitops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/docent-mcp/docent/internal/source"
)

// checkIDs keeps anything but whole ids from git's arguments.
func checkIDs(ids ...string) error {
	for _, id := range ids {
		if !plumbing.IsHash(id) {
			return fmt.Errorf("%q is not a commit id", id)
		}
	}
	return nil
}

// object turns to git for what go-git cannot find: what a partial clone has yet to fetch, or what is being repacked.
func (r *Repository) object(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	data, err := r.disk.Object(kind, id)
	if err == nil || errors.Is(err, ErrTooLarge) {
		return data, err
	}
	out, err := r.run(context.Background(), call{args: []string{"cat-file", kind.String(), id.String()}, limit: fetchLimit})
	if kind == plumbing.BlobObject && len(out) > source.MaxFileSize {
		return nil, ErrTooLarge
	}
	return []byte(out), err
}

func (r *Repository) decode(id plumbing.Hash, into object.Object) error {
	data, err := r.object(into.Type(), id)
	if err != nil {
		return err
	}
	return into.Decode(known{inMemory(into.Type(), data), id})
}

// known is an object that need not be hashed again.
type known struct {
	plumbing.EncodedObject
	id plumbing.Hash
}

func (k known) Hash() plumbing.Hash { return k.id }

func inMemory(kind plumbing.ObjectType, data []byte) *plumbing.MemoryObject {
	o := &plumbing.MemoryObject{}
	o.SetType(kind)
	_, _ = o.Write(data) // it appends to a slice
	return o
}

func (r *Repository) commit(id string) (*object.Commit, error) {
	if err := checkIDs(id); err != nil {
		return nil, err
	}
	c := &object.Commit{}
	return c, r.decode(plumbing.NewHash(id), c)
}

// entries lists a tree, for the caller to change. The zero id is an empty one.
func (r *Repository) entries(id plumbing.Hash) ([]object.TreeEntry, error) {
	if id.IsZero() {
		return nil, nil
	}
	if entries, ok := r.trees.Get(id); ok {
		return slices.Clone(entries), nil
	}
	var tree object.Tree
	err := r.decode(id, &tree)
	if err == nil {
		r.trees.Add(id, slices.Clone(tree.Entries))
	}
	return tree.Entries, err
}

func named(entries []object.TreeEntry, name string) (object.TreeEntry, bool) {
	if i := slices.IndexFunc(entries, func(e object.TreeEntry) bool { return e.Name == name }); i >= 0 {
		return entries[i], true
	}
	return object.TreeEntry{}, false
}

func isRegular(mode filemode.FileMode) bool {
	return mode == filemode.Regular || mode == filemode.Executable
}

// Read returns a file's stored bytes. Its error is fs.ErrNotExist, ErrNotRegular
// or ErrTooLarge where one of them is the cause.
func (r *Repository) Read(commit, path string) ([]byte, error) {
	c, err := r.commit(commit)
	if err != nil {
		return nil, err
	}
	e, err := r.newDraft(c.TreeHash).file(path)
	if err != nil {
		return nil, err
	}
	return r.object(plumbing.BlobObject, e.Hash)
}
