package lookup

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/text"
)

var (
	numbering    = regexp.MustCompile(`^\d+[.)] `)
	keywords     = regexp.MustCompile(`^(?:(?:new|async|static|class|interface|function|func|fn|def|type|enum|struct|trait|const|(?:Class|Event|Static method):) )+`)
	namePattern  = regexp.MustCompile(`^(?:--?|[.#@$:])?[\pL_$][\pL\d_$]*(?:(?:::|->|\[\w*\]\.|[.#:/-])[\pL\d_$]+)*!?`)
	joiner       = regexp.MustCompile(`^(?:,? (?:and|or|&) |, ?| ?[/|] ?)`)
	subcommands  = regexp.MustCompile(`^(?: [a-z][a-z\d-]*)+`)
	laterFlags   = regexp.MustCompile(`(?:[,/|] ?| or | and )(--?\pL[\w.-]*)`)
	placeholders = regexp.MustCompile(`\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}| (?:or|and) `)
	sentence     = regexp.MustCompile(`(?: [a-z]+){3}`)
	twoWords     = regexp.MustCompile(` [a-z]+,? [a-z]`)
	product      = regexp.MustCompile(`^(?:[a-z]+[A-Z]{2,}|[a-z][A-Z][a-z]+)\d*$`) // macOS, gRPC, jQuery
	endings      = text.WordSet(".js .mjs .ts .json .md .txt .html .yaml .yml .toml .xml .py .sh .exe .java .config .conf .log .zip .com .org .net .io .dev .ai .x")
)

// A signature is a heading or a term that is made of names and nothing else.
type signature struct {
	names []string
	// distinct is set if it could not be a word of prose or the name of a product.
	distinct bool
}

// parseSignature reads a line of plain text. One that was written as code may
// have anything after a name, and may name a command of several words.
func parseSignature(line string, isCode bool) (s signature) {
	if line == "" || len(line) > 2*maxName {
		return s
	}
	rest := line[len(numbering.FindString(line)):]
	for {
		rest = rest[len(keywords.FindString(rest)):]
		isTag := strings.HasPrefix(rest, "<") && strings.Contains(rest, ">")
		if isTag {
			rest = rest[1:]
		}
		name := namePattern.FindString(rest)
		if name == "" {
			return signature{}
		}
		rest = rest[len(name):]
		if name[0] == '-' {
			if !isCode && twoWords.MatchString(placeholders.ReplaceAllString(rest, "|")) {
				return signature{}
			}
			s.names, s.distinct = append(s.names, name), true
			for _, m := range laterFlags.FindAllStringSubmatch(rest, -1) {
				s.names = append(s.names, m[1])
			}
			return s
		}
		if isTag {
			_, rest, _ = strings.Cut(rest, ">")
		} else if words := subcommands.FindString(rest); isCode && !joiner.MatchString(rest) && name == strings.ToLower(name) {
			name, rest = name+words, rest[len(words):]
		}
		isCall := strings.HasPrefix(rest, "(") && !strings.HasPrefix(rest, "(s)")
		isTyped := strings.HasPrefix(rest, " [") && startsLower(name)
		s.names = append(s.names, name)
		s.distinct = s.distinct || isCode || isTag || isCall || isTyped || isDistinct(name) && (name[0] != '.' || hasHump(name))
		rest = skipBrackets(rest)
		if join := joiner.FindString(rest); join != "" {
			rest = rest[len(join):]
			continue
		}
		returns := isCall && (strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, " ->") || strings.HasPrefix(rest, " =>") || strings.HasPrefix(rest, " ⇒"))
		if !returns && (!isCode && strings.ContainsFunc(rest, unicode.IsLetter) || sentence.MatchString(rest)) {
			return signature{}
		}
		if !isCode && len(s.names) > 1 && slices.ContainsFunc(s.names, isCapitalised) {
			return signature{} // "publicDir and Assets"
		}
		return s
	}
}

// skipBrackets drops the parameters, types and badges that follow a name.
func skipBrackets(s string) string {
	depth := 0
	for i, c := range s {
		switch {
		case strings.ContainsRune("([<{", c):
			depth++
		case strings.ContainsRune(")]>}", c) && depth > 0:
			if c != '>' || !strings.ContainsAny(s[i-1:i], "=-") {
				depth--
			}
		case depth > 0, c == '?':
		case c != ' ' || !strings.ContainsAny(text.Head(s[i+1:], 1), "([<{"):
			return s[i:]
		}
	}
	return ""
}

func startsLower(name string) bool { return strings.IndexFunc(name, unicode.IsLower) == 0 }

// isCapitalised is true of "Options", and not of "InlineConfig".
func isCapitalised(name string) bool {
	return strings.IndexFunc(name, unicode.IsUpper) == 0 && !hasHump(name) && !isDistinct(name)
}

func hasHump(name string) bool {
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			return true
		}
		previous = c
	}
	return false
}

func isDistinct(name string) bool {
	switch {
	case endings[strings.ToLower(path.Ext(name))] || strings.Contains(name, "/") || name == ".NET":
		return false
	case strings.ContainsAny(name, "_$#") || strings.Contains(name, "::"):
		return true
	case strings.Contains(name, "."):
		after := name[strings.LastIndex(name, ".")+1:]
		return len(after) > 1 && !unicode.IsDigit(rune(after[0]))
	}
	return startsLower(name) && hasHump(name) && !product.MatchString(name)
}

// segments splits a name or a query at any separator, without arguments, types or a flag's dashes.
func segments(name string) (parts []string) {
	name = strings.TrimLeft(strings.ReplaceAll(name, "->", "."), "<[( ")
	var kept strings.Builder
	for name != "" {
		i := strings.IndexAny(name, "([<{=")
		if i < 0 {
			i = len(name)
		}
		if kept.WriteString(name[:i]); strings.HasPrefix(name[i:], "=") {
			break
		}
		name = skipBrackets(name[i:])
	}
	for part := range strings.FieldsFuncSeq(kept.String(), func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`.#:/\>)]'",;?!`, c) }) {
		if part = strings.TrimLeft(part, "-@"); part != "" {
			parts = append(parts, part)
		}
	}
	if i := slices.Index(parts, "prototype"); i > 0 && i < len(parts)-1 {
		parts = slices.Delete(parts, i, i+1)
	}
	return parts
}

var wordJoints = strings.NewReplacer("-", "", "_", "", "$", "")

// fold is the same for testTimeout, test-timeout and TEST_TIMEOUT.
func fold(segment string) string { return wordJoints.Replace(strings.ToLower(segment)) }
