package shell

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/pattern"
)

// A sedAddress is one of N, N~step, +N, $ and /pattern/.
type sedAddress struct {
	line, step     int
	relative, last bool
	matcher        *pattern.Matcher
}

func (a *sedAddress) isLine() bool { return a.matcher == nil && !a.last && a.step == 0 }

type sedCommand struct {
	from, to *sedAddress
	negated  bool
	name     byte
	number   int // q's status, which match s replaces, or the command that follows a block

	matcher       *pattern.Matcher
	replacement   []sedPart
	groups        int // the highest in the replacement
	global, print bool

	inRange, closed bool
	end             int // the line that a range with a number ends at
}

// A sedPart is text, then a group unless that is -1.
type sedPart struct {
	text  string
	group int
}

type sedParser struct {
	*process
	rest   string
	syntax pattern.Syntax
	recent *pattern.Matcher // what an empty pattern stands for
}

func (s *sedParser) script() (script []sedCommand) {
	var open []int
	for s.span("; \t\n"); s.rest != ""; s.span("; \t\n") {
		if s.rest[0] == '#' {
			_, s.rest, _ = strings.Cut(s.rest, "\n")
			continue
		}
		c := s.command()
		switch last := len(open) - 1; {
		case c.name == '{':
			open = append(open, len(script))
		case c.name == '}' && (last < 0 || c.from != nil):
			s.fail(1, "unexpected `}'")
		case c.name == '}':
			script[open[last]].number, open = len(script), open[:last]
		}
		script = append(script, c)
	}
	if len(open) > 0 {
		s.fail(1, "unmatched `{'")
	}
	return script
}

// span takes the leading characters that are in set.
func (s *sedParser) span(set string) (taken string) {
	rest := strings.TrimLeft(s.rest, set)
	taken, s.rest = s.rest[:len(s.rest)-len(rest)], rest
	return taken
}

// skip takes blanks, and prefix if it follows.
func (s *sedParser) skip(prefix string) (found bool) {
	s.span(" \t")
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *sedParser) atCommandEnd() bool {
	s.span(" \t")
	return s.rest == "" || strings.ContainsAny(s.rest[:1], ";\n}#")
}

func (s *sedParser) next(missing string) (b byte) {
	if s.rest == "" {
		s.fail(1, "%s", missing)
	}
	b, s.rest = s.rest[0], s.rest[1:]
	return b
}

func (s *sedParser) integer() (n int, found bool) {
	s.span(" \t")
	digits := s.span("0123456789")
	parsed, _ := strconv.ParseUint(digits, 10, 30) // the most there is, if out of range
	return int(parsed), digits != ""
}

func (s *sedParser) command() (c sedCommand) {
	if c.from = s.address(); c.from != nil && s.skip(",") {
		relative := s.skip("+")
		if c.to = s.address(); c.to == nil || relative && !c.to.isLine() {
			s.fail(1, "unexpected `,': an address is N, $, /pattern/ or, after a comma, +N")
		}
		c.to.relative = relative
	}
	if c.from != nil && c.from.isLine() && c.from.line == 0 {
		if c.inRange = true; c.to == nil || c.to.matcher == nil {
			s.fail(1, "invalid usage of line address 0")
		}
	}
	c.negated = s.skip("!")
	s.span(" \t")
	switch c.name = s.next("missing command"); c.name {
	case '{':
		return c
	case '}', 'p', 'd', '=':
	case 'q', 'Q':
		if c.number, _ = s.integer(); c.to != nil {
			s.fail(1, "command only uses one address")
		}
	case 's':
		s.substitution(&c)
	default:
		s.refuse("the command %q is not supported. The files are read-only, and the commands are: p d q Q = s { }", c.name)
	}
	if !s.atCommandEnd() {
		s.fail(1, "extra characters after command: %.20q", s.rest)
	}
	return c
}

func (s *sedParser) address() *sedAddress {
	if line, found := s.integer(); found {
		a := &sedAddress{line: line}
		if s.skip("~") {
			a.step, _ = s.integer()
		}
		return a
	}
	const unterminated = "unterminated address regex"
	delimiter := byte('/')
	switch {
	case s.skip("$"):
		return &sedAddress{last: true}
	case s.skip(`\`):
		delimiter = s.next(unterminated)
	case !s.skip("/"):
		return nil
	}
	source := s.patternUpTo(delimiter, unterminated)
	return &sedAddress{matcher: s.compiled(source, s.skip("I"))}
}

// sedBracket is the rest of a bracket expression, or all that is left if it has no end.
var sedBracket = regexp.MustCompile(`^\^?\]?(?:\[:[a-z]*:\]|[^]])*\]?`)

// patternUpTo reads past the delimiter, which does not count in brackets or after a backslash.
func (s *sedParser) patternUpTo(delimiter byte, unterminated string) string {
	var source []byte
	for {
		switch b := s.next(unterminated); b {
		case delimiter:
			return string(source)
		case '\\':
			if b = s.next(unterminated); b != delimiter {
				source = append(source, '\\')
			}
			source = append(source, b)
		case '[':
			inside := sedBracket.FindString(s.rest)
			source, s.rest = append(append(source, b), inside...), s.rest[len(inside):]
		default:
			source = append(source, b)
		}
	}
}

func (s *sedParser) compiled(source string, ignoreCase bool) *pattern.Matcher {
	if source != "" {
		s.recent = s.matcher(source, pattern.Options{Syntax: s.syntax, IgnoreCase: ignoreCase, Escapes: true}, 1)
	} else if s.recent == nil {
		s.fail(1, "no previous regular expression")
	}
	return s.recent
}

const unterminatedS = "unterminated `s' command"

func (s *sedParser) substitution(c *sedCommand) {
	delimiter := s.next(unterminatedS)
	source := s.patternUpTo(delimiter, unterminatedS)
	c.replacement = s.replacement(delimiter)
	ignoreCase := false
	for c.number = 1; !s.atCommandEnd(); {
		if n, found := s.integer(); found {
			if c.number = n; n == 0 {
				s.fail(1, "number option to `s' command may not be zero")
			}
			continue
		}
		switch {
		case s.skip("g"):
			c.global = true
		case s.skip("p"):
			c.print = true
		case s.skip("i") || s.skip("I"):
			ignoreCase = true
		case s.skip("w") || s.skip("e") || s.skip("m") || s.skip("M"):
			s.refuse("the flags of s are g, p, i and a number. The files are read-only")
		default:
			s.fail(1, "unknown option to `s'")
		}
	}
	c.matcher = s.compiled(source, ignoreCase)
	for _, part := range c.replacement {
		if c.groups = max(c.groups, part.group); c.groups > c.matcher.Groups() {
			s.fail(1, "invalid reference \\%d on `s' command's RHS", c.groups)
		}
	}
}

func (s *sedParser) replacement(delimiter byte) (parts []sedPart) {
	var text []byte
	endPart := func(group int) { parts, text = append(parts, sedPart{string(text), group}), nil }
	for {
		b := s.next(unterminatedS)
		escaped := b == '\\'
		if escaped {
			b = s.next(unterminatedS)
		}
		switch control := strings.IndexByte("afnrtv", b); {
		case !escaped && b == delimiter:
			endPart(-1)
			return parts
		case !escaped && b == '&':
			endPart(0)
		case !escaped || b == delimiter:
			text = append(text, b)
		case '0' <= b && b <= '9':
			endPart(int(b - '0'))
		case control >= 0:
			text = append(text, "\a\f\n\r\t\v"[control])
		case strings.IndexByte("LUlucdox", b) >= 0:
			s.refuse(`\%c in a replacement is not supported: write the character itself, or use tr for letter case`, b)
		default:
			text = append(text, b)
		}
	}
}
