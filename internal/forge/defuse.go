package forge

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/text"
)

// gap is a space of no width. It breaks a command and leaves its look.
const gap = "\u200B"

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	link     = regexp.MustCompile(`https?://[^\s<>"'` + "`" + `]+`)

	// Each pattern has two groups, and the gap goes between them.
	commands = patterns(
		// Quick actions and bots' slash commands.
		`(^|[\s\p{Z}\x{FEFF}>])(/\S)`,
		// HTML, which could hide what follows, and entities, which could spell any command.
		`(<)([A-Za-z/!?])`,
		`(&)(#|\w+;)`,
	)
	skipChecks  = regexp.MustCompile(`(?i)(\[|\*\*\*|skip-)((?:skip|no)[ _-]\w+[\]*]|\w+[ _-]skip\]|checks:)`)
	closingWord = regexp.MustCompile(`(?i)clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?|reopen(?:s|ed)?`)
	// reference is what makes a closing word a command.
	reference = regexp.MustCompile(`^[^\pL\pN]*?(?:(?i:issues?)[^\pL\pN]*?)?(?:\S*[#!][\pN\\]|https?:|(?:[A-Z][A-Z0-9_]+|(?i:g[hl]))-\d|\[)`)
	// Servers can have closing words of their own, so numbers are broken too.
	issueNumber = regexp.MustCompile(`([#!])(\d)`)
)

func patterns(sources ...string) (compiled []*regexp.Regexp) {
	for _, source := range sources {
		compiled = append(compiled, regexp.MustCompile(source))
	}
	return compiled
}

// defuse returns text that reads the same, but in which no forge or bot finds a
// command. Code is not spared: bots read the raw text.
func defuse(s string) string {
	s = DefuseMessage(s) // a squashed commit takes the request's text
	for _, command := range commands {
		s = split(command, s)
	}
	return s
}

func split(command *regexp.Regexp, s string) string {
	return command.ReplaceAllString(s, "${1}"+gap+"${2}")
}

// DefuseMessage returns a commit message that reads the same, but closes no
// issue, mentions nobody and skips no check.
func DefuseMessage(s string) string {
	s = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) || string(r) == gap {
			return -1
		}
		return r
	}, lineEnds.Replace(s))
	s = split(skipChecks, breakClosingWords(s))
	var out strings.Builder
	at := 0
	for _, span := range append(link.FindAllStringIndex(s, -1), []int{len(s), len(s)}) {
		out.WriteString(split(issueNumber, strings.ReplaceAll(s[at:span[0]], "@", "@"+gap)))
		// A gap would break the link.
		out.WriteString(strings.ReplaceAll(s[span[0]:span[1]], "@", "%40"))
		at = span[1]
	}
	return out.String()
}

func breakClosingWords(s string) string {
	const reach = 512
	var out strings.Builder
	at := 0
	for _, word := range closingWord.FindAllStringIndex(s, -1) {
		rest := s[word[1]:min(len(s), word[1]+reach)]
		if rest == "" || !strings.ContainsRune(" \t\n:*_~`", rune(rest[0])) && rest[0] < unicode.MaxASCII {
			continue // part of a longer word, or of a path
		}
		// A run of spaces beyond the reach could hide the reference.
		if reference.MatchString(rest) || len(rest) == reach && len(strings.Fields(rest)) < 3 {
			out.WriteString(s[at:word[0]+1] + gap)
			at = word[0] + 1
		}
	}
	return out.String() + s[at:]
}

var backticks = regexp.MustCompile("`+")

// Code sets text, such as a path, as Markdown code on one line.
func Code(s string) string {
	s = text.OneLine(s)
	fence := "`"
	for _, run := range backticks.FindAllString(s, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}
