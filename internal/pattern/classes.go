package pattern

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
)

const spaces = `\t-\r \x{1680}\x{2000}-\x{2006}\x{2008}-\x{200A}\x{2028}\x{2029}\x{205F}\x{3000}`

// classes are POSIX's named classes in a UTF-8 locale, and the complements that escapes need,
// each as the inside of a bracket expression.
var classes = sync.OnceValue(func() map[string]string {
	alnum := `\pL\p{Nl}\p{Nd}` + tableRanges(unicode.Other_Alphabetic)
	const control = `\p{Cc}\x{2028}\x{2029}`
	return map[string]string{
		"alnum":  alnum,
		"alpha":  complement(complement(alnum) + `0-9`),
		"blank":  complement(complement(spaces) + `\n-\r\x{2028}\x{2029}`),
		"cntrl":  control,
		"digit":  `0-9`,
		"graph":  complement(control + spaces),
		"lower":  `\p{Ll}` + tableRanges(unicode.Other_Lowercase),
		"print":  complement(control),
		"punct":  complement(control + spaces + alnum),
		"space":  spaces,
		"upper":  `\p{Lu}\p{Lt}` + tableRanges(unicode.Other_Uppercase),
		"xdigit": `0-9A-Fa-f`,
		`\w`:     alnum + "_",
		`\W`:     complement(alnum + "_"),
		`\s`:     spaces,
		`\S`:     complement(spaces),
	}
})

// escapeClass spells out \w, \W, \s or \S. A capital is the complement after letter case is
// folded, so it is written as a negation.
func escapeClass(letter rune) string {
	inside := classes()[`\`+string(unicode.ToLower(letter))]
	if unicode.IsUpper(letter) {
		return "[^" + inside + "]"
	}
	return "[" + inside + "]"
}

func runeRange(low, high rune) string { return fmt.Sprintf(`\x{%x}-\x{%x}`, low, high) }

func tableRanges(table *unicode.RangeTable) string {
	var out strings.Builder
	add := func(low, high, stride rune) {
		if stride == 1 {
			out.WriteString(runeRange(low, high))
			return
		}
		for r := low; r <= high; r += stride {
			out.WriteString(runeRange(r, r))
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return out.String()
}

func complement(inside string) string {
	class, err := syntax.Parse("[^"+inside+"]", syntax.Perl)
	if err != nil {
		panic(err) // only constants come here
	}
	var out strings.Builder
	for i := 0; i < len(class.Rune); i += 2 {
		out.WriteString(runeRange(class.Rune[i], class.Rune[i+1]))
	}
	return out.String()
}
