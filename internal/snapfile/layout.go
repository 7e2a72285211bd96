// Package snapfile is the container of a snapshot: the file's layout and
// checksums, and its way to and from a disk or a web server. It does not look
// into the parts that it carries.
package snapfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/search"
)

// A snapshot file is, in this order:
//
//	docent snapshot 1   a line with the format's version
//	{"manifest":…}      a line with the sizes of the parts; see layout
//	the manifest        JSON lines; see snapshot/file_manifest.go
//	the pages           records; see snapshot/file_records.go
//	the index           a cache, after zeros that align it; see search.Store
//	checksums           a little-endian CRC-32C of each block of all the above
const (
	magic         = "docent snapshot "
	currentFormat = 1

	maxHeadBytes = 1 << 10
	maxFileBytes = math.MaxInt32
	blockBytes   = 1 << 20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A layout gives the size of each part in bytes.
type layout struct {
	Manifest     int32 `json:"manifest"`
	Pages        int32 `json:"pages"`
	Index        int32 `json:"index"`
	IndexVersion int   `json:"indexVersion"`

	head int64 // the size of the first two lines
}

func (l layout) pagesEnd() int64 { return l.head + int64(l.Manifest) + int64(l.Pages) }

func (l layout) indexStart() int64 { return l.pagesEnd() + -l.pagesEnd()&(search.Alignment-1) }

func (l layout) indexEnd() int64 { return l.indexStart() + int64(l.Index) }

func (l layout) size() int64 { return l.indexEnd() + crc32.Size*blocksIn(l.indexEnd()) }

func blocksIn(size int64) int64 { return (size + blockBytes - 1) / blockBytes }

// Parts are what a file holds.
type Parts struct {
	Manifest, Pages []byte
	Index           []byte
	IndexVersion    int
}

var errTooLarge = errors.New("it is larger than 2 GiB, the limit of a snapshot file; build one with fewer versions")

// Join returns the bytes of a file.
func (p Parts) Join() ([]byte, error) {
	l := layout{Manifest: int32(len(p.Manifest)), Pages: int32(len(p.Pages)), Index: int32(len(p.Index)), IndexVersion: p.IndexVersion}
	sizes, err := json.Marshal(l)
	if err != nil {
		return nil, err
	}
	head := fmt.Appendf(nil, "%s%d\n%s\n", magic, currentFormat, sizes)
	if l.head = int64(len(head)); max(len(p.Manifest), len(p.Pages), len(p.Index)) > maxFileBytes || l.size() > maxFileBytes {
		return nil, errTooLarge
	}
	data := slices.Concat(head, p.Manifest, p.Pages, make([]byte, l.indexStart()-l.pagesEnd()), p.Index, make([]byte, l.size()-l.indexEnd()))
	copy(data[l.indexEnd():], checksums(data[:l.indexEnd()]))
	return data, nil
}

func checksums(data []byte) []byte {
	sums := make([]byte, crc32.Size*blocksIn(int64(len(data))))
	parallel.Each(len(sums)/crc32.Size, func(i int) {
		binary.LittleEndian.PutUint32(sums[i*crc32.Size:], crc32.Checksum(block(data, i), castagnoli))
	})
	return sums
}

func block(data []byte, i int) []byte {
	rest := data[i*blockBytes:]
	return rest[:min(blockBytes, len(rest))]
}

// Split returns the parts of a file, if its checksums hold.
func Split(data []byte) (Parts, error) {
	l, err := readLayout(data)
	if err == nil {
		err = l.checkSize(int64(len(data)))
	}
	if err != nil {
		return Parts{}, err
	}
	if !bytes.Equal(checksums(data[:l.indexEnd()]), data[l.indexEnd():]) {
		return Parts{}, Damaged("a checksum is wrong")
	}
	pages := l.head + int64(l.Manifest)
	return Parts{data[l.head:pages], data[pages:l.pagesEnd()], data[l.indexStart():l.indexEnd()], l.IndexVersion}, nil
}

// hasMagic accepts the start of a snapshot file, however soon it was cut off.
func hasMagic(head []byte) bool {
	n := min(len(head), len(magic))
	return n > 0 && string(head[:n]) == magic[:n]
}

// readLayout takes the start of a file.
func readLayout(head []byte) (l layout, err error) {
	lines := bytes.SplitN(head[:min(len(head), maxHeadBytes)], []byte("\n"), 3)
	if len(head) > 0 && !hasMagic(head) {
		return l, errors.New("it is not a snapshot file, or its start is damaged; name a folder, a git URL, or a file that docent build wrote")
	}
	format, _ := strconv.Atoi(string(bytes.TrimPrefix(lines[0], []byte(magic))))
	switch {
	case format > currentFormat:
		return l, fmt.Errorf("it has format %d, and this release reads format %d; upgrade Docent, or build the file again with this release", format, currentFormat)
	case len(lines) < 3 && len(head) < maxHeadBytes:
		return l, Damaged("it is truncated within its first lines")
	case format < 1 || len(lines) < 3 || json.Unmarshal(lines[1], &l) != nil || min(l.Manifest, l.Pages, l.Index) < 0:
		return l, Damaged("its first lines cannot be read")
	}
	if l.head = int64(len(lines[0]) + len(lines[1]) + 2); l.size() > maxFileBytes {
		return l, errTooLarge
	}
	return l, nil
}

func (l layout) checkSize(size int64) error {
	switch {
	case size < l.size():
		return Damaged(fmt.Sprintf("it is truncated to %d of %d bytes", size, l.size()))
	case size > l.size():
		return Damaged(fmt.Sprintf("it goes on after its %d bytes", l.size()))
	}
	return nil
}

// Damaged is the error for a file that is not as it was written.
func Damaged(how string) error {
	return fmt.Errorf("it is damaged (%s); copy it again, or make a new one with docent build", how)
}
