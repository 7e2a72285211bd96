package gitops

import (
	"bufio"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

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
