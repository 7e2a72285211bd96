package script

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"
)

func literal(n *js.LiteralExpr) Value {
	switch n.TokenType {
	case js.StringToken:
		return stringValue(unquote(n.Data))
	case js.TrueToken, js.FalseToken:
		return boolValue(n.TokenType == js.TrueToken)
	case js.NullToken:
		return Value{}
	case js.ImportToken:
		return Value{Kind: Unknown, module: "require"}
	case js.IntegerToken, js.DecimalToken:
		if number, err := strconv.ParseFloat(strings.ReplaceAll(string(n.Data), "_", ""), 64); err == nil {
			return numberValue(number)
		}
	}
	return unknown
}

var escapes = map[byte]string{'n': "\n", 'r': "\r", 't': "\t", 'b': "\b", 'f': "\f", 'v': "\v", '0': "\x00", '\n': ""}

// unquote drops the first and last byte and decodes JavaScript's escapes.
func unquote(quoted []byte) string {
	if len(quoted) < 2 {
		return ""
	}
	rest := string(quoted[1 : len(quoted)-1])
	var decoded []rune
	for {
		plain, escaped, _ := strings.Cut(rest, `\`)
		decoded = append(decoded, []rune(plain)...)
		if escaped == "" {
			return string(decoded)
		}
		if r, length := hexEscape(escaped); length > 0 {
			if last := len(decoded) - 1; last >= 0 && utf16.IsSurrogate(decoded[last]) && utf16.IsSurrogate(r) {
				decoded[last] = utf16.DecodeRune(decoded[last], r)
			} else {
				decoded = append(decoded, r)
			}
			rest = escaped[length:]
		} else if meaning, ok := escapes[escaped[0]]; ok {
			decoded, rest = append(decoded, []rune(meaning)...), escaped[1:]
		} else if escaped[0] == '\\' {
			decoded, rest = append(decoded, '\\'), escaped[1:]
		} else {
			rest = escaped
		}
	}
}

// hexEscape reads "x41", "u0041" or "u{41}" at the start of s.
func hexEscape(s string) (r rune, length int) {
	var digits string
	switch {
	case strings.HasPrefix(s, "u{"):
		digits, _, _ = strings.Cut(s[2:min(len(s), 12)], "}")
		length = len(digits) + 3
	case s[0] == 'u' && len(s) >= 5:
		digits, length = s[1:5], 5
	case s[0] == 'x' && len(s) >= 3:
		digits, length = s[1:3], 3
	}
	code, err := strconv.ParseUint(digits, 16, 21)
	if err != nil || length > len(s) {
		return 0, 0
	}
	return rune(code), length
}
