package text

// A Span is a range of bytes in a page. Pages are far smaller than 2 GiB, and
// a large site has millions of spans.
type Span struct {
	Start, End int32
}

// NewSpan returns the span from start up to end.
func NewSpan(start, end int) Span { return Span{int32(start), int32(end)} }

// In returns the span's part of s.
func (sp Span) In(s string) string { return s[sp.Start:sp.End] }
