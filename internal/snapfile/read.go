package snapfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"

	"github.com/docent-mcp/docent/internal/parallel"
)

// A Reader reads the snapshot file at one location, each time that it has changed.
type Reader struct {
	location string
	// Of the last read, sound or not:
	info       fs.FileInfo
	tail       []byte // the checksums, which tell where size and date do not
	validators http.Header
}

// NewReader takes a path or a URL.
func NewReader(location string) *Reader { return &Reader{location: location} }

// ErrUnchanged says that a file is as it was at the last Read.
var ErrUnchanged = errors.New("the file has not changed")

// Read returns the file's bytes, for Split, or ErrUnchanged.
func (r *Reader) Read(ctx context.Context) ([]byte, error) {
	if r.IsRemote() {
		return r.download(ctx)
	}
	return r.readDisk()
}

// IsRemote reports whether the file is on a web server.
func (r *Reader) IsRemote() bool { return webAddress(r.location) != nil }

// String leaves out a URL's query, which may be a signature.
func (r *Reader) String() string {
	if address := webAddress(r.location); address != nil {
		return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
	}
	return r.location
}

// readDisk copies the file, since one that was mapped would change if it were overwritten.
func (r *Reader) readDisk() ([]byte, error) {
	file, err := os.Open(r.location)
	if err != nil {
		r.info = nil
		return nil, fmt.Errorf("%w; check the path, or make the file with docent build", withoutLocation(err))
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	tail := make([]byte, min(info.Size(), crc32.Size*blocksIn(maxFileBytes)))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // a failure recurs below
	if r.info != nil && r.info.Size() == info.Size() && r.info.ModTime().Equal(info.ModTime()) && bytes.Equal(r.tail, tail) {
		return nil, ErrUnchanged
	}
	r.info, r.tail = info, tail
	l, err := peekLayout(bufio.NewReader(file))
	if err == nil {
		err = l.checkSize(info.Size())
	}
	if err != nil {
		return nil, err
	}
	data, errs := make([]byte, l.size()), make([]error, blocksIn(l.size()))
	preferHugePages(data)
	parallel.Each(len(errs), func(i int) { _, errs[i] = file.ReadAt(block(data, i), int64(i)*blockBytes) })
	if err := cmp.Or(errs...); errors.Is(err, io.EOF) {
		return nil, Damaged("it was truncated while it was read")
	} else if err != nil {
		return nil, err
	}
	return data, nil
}

func peekLayout(r *bufio.Reader) (layout, error) {
	head, err := r.Peek(maxHeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return layout{}, withoutLocation(err)
	}
	return readLayout(head)
}

// withoutLocation returns the cause of an error that repeats a path or a whole URL.
func withoutLocation(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return inner.Err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
