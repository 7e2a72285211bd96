package feedback

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// WriteJSONLines writes a line for each report, with whatever could steer a terminal escaped.
func WriteJSONLines(w io.Writer, reports iter.Seq2[Report, error]) error {
	out := bufio.NewWriter(w)
	for r, err := range reports {
		if err != nil {
			return err
		}
		line, err := json.Marshal(r)
		if err != nil {
			return err
		}
		if _, err := out.WriteString(escapeHidden(string(line), jsonEscape) + "\n"); err != nil {
			return err
		}
	}
	return out.Flush()
}

func jsonEscape(r rune) (escape string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		escape += fmt.Sprintf(`\u%04x`, unit)
	}
	return escape
}

// Escaped spells out line ends, control characters and marks of direction, as in \n and \u202e.
func Escaped(s string) string {
	return escapeHidden(s, func(r rune) string {
		switch {
		case r == '\n' || r == '\r' || r == '\t' || r > 0xFFFF:
			return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
		default:
			return jsonEscape(r)
		}
	})
}

// isHidden leaves out the two joiners, which ordinary words and emoji need.
func isHidden(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && r != '\u200c' && r != '\u200d' && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

func escapeHidden(s string, escape func(rune) string) string {
	if !strings.ContainsFunc(s, isHidden) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if isHidden(r) {
			out.WriteString(escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
