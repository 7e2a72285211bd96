package text

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// FoldName is the same for names that macOS or Windows takes for one file.
func FoldName(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }
