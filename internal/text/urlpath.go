package text

import (
	"fmt"
	"net/url"
	"strings"
)

// UnescapePath decodes a URL path. One with a stray percent sign stays as it is.
func UnescapePath(address string) string {
	if strings.IndexByte(address, '%') < 0 {
		return address
	}
	if unescaped, err := url.PathUnescape(address); err == nil {
		return unescaped
	}
	return address
}

const needsEscape = " %#?()<>\"'\\\t\n\r"

// EscapePath escapes what would end a URL path or a Markdown link. Other
// scripts stay readable, as they do in a browser's address bar.
func EscapePath(address string) string {
	if !strings.ContainsAny(address, needsEscape) {
		return address
	}
	var escaped strings.Builder
	for _, c := range []byte(address) {
		if strings.IndexByte(needsEscape, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
