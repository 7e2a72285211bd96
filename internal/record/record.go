// Package record reads and writes the binary records of a snapshot file.
//
// One function lists a record's fields, and serves for both directions. A
// record starts with its length, so a later release may add fields at its end:
// a reader skips those that it does not know, and leaves missing ones zero.
package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/docent-mcp/docent/internal/parallel"
)

const (
	maxDepth = 1000
	// A reader may allocate baseRoom, and roomPerByte for each byte of its input.
	baseRoom, roomPerByte = 64 << 20, 8
)

var errOverrun = errors.New("a record runs past its end")

// A Coder reads or writes fields. After the first fault it reads nothing more.
type Coder struct {
	data  []byte // written so far, or left to read of the current record
	room  *atomic.Int64
	depth int
	err   error
}

// NewWriter returns a Coder that only looks at the values that it is given.
func NewWriter() *Coder { return &Coder{} }

// NewReader returns a Coder whose strings share data, which must never change.
func NewReader(data []byte) *Coder {
	c := &Coder{data: data, room: new(atomic.Int64)}
	c.room.Store(baseRoom + roomPerByte*int64(len(data)))
	return c
}

// Reading tells a reader from a writer.
func (c *Coder) Reading() bool { return c.room != nil }

// Written returns a writer's output.
func (c *Coder) Written() []byte { return c.data }

// Err returns the first fault.
func (c *Coder) Err() error { return c.err }

// Fail records a fault, unless err is nil.
func (c *Coder) Fail(err error) {
	if err != nil && c.err == nil {
		c.data, c.err = nil, err
	}
}

// Require records that something is invalid unless ok, and reports whether all is well so far.
func (c *Coder) Require(ok bool, what string) bool {
	if !ok {
		c.Fail(fmt.Errorf("%s is invalid", what))
	}
	return c.err == nil
}

// Spend counts memory that a reader is about to use, and reports whether it may.
func (c *Coder) Spend(bytes int64) bool {
	if c.Reading() && c.room.Add(-bytes) < 0 {
		c.Fail(errors.New("it describes far more than it holds"))
	}
	return c.err == nil
}

// Int is a signed varint.
func Int[T ~int | ~int32 | ~uint8](c *Coder, value *T) {
	if !c.Reading() {
		c.data = binary.AppendVarint(c.data, int64(*value))
	} else if len(c.data) > 0 {
		n, size := binary.Varint(c.data)
		if size <= 0 || int64(T(n)) != n {
			c.Fail(errOverrun)
			return
		}
		*value, c.data = T(n), c.data[size:]
	}
}

// Bools are each an Int, 0 or 1.
func (c *Coder) Bools(values ...*bool) {
	for _, value := range values {
		n := 0
		if *value {
			n = 1
		}
		if Int(c, &n); c.Reading() {
			*value = n != 0
		}
	}
}

// length is that of something whose every item takes a byte or more.
func (c *Coder) length(n int) int {
	if Int(c, &n); c.Reading() && (n < 0 || n > len(c.data)) {
		c.Fail(errOverrun)
		return 0
	}
	return n
}

// Bytes is a length and that many bytes.
func (c *Coder) Bytes(value *[]byte) {
	if c.Reading() {
		n := c.length(0)
		*value, c.data = c.data[:n:n], c.data[n:]
	} else {
		c.length(len(*value))
		c.data = append(c.data, *value...)
	}
}

// String is as Bytes.
func (c *Coder) String(value *string) {
	data := unsafe.Slice(unsafe.StringData(*value), len(*value)) //nolint:gosec // it is only read
	if c.Bytes(&data); c.Reading() && len(data) > 0 {
		*value = unsafe.String(&data[0], len(data)) //nolint:gosec // see NewReader
	}
}

// Strings are one String after another.
func (c *Coder) Strings(values ...*string) {
	for _, value := range values {
		c.String(value)
	}
}

// Record is a length in bytes, and then the fields.
func (c *Coder) Record(fields func()) {
	if c.depth++; !c.Require(c.depth <= maxDepth, "the depth of a record") {
		return
	}
	if c.Reading() {
		n := c.length(0)
		rest := c.data[n:]
		c.data = c.data[:n]
		if fields(); c.err == nil {
			c.data = rest
		}
	} else {
		start := len(c.data)
		if fields(); c.err == nil {
			c.data = slices.Insert(c.data, start, binary.AppendVarint(nil, int64(len(c.data)-start))...)
		}
	}
	c.depth--
}

func count[T any](c *Coder, list *[]T) {
	if !c.Reading() {
		c.length(len(*list))
	} else if n := c.length(0); n > 0 && c.Spend(int64(n)*int64(unsafe.Sizeof((*list)[0]))) {
		*list = make([]T, n)
	}
}

// Values is a count and that many items of a fixed shape.
func Values[T any](c *Coder, list *[]T, item func(*Coder, *T)) {
	count(c, list)
	for i := 0; i < len(*list) && c.err == nil; i++ {
		item(c, &(*list)[i])
	}
}

// List is a count and that many records.
func List[T any](c *Coder, list *[]T, fields func(*T)) {
	Values(c, list, func(c *Coder, item *T) { c.Record(func() { fields(item) }) })
}

// LongList is a List whose records are read and written on all cores.
func LongList[T any](c *Coder, list *[]T, fields func(*Coder, *T)) {
	count(c, list)
	if !c.Spend(int64(len(*list)) * int64(unsafe.Sizeof(Coder{}))) {
		return
	}
	coders := make([]Coder, len(*list))
	for i := range coders {
		if coders[i].room = c.room; c.Reading() {
			c.Bytes(&coders[i].data)
		}
	}
	parallel.Each(len(coders), func(i int) {
		own := coders[i] // neighbours share a cache line
		fields(&own, &(*list)[i])
		coders[i] = own
	})
	for i := range coders {
		if c.Fail(coders[i].err); !c.Reading() {
			c.Bytes(&coders[i].data)
		}
	}
}
