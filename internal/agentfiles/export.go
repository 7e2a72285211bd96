package agentfiles

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/text"
)

// The work folder is there only while an export is under way, or after one was
// cut short. Its journal lists what the old and the new manifest do.
const (
	workFolder  = ".docent-export"
	journalPath = workFolder + "/journal.json"
)

// Exported says what an export did.
type Exported struct {
	BuildHash string
	Pages     int
	// These count files.
	Written, Unchanged, Removed int
	// Kept are files that an export would have replaced or removed, had they been its own.
	Kept []string
}

// ExportOptions configure Export.
type ExportOptions struct {
	// KeepOthers leaves in place a file that is in the way, which is otherwise an error.
	KeepOthers bool
	// Check, if set, is given the paths of all files before anything is changed, and may refuse them.
	Check func(paths []string) error
}

// A standing is how a path in the folder compares with the file that belongs there.
type standing uint8

const (
	absent standing = iota
	current
	outdated
	foreign
)

type export struct {
	root *os.Root
	Exported
}

// Export makes a folder hold the site's files. It replaces or removes only
// what an earlier export wrote and nobody has changed since.
func (s *Site) Export(ctx context.Context, dir string, options ExportOptions) (Exported, error) {
	files := s.exported()
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path[1:]
	}
	if options.Check != nil {
		if err := options.Check(paths); err != nil {
			return Exported{}, err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil { //nolint:gosec // for a web server to read, as the umask allows
		return Exported{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Exported{}, err
	}
	defer func() { _ = root.Close() }()
	x, next := &export{root, Exported{BuildHash: s.Snapshot.BuildHash, Pages: s.Snapshot.Pages()}}, inventoryOf(files)
	err = x.run(ctx, files, next, s.manifestOf(next), options.KeepOthers)
	return x.Exported, err
}

func (x *export) run(ctx context.Context, files []*File, next inventory, manifest *File, keepOthers bool) error {
	earlier, err := x.earlier()
	if err != nil {
		return err
	}
	own := ownershipOf(earlier)
	stale, err := x.stale(own, files)
	if err != nil {
		return err
	}
	pending, inTheWay, err := x.compare(ctx, files, own, stale)
	if err != nil {
		return err
	}
	if len(inTheWay) > 0 && !keepOthers {
		const shown = 5
		return fmt.Errorf("nothing was written, since it would replace %s that no export wrote, or that changed since (%s); move what is in the way, choose another folder, or pass --keep-others",
			text.Count(len(inTheWay), "file"), strings.Join(inTheWay[:min(shown, len(inTheWay))], ", "))
	}
	x.Kept = append(x.Kept, inTheWay...)

	next.Files = slices.Concat(earlier, next.Files)
	if err := x.root.MkdirAll(workFolder, 0o700); err != nil {
		return err
	}
	if err := x.write(FileOf("/"+journalPath, jsonType, mcpserver.JSON(next)), true); err != nil {
		return err
	}
	for _, name := range stale { // first, since a new file may differ from one only in case
		if err := x.remove(name); err != nil {
			return err
		}
	}
	if err := x.writeAll(ctx, pending); err != nil {
		return err
	}
	if sum, _ := x.hash(manifest.Path[1:]); sum == manifest.SHA256() {
		x.Unchanged++
	} else if err := x.write(manifest, true); err != nil {
		return err
	} else {
		x.Written++
	}
	return x.clearWorkFolder()
}

func (x *export) compare(ctx context.Context, files []*File, own ownership, stale []string) (pending []*File, inTheWay []string, err error) {
	leaving := map[string]string{}
	for _, name := range stale {
		leaving[text.FoldName(name)] = name
	}
	standings := make([]standing, len(files))
	err = each(ctx, len(files), func(i int) error {
		name := files[i].Path[1:]
		switch sum, err := x.hash(name); {
		case errors.Is(err, fs.ErrNotExist):
			standings[i] = absent
		case errors.Is(err, errNoPlainFile):
			standings[i] = foreign
		case err != nil:
			return fmt.Errorf("nothing was written: %w; move what is in the way, or choose another folder", err)
		case own.has(leaving[text.FoldName(name)], sum):
			standings[i] = outdated
		case !own.has(name, sum):
			standings[i] = foreign
		case sum == files[i].SHA256():
			standings[i] = current
		default:
			standings[i] = outdated
		}
		return nil
	})
	for i, f := range files {
		switch standings[i] {
		case current:
			x.Unchanged++
		case foreign:
			inTheWay = append(inTheWay, f.Path[1:])
		case absent, outdated:
			pending = append(pending, f)
		}
	}
	return pending, inTheWay, err
}

// each works on all cores, and starts nothing more after a failure.
func each(ctx context.Context, n int, do func(i int) error) error {
	var failure atomic.Pointer[error]
	parallel.Each(n, func(i int) {
		if ctx.Err() == nil && failure.Load() == nil {
			if err := do(i); err != nil {
				failure.Store(&err)
			}
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return ctx.Err()
}

func (x *export) writeAll(ctx context.Context, files []*File) error {
	made := map[string]bool{".": true}
	for _, f := range files {
		if dir := path.Dir(f.Path[1:]); !made[dir] {
			if err := x.root.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			made[dir] = true
		}
	}
	x.Written += len(files)
	return each(ctx, len(files), func(i int) error { return x.write(files[i], false) })
}

const tempEnding = ".tmp"

// write puts a whole file in place, or none of it.
func (x *export) write(f *File, durable bool) error {
	name := workFolder + "/" + rand.Text() + tempEnding
	temp, err := x.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = copyAll(temp, f.Open(), f.Size()); err == nil && durable {
		err = temp.Sync()
	}
	if err := errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return x.root.Rename(name, f.Path[1:])
}

// remove takes away a file, and the folders that this leaves empty.
func (x *export) remove(name string) error {
	if err := x.root.Remove(name); err != nil {
		return err
	}
	x.Removed++
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		_ = x.root.Remove(dir) // it fails unless the folder is empty
	}
	return nil
}

func (x *export) clearWorkFolder() error {
	temps, err := fs.Glob(x.root.FS(), workFolder+"/*"+tempEnding)
	for _, name := range append(temps, journalPath, workFolder) {
		err = errors.Join(err, x.root.Remove(name))
	}
	return err
}
