package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/docent-mcp/docent/internal/text"
)

// MaxFileSize is the size of the largest file that a tree reads.
const MaxFileSize = 8 << 20

// ErrTooLarge refuses a file above MaxFileSize.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB; split it", MaxFileSize>>20)

var errLFSPointer = errors.New("it is a Git LFS pointer, not the file itself; keep pages out of LFS")

// never is the time of a file in a commit, which no file on disk has.
const never = math.MinInt64

// A stamp changes when a file does.
type stamp struct {
	size, modified int64
}

// An Input records one read of a file. It tells later whether what was made
// from the file still holds, and whether a commit has the same bytes.
type Input struct {
	Path string

	target string // Path with links resolved; empty if the read failed
	stamp  stamp
	// refused is set when the read failed by a rule that holds for the
	// commit's copy too, so that nothing served differs from the commit.
	refused bool
	// The ids that git gives the bytes as they are, and with LF for CRLF,
	// which is how it stores a file checked out on Windows.
	blob, blobLF plumbing.Hash
}

// HostPath returns where a file is on disk, or "" in a commit's tree.
func (t *Tree) HostPath(name string) string {
	if folder, ok := t.store.(*disk); ok {
		return folder.hostPath(name)
	}
	return ""
}

// Target is the file that was read: Path, with its links followed.
func (in Input) Target() string { return in.target }

func newInput(name, target string, s stamp, data []byte, inGit bool) Input {
	in := Input{Path: name, target: target, stamp: s}
	if inGit {
		in.blob = blobID(data)
		if bytes.Contains(data, []byte("\r\n")) {
			in.blobLF = blobID(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
		}
	}
	return in
}

// Read returns a file that may be published. The Input is valid on failure too.
func (t *Tree) Read(name string) ([]byte, Input, error) { return t.read(name, publishing) }

// Setting returns the text of a configuration file. Unlike Read it reaches
// dot files and ignored files, so its result must not be published.
func (t *Tree) Setting(name string) (string, error) {
	data, in, err := t.read(name, configuring)
	t.noteSetting(in)
	return text.Decode(data), err
}

func (t *Tree) read(name string, use access) ([]byte, Input, error) {
	target, mode, err := t.resolve(name, use)
	if err != nil {
		return nil, Input{Path: name, refused: isRefusal(err)}, err
	}
	if !mode.IsRegular() {
		return nil, Input{Path: name, refused: true}, errors.New("it is not a regular file")
	}
	t.trace(target)
	data, s, err := t.store.read(target)
	if err != nil {
		return nil, Input{Path: name, refused: errors.Is(err, ErrTooLarge)}, err
	}
	if IsLFSPointer(data) {
		return nil, Input{Path: name, refused: true}, errLFSPointer
	}
	return data, newInput(name, target, s, data, t.inGit()), nil
}

func isRefusal(err error) bool {
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission)
}

// IsLFSPointer reports whether a file only stands for one that Git LFS keeps.
func IsLFSPointer(data []byte) bool {
	const maxSize = 1024 // by the format's specification
	return len(data) < maxSize && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/v1")) && bytes.Contains(data, []byte("\noid sha256:"))
}

func (t *Tree) inGit() bool { return t.git != nil || t.fixed.Commit != "" }

// Unchanged reports whether Read would give now what it gave for in, which
// may come from any tree of the same source. A commit's tree reads no blob.
func (t *Tree) Unchanged(in Input) bool {
	target, _, err := t.resolve(in.Path, publishing)
	if err != nil {
		return in.target == "" && in.refused == isRefusal(err)
	}
	return in.target != "" && in.blob.IsZero() != t.inGit() && t.store.holds(target, in)
}

func (t *Tree) noteSetting(in Input) {
	if t.git == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.settings = append(t.settings, in)
}

// cause drops the host's path from a file system error, since messages name
// files from the project's root.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Traced returns a tree of the same files, with the same handles, that knows which of them it has read.
func (t *Tree) Traced() *Tree {
	traced := t.fork()
	traced.traced = map[string]bool{}
	return traced
}

// HasRead reports whether a traced tree has read a file, by any of its names.
func (t *Tree) HasRead(target string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.traced[target]
}

func (t *Tree) trace(target string) {
	if t.traced != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.traced[target] = true
	}
}
