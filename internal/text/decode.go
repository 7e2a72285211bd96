package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns a file's bytes as UTF-8 with "\n" line ends. A byte order
// mark selects UTF-16; bytes that are not text become U+FFFD.
func Decode(data []byte) string {
	ended := DecodeAndEnd(data)
	return ended[:len(ended)-1]
}

// DecodeAndEnd is Decode and one more newline, for no more than one copy of most files.
func DecodeAndEnd(data []byte) string {
	if !utf8.Valid(data) || bytes.HasPrefix(data, []byte("\uFEFF")) {
		// The decoders replace what they cannot read, and never fail.
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		data = bytes.ToValidUTF8(data, []byte("\uFFFD"))
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		return lineEnds.Replace(string(data)) + "\n"
	}
	return string(data) + "\n"
}

// IsText reports whether Decode loses nothing of a file but its encoding and line ends.
func IsText(data []byte) bool {
	return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 || bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF"))
}
