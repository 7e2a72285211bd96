package shell

import (
	"strconv"
	"strings"
)

// An escapeStyle is one of the ways in which commands read backslashes.
type escapeStyle int

const (
	plainEscapes  escapeStyle = iota // \n and \012
	dollarEscapes                    // in $'...': also \x0a, \u000a, \e and \'
	echoEscapes                      // as in $'...', but \0012, and no \'
)

func (p *process) decodeEscapes(text string, style escapeStyle) string {
	var out strings.Builder
	for text != "" {
		var decoded string
		decoded, text = p.nextEscaped(text, style)
		out.WriteString(decoded)
	}
	return out.String()
}

// nextEscaped decodes the first byte or escape. A backslash that starts none stands for itself.
func (p *process) nextEscaped(text string, style escapeStyle) (decoded, rest string) {
	if len(text) < 2 || text[0] != '\\' {
		return text[:1], text[1:]
	}
	letter, rest := text[1], text[2:]
	if i := strings.IndexByte(`abfnrtv\`, letter); i >= 0 {
		return "\a\b\f\n\r\t\v\\"[i : i+1], rest
	}
	switch {
	case letter == '0' && style == echoEscapes:
		n, after := leadingNumber(rest, 8, 3)
		return string([]byte{byte(n)}), after
	case letter >= '0' && letter <= '7' && style != echoEscapes:
		n, after := leadingNumber(text[1:], 8, 3)
		return string([]byte{byte(n)}), after
	case style == plainEscapes:
	case letter == 'c':
		p.refuse(`\c is not supported`)
	case letter == 'e' || letter == 'E':
		return "\x1b", rest
	case style == dollarEscapes && strings.IndexByte(`'"?`, letter) >= 0:
		return text[1:2], rest
	default:
		n, after := leadingNumber(rest, 16, map[byte]int{'x': 2, 'u': 4, 'U': 8}[letter])
		if after != rest && letter == 'x' {
			return string([]byte{byte(n)}), after
		} else if after != rest {
			return string(rune(n)), after
		}
	}
	return text[:1], text[1:]
}

func leadingNumber(text string, base, maxDigits int) (n uint64, rest string) {
	for size := min(maxDigits, len(text)); size > 0; size-- {
		if n, err := strconv.ParseUint(text[:size], base, 32); err == nil {
			return n, text[size:]
		}
	}
	return 0, text
}
