package mcpserver

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
)

// A replyWriter sends the JSON reply to one HTTP request, which the SDK writes
// in one piece. The SDK scans and copies all that it frames, so the bulk of a
// tool's result waits here, and the SDK frames a result with a gap in its place.
type replyWriter struct {
	http.ResponseWriter
	bulk atomic.Pointer[bytes.Buffer]
}

// gap is how an empty [bulk] is encoded. No id can hold it, as a string's quotes are escaped.
const gap = `"content":null`

type replyWriterKey struct{}

func withReplyWriter(ctx context.Context, w *replyWriter) context.Context {
	return context.WithValue(ctx, replyWriterKey{}, w)
}

func replyWriterOf(ctx context.Context) *replyWriter {
	w, _ := ctx.Value(replyWriterKey{}).(*replyWriter)
	return w
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// hold keeps the members of b for the gap.
func (w *replyWriter) hold(b bulk) error {
	members, _ := buffers.Get().(*bytes.Buffer)
	members.Reset()
	if err := newEncoder(members).Encode(b); err != nil {
		return err
	}
	members.Truncate(members.Len() - len("}\n"))
	members.Next(len("{"))
	w.bulk.Store(members)
	return nil
}

func (w *replyWriter) Write(frame []byte) (int, error) {
	if w.Header().Get("Content-Type") != "application/json" {
		return w.ResponseWriter.Write(frame)
	}
	head, rest := frame, []byte(nil)
	if members := w.bulk.Swap(nil); members != nil {
		defer buffers.Put(members)
		if before, after, found := bytes.Cut(frame, []byte(gap)); found {
			members.Write(after)
			head, rest = before, members.Bytes()
		}
	}
	// Sent in chunks, it would take a further packet to end.
	w.Header().Set("Content-Length", strconv.Itoa(len(head)+len(rest)))
	for _, part := range [][]byte{head, rest} {
		if _, err := w.ResponseWriter.Write(part); err != nil {
			return 0, err
		}
	}
	return len(frame), nil
}

func (w *replyWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
