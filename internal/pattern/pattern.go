// Package pattern matches the regular expressions of grep, ripgrep and sed against texts in memory.
//
// It parses with regexp/syntax and runs the program itself, because package regexp has no \< or \>,
// takes only ASCII for word characters, cannot be interrupted and has no DFA.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// Syntax is a dialect of patterns.
type Syntax int

// The dialects. Perl is also Rust's, as far as both need no backtracking.
const (
	Basic Syntax = iota
	Extended
	Fixed
	Perl
	PathGlob
)

// Options say how patterns are read and what they must cover.
type Options struct {
	Syntax     Syntax
	IgnoreCase bool
	Word       bool // a match has no word character on either side
	Line       bool // a match is a whole line
	Escapes    bool // \n, \t and \r are control characters in Basic and Extended, as in sed
}

const (
	maxSourceBytes  = 8 << 10
	maxInstructions = 20_000
	maxGroups       = 9 // that report their place
)

var (
	errTooLarge      = errors.New("the pattern is too large: shorten it or lower its repeat counts")
	errBackReference = errors.New("back-references in a pattern are not supported: spell the repeated text out")
	errLookAround    = errors.New("look-ahead and look-behind are not supported: match the text around too, and pipe to grep -v or sed")
	errKeep          = errors.New(`\K is not supported: use sed -nE 's/.*before(wanted).*/\1/p'`)
)

// IsUnsupported reports whether an error of Compile is about a pattern that is valid elsewhere.
func IsUnsupported(err error) bool {
	return slices.Contains([]error{errTooLarge, errBackReference, errLookAround, errKeep}, err)
}

// Pattern is a compiled set of alternatives. It is safe for concurrent use.
type Pattern struct {
	program *syntax.Prog
	groups  int
	longest bool // POSIX prefers the longest match, Perl the first alternative
	filter  filter
	starts  byteSet // the bytes that a match can begin with
}

// Compile makes a pattern that matches wherever one of the sources does.
func Compile(sources []string, options Options) (*Pattern, error) {
	expression, err := translateAll(sources, options)
	if err != nil {
		return nil, err
	}
	flags := syntax.Perl
	if options.IgnoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := parse(expression, flags)
	if err != nil {
		return nil, err
	}
	if size(tree) > maxInstructions {
		return nil, errTooLarge
	}
	names := tree.CapNames()
	tree = tree.Simplify()
	program, err := syntax.Compile(tree)
	if err != nil {
		return nil, err
	}
	p := &Pattern{program: program, longest: options.Syntax != Perl, filter: newFilter(tree)}
	p.groups = resolveAssertions(program, names)
	p.starts = startBytes(program)
	return p, nil
}

// Groups is the number of parenthesised groups.
func (p *Pattern) Groups() int { return p.groups }

func translateAll(sources []string, options Options) (string, error) {
	if len(sources) == 0 {
		return `[^\s\S]`, nil
	}
	var alternatives []string
	length := 0
	for _, source := range sources {
		if length += len(source) + 1; length > maxSourceBytes {
			return "", errTooLarge
		}
		expression, err := translate(source, options)
		if err != nil {
			return "", err
		}
		alternatives = append(alternatives, "(?:"+expression+")")
	}
	expression := "(?:" + strings.Join(alternatives, "|") + ")"
	switch {
	case options.Line:
		return "(?m:^)" + expression + "(?m:$)", nil
	case options.Word:
		return marker(noWordBefore) + expression + marker(noWordAfter), nil
	}
	return expression, nil
}

func translate(source string, options Options) (string, error) {
	switch options.Syntax {
	case Fixed:
		return regexp.QuoteMeta(source), nil
	case Perl:
		return translatePerl(source)
	case PathGlob:
		return translateGlob(source)
	}
	return translatePOSIX(source, options)
}

// parse words errors without quoting the expression, which is not what the user wrote.
func parse(expression string, flags syntax.Flags) (*syntax.Regexp, error) {
	tree, err := syntax.Parse(expression, flags)
	var fault *syntax.Error
	if !errors.As(err, &fault) {
		return tree, err
	}
	switch fault.Code {
	case syntax.ErrLarge, syntax.ErrNestingDepth:
		return nil, errTooLarge
	case syntax.ErrInvalidRepeatSize:
		return nil, errors.New("invalid repeat count: the most is 1000, and the lower bound comes first")
	case syntax.ErrInvalidEscape, syntax.ErrInvalidRepeatOp, syntax.ErrMissingRepeatArgument:
		return nil, fmt.Errorf("%s: %s", fault.Code, fault.Expr)
	}
	return nil, fmt.Errorf("%s in the pattern", fault.Code)
}

// size estimates the instructions of a tree before its repeats are spelled out.
func size(tree *syntax.Regexp) int {
	total := 1
	if tree.Op == syntax.OpLiteral {
		total = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		total += size(sub)
	}
	if tree.Op == syntax.OpRepeat {
		total *= slices.Max([]int{tree.Min, tree.Max, 1})
	}
	return min(total, maxInstructions+1)
}
