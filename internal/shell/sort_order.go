package shell

import (
	"cmp"
	"regexp"
	"strings"
)

// A decimal is the number that a text starts with, kept as digits so that any length is exact.
type decimal struct {
	sign, unit      int
	whole, fraction string
}

func cutDigits(text string) (digits, rest string) {
	size := 0
	for size < len(text) && isDecimalDigit(text[size]) {
		size++
	}
	return text[:size], text[size:]
}

func isDecimalDigit(b byte) bool { return b >= '0' && b <= '9' }

func leadingDecimal(text string, withUnit bool) (d decimal) {
	text, negative := strings.CutPrefix(strings.TrimLeft(text, blanks), "-")
	if d.whole, text = cutDigits(text); strings.HasPrefix(text, ".") {
		d.fraction, text = cutDigits(text[1:])
	}
	if d.whole, d.fraction = strings.TrimLeft(d.whole, "0"), strings.TrimRight(d.fraction, "0"); d.whole == "" && d.fraction == "" {
		return d
	}
	if d.sign = 1; negative {
		d.sign = -1
	}
	if withUnit && text != "" {
		d.unit = max(strings.IndexByte("KMGTPEZY", text[0]), strings.IndexByte("k", text[0])) + 1
	}
	return d
}

func compareNumbers(a, b string, withUnits bool) int {
	x, y := leadingDecimal(a, withUnits), leadingDecimal(b, withUnits)
	return cmp.Or(x.sign-y.sign, x.sign*cmp.Or(x.unit-y.unit, compareDigits(x.whole, y.whole), strings.Compare(x.fraction, y.fraction)))
}

func compareDigits(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

var fileSuffixes = regexp.MustCompile(`(\.[A-Za-z~][A-Za-z0-9~]*)+$`)

// compareVersions follows "Version sort ordering" in the manual of GNU coreutils.
func compareVersions(a, b string) int {
	class := func(name string) int {
		if name == "" || name == "." || name == ".." {
			return len(name)
		} else if name[0] == '.' {
			return 3
		}
		return 4
	}
	stem := func(name string) string { return name[:len(name)-len(fileSuffixes.FindString(name))] }
	return cmp.Or(class(a)-class(b), compareVersionParts(stem(a), stem(b)), compareVersionParts(a, b))
}

func compareVersionParts(a, b string) int {
	for a != "" || b != "" {
		if order := versionWeight(a) - versionWeight(b); order != 0 {
			return order
		}
		if versionWeight(a) != 0 {
			a, b = a[1:], b[1:]
			continue
		}
		var x, y string
		x, a = cutDigits(a)
		y, b = cutDigits(b)
		if order := compareDigits(x, y); order != 0 {
			return order
		}
	}
	return 0
}

// versionWeight orders a tilde, then the end or a digit, then letters, then the rest.
func versionWeight(text string) int {
	switch {
	case text == "" || isDecimalDigit(text[0]):
		return 0
	case text[0] == '~':
		return -1
	case text[0]|0x20 >= 'a' && text[0]|0x20 <= 'z':
		return int(text[0])
	}
	return int(text[0]) + 256
}
