package agentfiles

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"sort"
	"sync"

	"github.com/docent-mcp/docent/internal/snapshot"
)

// The media types of files, all in UTF-8.
const (
	TextType     = "text/plain"
	MarkdownType = "text/markdown"
	HTMLType     = "text/html"
	XMLType      = "application/xml"
	jsonType     = "application/json"
)

// A File is the body of one answer. It points to the text of its pages and copies none.
type File struct {
	// Path is its route, unescaped.
	Path      string
	MediaType string
	// Tag changes whenever the content does.
	Tag string

	unlisted bool
	pieces   []string
	ends     []int64 // by piece
	sum      func() string
}

// Size is the content's length in bytes.
func (f *File) Size() int64 { return f.ends[len(f.ends)-1] }

// Open returns a reader of the content.
func (f *File) Open() *io.SectionReader { return io.NewSectionReader(f, 0, f.Size()) }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	for i := sort.Search(len(f.ends), func(i int) bool { return f.ends[i] > offset }); i < len(f.ends) && n < len(p); i++ {
		left := int(f.ends[i] - offset - int64(n))
		n += copy(p[n:], f.pieces[i][len(f.pieces[i])-left:])
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// SHA256 is the hash of the content.
func (f *File) SHA256() string { return f.sum() }

// A draft is a file that is being put together.
type draft struct {
	file File
	size int64
	tag  hash.Hash
}

func newDraft(path, mediaType string) *draft {
	return &draft{file: File{Path: path, MediaType: mediaType}, tag: sha256.New()}
}

func (d *draft) add(piece, standsForIt string) {
	d.size += int64(len(piece))
	d.file.pieces, d.file.ends = append(d.file.pieces, piece), append(d.file.ends, d.size)
	_, _ = io.WriteString(d.tag, standsForIt)
}

func (d *draft) text(piece string) { d.add(piece, piece) }

func (d *draft) page(page *snapshot.Page) { d.add(page.Text, page.SHA256()) }

func (d *draft) done() *File {
	f := &d.file
	f.Tag = fmt.Sprintf("%x", d.tag.Sum(nil)[:16])
	f.sum = sync.OnceValue(func() string {
		sum, _ := hashOf(f.Open(), f.Size()) // memory does not fail
		return sum
	})
	return f
}

// FileOf returns a file that has one piece of text.
func FileOf(path, mediaType, content string) *File {
	d := newDraft(path, mediaType)
	d.text(content)
	return d.done()
}

// copyAll is [io.Copy] with a buffer that suits the size, as most files are small.
func copyAll(w io.Writer, r io.Reader, size int64) error {
	_, err := io.CopyBuffer(struct{ io.Writer }{w}, struct{ io.Reader }{r}, make([]byte, min(size+1, 256<<10)))
	return err
}

func hashOf(r io.Reader, size int64) (string, error) {
	sum := sha256.New()
	err := copyAll(sum, r, size)
	return hex.EncodeToString(sum.Sum(nil)), err
}
