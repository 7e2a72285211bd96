package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// wildcard compiles a pattern as fnmatch(3) reads it: a star matches slashes and dots too.
func (p *process) wildcard(text string, foldCase bool) func(string) bool {
	const maxPattern, compiledCost = 4 << 10, 256
	if len(text) > maxPattern {
		p.exceed("a pattern is longer than %d bytes", maxPattern)
	}
	mode := pattern.EntireString
	if foldCase {
		mode |= pattern.NoGlobCase
	}
	p.spend(compiledCost * len(text))
	p.hold(compiledCost * len(text))
	expression, err := pattern.Regexp(text, mode)
	compiled, invalid := regexp.Compile(expression)
	if err != nil || invalid != nil {
		literal := unquote(text)
		return func(name string) bool { return name == literal }
	}
	return func(name string) bool {
		p.spend(len(name) * len(text))
		return compiled.MatchString(name)
	}
}

func isHidden(n *node) bool { return n.name[0] == '.' }

// expandGlob returns the paths that a pattern matches, as bash does with globstar on. It holds their memory.
func (p *process) expandGlob(glob string) (paths []string) {
	if glob = strings.ReplaceAll(glob, emptyQuotes, ""); !pattern.HasMeta(glob, 0) {
		return nil
	}
	found, parts, guessed := []visit{{node: p.dir}}, strings.Split(glob, "/"), false
	if parts[0] == "" {
		found, parts = []visit{{node: p.root, shown: "/"}}, parts[1:]
	}
	parts = slices.CompactFunc(parts, func(a, b string) bool { return a == "**" && b == a })
	for i, part := range parts {
		var next []visit
		add := func(n *node, shown string) {
			p.spend(stepCost + len(shown))
			p.hold(2*stringCost + len(shown))
			next = append(next, visit{node: n, shown: shown})
		}
		step := p.globStep(part, i == len(parts)-1, guessed, add)
		for _, from := range found {
			if p.spend(stepCost); from.isDir() {
				step(from)
			}
		}
		found, guessed = next, guessed || pattern.HasMeta(part, 0)
	}
	for _, match := range found {
		if match.shown != "" {
			paths = append(paths, match.shown)
		}
	}
	slices.Sort(paths)
	return paths
}

// globStep returns what adds the matches of one part of a pattern in a folder.
// Once a part was guessed, even an exact name finds only what is listed.
func (p *process) globStep(part string, last, guessed bool, add func(*node, string)) func(visit) {
	switch {
	case part == "**":
		return func(from visit) {
			for v := range p.walk(from.node, from.shown) {
				if v.depth == 0 && !guessed {
					add(v.node, join(v.shown, ""))
				} else if v.prune = v.depth > 0 && isHidden(v.node); !v.prune && (last || v.isDir()) {
					add(v.node, v.shown)
				}
			}
		}
	case pattern.HasMeta(part, 0):
		matches := p.wildcard(part, false)
		return func(from visit) {
			for _, child := range from.children {
				if (!isHidden(child) || part[0] == '.') && matches(child.name) {
					add(child, join(from.shown, child.name))
				}
			}
		}
	}
	name := unquote(part)
	return func(from visit) {
		switch child := from.byName[name]; {
		case name == "" || name == ".":
			add(from.node, join(from.shown, name))
		case name == "..":
			add(from.parent, join(from.shown, name))
		case child != nil && (child.listed || !guessed):
			add(child, join(from.shown, name))
		}
	}
}
