package shell

import (
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxBraceWords = 10_000
	// stringCost is the memory that a string takes in a growing list, besides its bytes.
	stringCost = 48
)

// fields expands words into arguments, and holds their memory.
func (p *process) fields(words ...*syntax.Word) (fields []string) {
	for _, word := range words {
		if first, ok := word.Parts[0].(*syntax.Lit); ok && (first.Value == "~" || strings.HasPrefix(first.Value, "~/")) {
			p.refuse("~ is not supported. The docs are under /.")
		}
		split := *word
		syntax.SplitBraces(&split)
		for _, pattern := range p.patterns(split.Parts) {
			if matches := p.expandGlob(pattern); len(matches) > 0 {
				fields = append(fields, matches...)
			} else if pattern != "" {
				fields = append(fields, unquote(pattern))
			}
		}
	}
	return fields
}

// emptyQuotes stands for "" in a pattern, since that makes an argument and nothing does not.
// No argument can hold this byte.
const emptyQuotes = "\x00"

// patterns expands braces. In its results, a backslash is before each special character that was quoted.
func (p *process) patterns(parts []syntax.WordPart) []string {
	patterns := []string{""}
	for _, part := range parts {
		endings := p.alternatives(part)
		p.boundBraces(len(patterns) * len(endings))
		longer := make([]string, 0, len(patterns)*len(endings))
		for _, pattern := range patterns {
			for _, ending := range endings {
				p.spend(len(pattern) + len(ending))
				p.hold(stringCost + len(pattern) + len(ending))
				longer = append(longer, pattern+ending)
			}
		}
		patterns = longer
	}
	return patterns
}

func (p *process) boundBraces(words int) {
	if words > maxBraceWords {
		p.exceed("braces make more than %d words", maxBraceWords)
	}
}

func (p *process) alternatives(part syntax.WordPart) (all []string) {
	var quoted string
	switch part := part.(type) {
	case *syntax.Lit:
		return []string{part.Value}
	case *syntax.BraceExp:
		if part.Sequence {
			return p.sequence(part.Elems)
		}
		for _, word := range part.Elems {
			all = append(all, p.patterns(word.Parts)...)
			p.boundBraces(len(all))
		}
		return all
	case *syntax.SglQuoted:
		if quoted = part.Value; part.Dollar {
			quoted, _, _ = strings.Cut(p.decodeEscapes(quoted, dollarEscapes), "\x00")
		}
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			quoted += inDoubleQuotes.Replace((&syntax.Word{Parts: []syntax.WordPart{inner}}).Lit())
		}
	}
	if quoted == "" {
		return []string{emptyQuotes}
	}
	return []string{quoteSpecials.Replace(quoted)}
}

var (
	inDoubleQuotes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")
	quoteSpecials  = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)
)

func unquote(pattern string) string {
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		if pattern[i] != emptyQuotes[0] {
			out.WriteByte(pattern[i])
		}
	}
	return out.String()
}

// sequence expands {1..9}, {01..10..3} or {a..e}.
func (p *process) sequence(bounds []*syntax.Word) (words []string) {
	numbers, width, letters := []int64{0, 0, 1}, 0, false
	for i, bound := range bounds {
		text := bound.Lit()
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil && len(text) != 1 {
			p.exceed("%s is too large for braces", text)
		} else if err != nil {
			n, letters = int64(text[0]), true
		}
		if digits := strings.TrimPrefix(text, "-"); i < 2 && len(digits) > 1 && digits[0] == '0' {
			width = max(len(bounds[0].Lit()), len(bounds[1].Lit()))
		}
		numbers[i] = n
	}
	from, to, step := numbers[0], numbers[1], max(numbers[2], -numbers[2], 1)
	if from > to {
		step = -step
	}
	p.boundBraces(int(min((to-from)/step, maxBraceWords)) + 1)
	for n := from; min(from, to) <= n && n <= max(from, to); n += step {
		if letters {
			words = append(words, quoteSpecials.Replace(string(rune(n))))
		} else {
			words = append(words, fmt.Sprintf("%0*d", width, n))
		}
	}
	return words
}
