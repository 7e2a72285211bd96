package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// disk is the store of a folder. Files are opened through os.Root, so a link
// that appears between a listing and a read still cannot lead outside.
type disk struct {
	dir     string
	root    *os.Root
	watch   *watcher        // nil unless changes are followed
	touched map[string]bool // files written since the previous tree

	mu      sync.Mutex
	folders map[string]*os.Root // open folders, since os.Root opens each part of a path in turn
}

// maxOpenFolders is far below any limit on open files, and enough for reads
// that come in name order.
const maxOpenFolders = 32

func (d *disk) hostPath(name string) string { return filepath.Join(d.dir, filepath.FromSlash(name)) }

func (d *disk) list(dir string) ([]entry, error) {
	d.watch.folder(d.hostPath(dir)) // first, so that no change falls between
	found, err := os.ReadDir(d.hostPath(dir))
	entries := make([]entry, len(found))
	for i, e := range found {
		entries[i] = entry{e.Name(), e.Type()}
	}
	return entries, cause(err)
}

func (d *disk) open(name string) (*os.File, error) {
	dir, base := filepath.Split(filepath.FromSlash(name))
	if dir == "" {
		return d.root.Open(base)
	}
	for {
		folder, err := d.folder(dir)
		if err != nil {
			return nil, err
		}
		// Another reader may have closed the folder to make room.
		if file, err := folder.Open(base); !errors.Is(err, fs.ErrClosed) {
			return file, err
		}
	}
}

func (d *disk) folder(dir string) (*os.Root, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if folder, ok := d.folders[dir]; ok {
		return folder, nil
	}
	if len(d.folders) == maxOpenFolders {
		d.closeFolders()
	}
	folder, err := d.root.OpenRoot(dir)
	if err == nil {
		d.folders[dir] = folder
	}
	return folder, err
}

func (d *disk) read(name string) ([]byte, stamp, error) {
	d.watch.file(name)
	file, err := d.open(name)
	if err != nil {
		return nil, stamp{}, cause(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, stamp{}, cause(err)
	}
	if info.Size() > MaxFileSize {
		return nil, stamp{}, ErrTooLarge
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, stamp{}, cause(err)
	}
	return data, stampOf(info), nil
}

func (d *disk) holds(name string, in Input) bool {
	d.watch.file(name)
	info, err := os.Lstat(d.hostPath(name))
	// The target is what the revision compares with the commit.
	if err != nil || name != in.target || info.Size() != in.stamp.size {
		return false
	}
	// Two quick writes can leave the same size and time.
	if stampOf(info) == in.stamp && !d.touched[name] {
		return true
	}
	if in.blob.IsZero() {
		return false
	}
	data, _, err := d.read(name)
	return err == nil && blobID(data) == in.blob
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// readLink gives an absolute target inside the project as a relative one.
// Any other stays as it is written, which is what a commit holds.
func (d *disk) readLink(name string) (string, error) {
	link := d.hostPath(name)
	target, err := os.Readlink(link)
	if err != nil {
		return "", cause(err)
	}
	if filepath.IsAbs(target) {
		resolved, _ := filepath.EvalSymlinks(target) // empty if it leads nowhere
		if inside, _ := filepath.Rel(d.dir, resolved); !filepath.IsLocal(inside) {
			return filepath.ToSlash(target), nil
		}
		if target, err = filepath.Rel(filepath.Dir(link), resolved); err != nil {
			return "", errOutside
		}
	}
	return filepath.ToSlash(target), nil
}

func (d *disk) closeFolders() {
	for _, folder := range d.folders {
		_ = folder.Close() // nothing was written
	}
	clear(d.folders)
}

func (d *disk) close() {
	d.closeFolders()
	_ = d.root.Close()
}
