package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/pattern"
)

// searchOptions mean the same to grep and rg. Pages are text, so -a changes nothing.
const searchOptions = "e|regexp= F|fixed-strings i|ignore-case v|invert-match w|word-regexp x|line-regexp n|line-number c|count " +
	"l|files-with-matches o|only-matching q|quiet|silent H|with-filename m|max-count= A|after-context= B|before-context= C|context= " +
	"a|text line-buffered "

const grepOptions = searchOptions + "E|extended-regexp G|basic-regexp P|perl-regexp files-without-match|L no-messages|s h|no-filename " +
	"r|R|recursive|dereference-recursive null|Z include= exclude= exclude-dir= no-ignore-case no-group-separator " +
	"I binary-files= color|colour=? #"

// grepAs makes grep, egrep or fgrep, which differ in the option that they imply.
func grepAs(implied string) command {
	return func(p *process) int {
		o := p.parse(grepOptions)
		syntaxes := map[string]pattern.Syntax{"G": pattern.Basic, "E": pattern.Extended, "F": pattern.Fixed, "P": pattern.Perl}
		chosen := cmp.Or(implied, o.last("G", "E", "F", "P"), "G")
		for name := range syntaxes {
			if name != chosen && o.has(name) {
				p.fail(statusTrouble, "conflicting matchers specified")
			}
		}
		sources := strings.Split(strings.Join(p.patternsIn(&o), "\n"), "\n")
		hopeless := p.number(o, "m", 1) == 0 || o.has("v") && !o.has("w", "x") && strings.Join(sources, "") == ""
		if hopeless && reportIn(o) != reportNotMatching {
			return 1 // GNU's reads no file then, and prints no counts
		}
		s := newSearch(p, o, sources, pattern.Options{Syntax: syntaxes[chosen], IgnoreCase: o.last("i", "no-ignore-case") == "i"})
		grepFiles(s, o)
		s.flush()
		return s.status(s.selected)
	}
}

func grepFiles(s *search, o options) {
	files, folders := s.nameRules(o, "include", "exclude"), s.nameRules(o, "exclude-dir")
	walk := func(folder *node, shown string) {
		s.names = o.last("H", "h") != "h"
		for v := range s.walk(folder, shown) {
			if v.isDir() {
				v.prune = v.depth > 0 && !folders.admit(v.name)
			} else if files.admit(v.name) {
				s.add(v.shown, v.text)
			}
		}
	}
	s.names = o.last("H", "h") == "H" || len(o.operands) > 1 && !o.has("h")
	if len(o.operands) == 0 && o.has("r") {
		walk(s.dir, "")
		return
	}
	for _, name := range orStdin(o.operands) {
		switch folder := s.operand(name, "(standard input)", func() bool { return files.admit(suffixes(name)...) }); {
		case folder == nil || !folders.admit(suffixes(name)...):
		case o.has("r"):
			walk(folder, name)
		default:
			s.complain(name, errIsDir)
			s.add(name, "")
		}
	}
}

// suffixes are a path and what follows each of its slashes.
func suffixes(name string) []string {
	all := []string{name}
	for i := range len(name) - 1 {
		if name[i] == '/' && name[i+1] != '/' {
			all = append(all, name[i+1:])
		}
	}
	return all
}

type nameRule struct {
	matches func(string) bool
	include bool
}

type nameRules []nameRule

func (p *process) nameRules(o options, names ...string) (rules nameRules) {
	for _, given := range o.given {
		if slices.Contains(names, given.name) {
			if given.name == "exclude-dir" && len(given.value) > 1 {
				given.value = strings.TrimRight(given.value, "/")
			}
			rules = append(rules, nameRule{p.wildcard(given.value, false), given.name == "include"})
		}
	}
	return rules
}

// admit follows the last rule that matches one of a file's names. If none does, the file
// is in unless the first rule is one that includes.
func (rules nameRules) admit(names ...string) bool {
	for _, rule := range slices.Backward(rules) {
		if slices.ContainsFunc(names, rule.matches) {
			return rule.include
		}
	}
	return len(rules) == 0 || !rules[0].include
}
