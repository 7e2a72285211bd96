package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// posix translates a basic or extended expression, with GNU's additions, for regexp/syntax.
type posix struct {
	Options
	rest     string
	out      []byte
	open     []int // where each unclosed group begins in out
	operand  int   // where the operand of a repeat would begin in out, or -1
	repeated bool  // the operand ends in a repeat
	atStart  bool  // of the expression, a group or an alternative
}

var (
	errBracket = errors.New("unmatched [: write \\[ for a bracket")
	interval   = regexp.MustCompile(`^(?:0*(\d+))?(,?)(?:0*(\d+))?`)
	controls   = map[rune]rune{'n': '\n', 't': '\t', 'r': '\r'}
)

func translatePOSIX(source string, options Options) (string, error) {
	if !utf8.ValidString(source) {
		return "", errors.New("the pattern is not UTF-8")
	}
	t := posix{Options: options, rest: source, operand: -1, atStart: true}
	for t.rest != "" {
		if err := t.token(); err != nil {
			return "", err
		}
	}
	if len(t.open) > 0 {
		return "", errors.New("unmatched ( or \\(: close the group, or write [(] for a parenthesis")
	}
	return string(t.out), nil
}

func (t *posix) next() rune {
	r, width := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[width:]
	return r
}

func (t *posix) skip(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *posix) token() error {
	atStart := t.atStart
	t.atStart = false
	r := t.next()
	escaped := r == '\\'
	if escaped {
		if t.rest == "" {
			return errors.New("trailing backslash")
		}
		r = t.next()
	}
	extended := t.Syntax == Extended
	switch {
	case strings.ContainsRune("(){|+?", r) && escaped != extended, r == '*' && !escaped:
		return t.operator(r)
	case escaped:
		return t.escape(r)
	case r == '.':
		t.atom(`(?s:.)`)
	case r == '[':
		return t.bracket()
	case r == '^' && (extended || atStart):
		t.anchor("^")
	case r == '$' && (extended || t.rest == "" || strings.HasPrefix(t.rest, `\)`) || strings.HasPrefix(t.rest, `\|`)):
		t.anchor("$")
	default:
		t.literal(r)
	}
	return nil
}

func (t *posix) atom(expression string) {
	t.operand, t.repeated = len(t.out), false
	t.out = append(t.out, expression...)
}

func (t *posix) literal(r rune) { t.atom(regexp.QuoteMeta(string(r))) }

// anchor writes an assertion, which a basic expression cannot repeat.
func (t *posix) anchor(expression string) {
	t.atom(expression)
	if t.Syntax == Basic {
		t.operand = -1
	}
}

func (t *posix) operator(r rune) error {
	switch {
	case r == '(' || r == '|':
		if r == '(' {
			t.open = append(t.open, len(t.out))
		}
		t.out = append(t.out, byte(r))
		t.operand, t.atStart = -1, true
	case r == ')' && len(t.open) > 0:
		last := len(t.open) - 1
		t.atom(")")
		t.operand, t.open = t.open[last], t.open[:last]
	case r == ')' && t.Syntax == Basic:
		return errors.New("unmatched \\): write ) for a parenthesis")
	case r == ')', t.operand < 0 && t.Syntax == Basic:
		t.literal(r)
	case r == '{':
		return t.interval()
	default:
		t.repeat(string(r))
	}
	return nil
}

// repeat applies to all that precedes it, so a+? is (a+)? and not a lazy a+.
func (t *posix) repeat(operator string) {
	if t.operand < 0 {
		return
	}
	if t.repeated {
		t.out = append(slices.Insert(t.out, t.operand, []byte("(?:")...), ')')
	}
	t.out, t.repeated = append(t.out, operator...), true
}

func (t *posix) interval() error {
	closing := "}"
	if t.Syntax == Basic {
		closing = `\}`
	}
	bounds := interval.FindStringSubmatch(t.rest)
	switch {
	case bounds[0] != "" && t.skip(bounds[0]+closing):
		t.repeat("{" + cmp.Or(bounds[1], "0") + bounds[2] + bounds[3] + "}")
	case t.Syntax == Extended && (t.operand < 0 || !strings.HasPrefix(t.rest, closing)):
		t.literal('{')
	default:
		return errors.New("invalid repeat count in braces: write [{] for a brace")
	}
	return nil
}

func (t *posix) escape(r rune) error {
	switch r {
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return errBackReference
	case 'w', 'W', 's', 'S':
		t.atom(escapeClass(r))
	case 'b', 'B':
		t.anchor(`\` + string(r))
	case '<':
		t.anchor(marker(wordStart))
	case '>':
		t.anchor(marker(wordEnd))
	case '`':
		t.anchor(`\A`)
	case '\'':
		t.anchor(`\z`)
	default:
		if t.Escapes {
			r = cmp.Or(controls[r], r)
		}
		t.literal(r)
	}
	return nil
}

func (t *posix) bracket() error {
	var class strings.Builder
	class.WriteByte('[')
	if t.skip("^") {
		class.WriteByte('^')
	}
	if inside, _, _ := strings.Cut(t.rest, "]"); len(inside) > 2 && inside[0] == ':' && strings.HasSuffix(inside, ":") && !strings.Contains(inside, "[") {
		return errors.New("character class syntax is [[:space:]], not [:space:]")
	}
	for first := true; first || !t.skip("]"); first = false {
		members, err := t.members()
		if err != nil {
			return err
		}
		class.WriteString(members)
		if t.atRange() {
			return errors.New("invalid range end: put - last in the brackets")
		}
	}
	t.atom(class.String() + "]")
	return nil
}

func (t *posix) atRange() bool {
	return strings.HasPrefix(t.rest, "-") && !strings.HasPrefix(t.rest, "-]")
}

// members reads a named class, a range or one character.
func (t *posix) members() (string, error) {
	if t.skip("[:") {
		name, rest, closed := strings.Cut(t.rest, ":]")
		if !closed {
			return "", errBracket
		}
		if t.IgnoreCase && (name == "upper" || name == "lower") {
			name = "alpha"
		}
		if t.rest = rest; classes()[name] == "" || name[0] == '\\' {
			return "", fmt.Errorf("invalid character class name %q", name)
		}
		return classes()[name], nil
	}
	low, err := t.member()
	high := low
	if err == nil && t.atRange() {
		t.next()
		high, err = t.member()
	}
	if err == nil && high < low {
		err = errors.New("invalid range end: put - last in the brackets")
	}
	return runeRange(low, high), err
}

func (t *posix) member() (rune, error) {
	if t.rest == "" {
		return 0, errBracket
	}
	for _, mark := range []string{".", "="} {
		if t.skip("[" + mark) {
			if r := t.next(); t.skip(mark + "]") {
				return r, nil
			}
			return 0, errors.New("invalid collation character")
		}
	}
	r := t.next()
	if r == '\\' && t.Escapes && t.rest != "" && controls[rune(t.rest[0])] != 0 {
		r = controls[t.next()]
	}
	return r, nil
}
