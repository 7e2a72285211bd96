package gitops

import (
	"bufio"
	"cmp"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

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
	if err == nil || errors.Is(err, source.ErrTooLarge) {
		return data, err
	}
	out, err := r.run(context.Background(), call{args: []string{"cat-file", kind.String(), id.String()}, limit: fetchLimit})
	if kind == plumbing.BlobObject && len(out) > source.MaxFileSize {
		return nil, source.ErrTooLarge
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

// entries lists a tree. The zero id is an empty one.
func (r *Repository) entries(id plumbing.Hash) ([]object.TreeEntry, error) {
	if id.IsZero() {
		return nil, nil
	}
	if entries, ok := r.trees.get(id); ok {
		return entries, nil
	}
	var tree object.Tree
	err := r.decode(id, &tree)
	if err == nil {
		r.trees.put(id, tree.Entries)
	}
	return tree.Entries, err
}

// recentTrees keeps the folders that a write reads several times, and that the next one starts from.
type recentTrees struct {
	mu      sync.Mutex
	entries map[plumbing.Hash][]object.TreeEntry
}

func (t *recentTrees) get(id plumbing.Hash) ([]object.TreeEntry, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entries, ok := t.entries[id]
	return slices.Clone(entries), ok
}

func (t *recentTrees) put(id plumbing.Hash, entries []object.TreeEntry) {
	const most = 128
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entries == nil || len(t.entries) == most {
		t.entries = map[plumbing.Hash][]object.TreeEntry{}
	}
	t.entries[id] = slices.Clone(entries)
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
// or source.ErrTooLarge where one of them is the cause.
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

// store puts objects on disk, so that a ref may point at them. go-git's own writer does not sync.
// They appear in their order, each after those that it names: `git gc` walks new
// objects, and dies if one that it found missing is then there.
func (r *Repository) store(objects ...*plumbing.MemoryObject) error {
	names, temporaries, errs := make([]string, len(objects)), make([]string, len(objects)), make([]error, len(objects))
	onDisk(len(objects), func(i int) {
		id := objects[i].Hash().String()
		names[i] = filepath.Join(r.disk.CommonDir, "objects", id[:2], id[2:])
		temporaries[i], errs[i] = writeTemporary(filepath.Dir(names[i]), objects[i])
	})
	err := cmp.Or(errs...)
	for i, temporary := range temporaries {
		if err == nil {
			err = putInPlace(temporary, names[i])
		} else if temporary != "" {
			_ = os.Remove(temporary) // git prunes what is left
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write to the repository: %w", err)
	}
	onDisk(len(names), func(i int) { syncFolder(filepath.Dir(names[i])) })
	return nil
}

// onDisk runs jobs that wait for the disk, not for a core.
func onDisk(n int, job func(i int)) {
	slots := make(chan struct{}, 8)
	var all sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		all.Go(func() {
			job(i)
			<-slots
		})
	}
	all.Wait()
}

func writeTemporary(dir string, o *plumbing.MemoryObject) (string, error) {
	file, err := createTemporary(dir)
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(compress(file, o), file.Chmod(0o444), file.Sync(), file.Close())
}

// putInPlace replaces even an object that exists: that copy may not be synced, or be about to be pruned.
func putInPlace(temporary, name string) error {
	err := os.Rename(temporary, name)
	if err == nil {
		return nil
	}
	_ = os.Remove(temporary)
	if _, absent := os.Stat(name); absent == nil && runtime.GOOS == "windows" {
		return nil // a read-only file cannot be replaced there
	}
	return err
}

func compress(file *os.File, o *plumbing.MemoryObject) error {
	content, err := o.Reader()
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	w := compressors.Get().(*zlib.Writer) //nolint:forcetypeassert // it holds nothing else
	defer compressors.Put(w)
	w.Reset(buffer)
	if _, err = fmt.Fprintf(w, "%s %d\x00", o.Type(), o.Size()); err == nil {
		_, err = io.Copy(w, content)
	}
	return errors.Join(err, w.Close(), buffer.Flush())
}

// compressors have the level that git gives loose objects. go-git's writer takes a slower one, and hashes again.
var compressors = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return w
}}

// createTemporary uses the name that git passes over, and tries again since `git gc` removes empty folders.
func createTemporary(dir string) (*os.File, error) {
	for tries := 5; ; tries-- {
		file, err := os.CreateTemp(dir, "tmp_obj_")
		if !errors.Is(err, fs.ErrNotExist) || tries == 0 {
			return file, err
		}
		parent, err := os.Stat(filepath.Dir(dir))
		if err != nil {
			return nil, err
		}
		if err := os.Mkdir(dir, parent.Mode().Perm()); err == nil {
			_ = os.Chmod(dir, parent.Mode()) // for a repository that a group shares; not every file system has modes
			syncFolder(filepath.Dir(dir))
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
}

// syncFolder makes the names in a folder last, on the systems that can.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

// line returns the content of one of git's small files, which need not exist.
func line(elements ...string) string {
	data, _ := os.ReadFile(filepath.Join(elements...))
	return strings.TrimSpace(string(data))
}
