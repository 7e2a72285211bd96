package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

var errNoObject = errors.New("the repository lacks its content; if this is a partial clone, use a full one")

// objects reads a repository's objects for any number of trees and goroutines.
// go-git's handles are unsafe across goroutines and each loads every pack
// index, so there is one, behind a lock, for as long as a tree holds it.
type objects struct {
	gitDir string

	mu      sync.Mutex
	holders int
	stores  []*filesystem.ObjectStorage                   // the repository's, then those it borrows from
	packs   []string                                      // that there were when stores was opened
	folders map[plumbing.Hash]map[string]object.TreeEntry // most are the same in neighbouring tags
	entries int                                           // in folders
}

func (o *objects) hold() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.holders++
}

func (o *objects) release() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.holders--; o.holders == 0 {
		o.close()
	}
}

func (o *objects) open() {
	const cacheSize, maxOpenPacks = 4 * cache.MiByte, 32
	recent := cache.NewObjectLRU(cacheSize)
	o.packs, o.folders = o.listPacks(), map[plumbing.Hash]map[string]object.TreeEntry{}
	// go-git can follow alternates itself, but loads their indexes anew for each object.
	for _, dir := range objectDirs(o.gitDir) {
		o.stores = append(o.stores, filesystem.NewObjectStorageWithOptions(dotgit.New(osfs.New(filepath.Dir(dir))), recent,
			filesystem.Options{MaxOpenDescriptors: maxOpenPacks, LargeObjectThreshold: MaxFileSize}))
	}
}

func (o *objects) close() {
	for _, store := range o.stores {
		_ = store.Close() // nothing was written
	}
	o.stores, o.packs, o.folders, o.entries = nil, nil, nil, 0
}

// objectDirs returns a repository's folder of objects and those of its alternates.
func objectDirs(gitDir string) []string {
	const maxAlternates = 16
	dirs := []string{filepath.Join(gitDir, "objects")}
	for i := 0; i < len(dirs) && i < maxAlternates; i++ {
		for line := range strings.Lines(optionalText(filepath.Join(dirs[i], "info", "alternates"))) {
			if dir := from(dirs[i], line); line[0] != '#' && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (o *objects) listPacks() (packs []string) {
	for _, dir := range objectDirs(o.gitDir) {
		entries, _ := os.ReadDir(filepath.Join(dir, "pack")) // a repository need not have packs
		for _, e := range entries {
			packs = append(packs, e.Name())
		}
	}
	return packs
}

// with calls use on an object, under the lock. A handle goes stale when git
// repacks, so a failure is tried again if the packs have changed.
func (o *objects) with(id plumbing.Hash, use func(plumbing.EncodedObject) error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	err := o.try(id, use)
	if err != nil && !slices.Equal(o.packs, o.listPacks()) {
		o.close()
		err = o.try(id, use)
	}
	return cause(err)
}

func (o *objects) try(id plumbing.Hash, use func(plumbing.EncodedObject) error) error {
	if o.stores == nil {
		o.open()
	}
	for _, store := range o.stores {
		found, err := store.EncodedObject(plumbing.AnyObject, id)
		if err == nil {
			return use(found)
		}
		if !errors.Is(err, plumbing.ErrObjectNotFound) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errNoObject
}

func (o *objects) has(id plumbing.Hash) bool {
	return o.with(id, func(plumbing.EncodedObject) error { return nil }) == nil
}

func (o *objects) blob(id plumbing.Hash) ([]byte, error) { return o.content(plumbing.BlobObject, id) }

func (o *objects) content(kind plumbing.ObjectType, id plumbing.Hash) (data []byte, err error) {
	err = o.with(id, func(found plumbing.EncodedObject) error {
		switch {
		case found.Type() != kind:
			return fmt.Errorf("%s is a %s, not a %s", id, found.Type(), kind)
		case kind == plumbing.BlobObject && found.Size() > MaxFileSize:
			return ErrTooLarge
		}
		content, err := found.Reader()
		if err != nil {
			return err
		}
		defer content.Close()
		data = make([]byte, found.Size())
		_, err = io.ReadFull(content, data)
		return err
	})
	return data, err
}

// folder returns the entries of a tree object by name. They must not be changed.
func (o *objects) folder(id plumbing.Hash) (map[string]object.TreeEntry, error) {
	o.mu.Lock()
	entries, known := o.folders[id]
	o.mu.Unlock()
	if known {
		return entries, nil
	}
	err := o.with(id, func(found plumbing.EncodedObject) error {
		var tree object.Tree
		if err := tree.Decode(found); err != nil {
			return err
		}
		entries = make(map[string]object.TreeEntry, len(tree.Entries))
		for _, e := range tree.Entries {
			// Objects can hold names that no folder can.
			if fs.ValidPath(e.Name) && e.Name != "." && !strings.Contains(e.Name, "/") {
				entries[e.Name] = e
			}
		}
		// A handle that outlives many commits would keep every folder of each.
		const maxEntries = 1 << 18
		if o.entries += len(entries); o.entries > maxEntries {
			clear(o.folders)
			o.entries = len(entries)
		}
		o.folders[id] = entries
		return nil
	})
	return entries, err
}

// peel follows annotated tags to a commit, and returns its id and its tree's.
func (o *objects) peel(id plumbing.Hash) (commit, tree plumbing.Hash, err error) {
	const maxNestedTags = 16
	for range maxNestedTags {
		err = o.with(id, func(found plumbing.EncodedObject) error {
			decoded, err := object.DecodeObject(nil, found)
			if err != nil {
				return err
			}
			switch decoded := decoded.(type) {
			case *object.Tag:
				id = decoded.Target
			case *object.Commit:
				tree = decoded.TreeHash
			default:
				return fmt.Errorf("it is a %s, not a commit", found.Type())
			}
			return nil
		})
		if err != nil || !tree.IsZero() {
			return id, tree, err
		}
	}
	return id, tree, errors.New("its tags never reach a commit")
}

// startingWith lists the objects whose ids start with four or more hex digits.
func (o *objects) startingWith(digits string) (ids []plumbing.Hash) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.stores == nil {
		o.open()
	}
	whole := plumbing.NewHash(digits[:len(digits)&^1])
	for _, store := range o.stores {
		found, _ := store.HashesWithPrefix(whole[:len(digits)/2]) // what cannot be read names nothing
		for _, id := range found {
			if strings.HasPrefix(id.String(), digits) && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
