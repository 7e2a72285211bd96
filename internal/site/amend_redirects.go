package site

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/text"
)

// A writtenRule is a redirect as some file has it. Both ends are as they are in a Redirect.
type writtenRule struct {
	from, to string
	// retarget sends it to the new page, at a "#fragment" or "".
	retarget func(fragment string)
	remove   func()
}

// leadsTo reports whether one end of a redirect is an address, in any spelling.
func (s *Site) leadsTo(end, address string) bool {
	end = strings.TrimPrefix(end, s.Origin+s.Base+"/")
	if i := strings.IndexAny(end, "#?"); i >= 0 {
		end = end[:i]
	}
	if address == "" || isWholeURL(end) {
		return false
	}
	route := Route(text.UnescapePath(end))
	return route == Route(address) || s.Base != "" && route == Route(s.Base+address)
}

// followRules points the rules that lead to a page at its new place, so that
// none forms a chain, and removes those that would hide it or lead nowhere.
func (a *amender) followRules(rules []writtenRule, m Move, same func(end, address string) bool) {
	// From the end, so that a YAML alias goes before its anchor.
	for _, rule := range slices.Backward(rules) {
		_, fragment, hasFragment := strings.Cut(rule.to, "#")
		if hasFragment {
			fragment = "#" + fragment
		}
		isWhole := !strings.ContainsAny(rule.from, "#?")
		switch {
		case isWhole && m.ToAddress != "" && (same(rule.from, m.FromAddress) || same(rule.from, m.ToAddress) && (!m.removed || same(rule.to, m.FromAddress))):
			rule.remove()
		case !same(rule.to, m.FromAddress):
		case m.ToAddress == "":
			rule.remove()
		case m.removed:
			rule.retarget(m.anchor)
		default:
			rule.retarget(fragment)
		}
	}
}

// changesRoute reports whether a page's old address no longer reaches it.
func (m Move) changesRoute() bool {
	return m.ToAddress == "" || Route(m.FromAddress) != Route(m.ToAddress)
}

// target returns where a page's readers go, spelled as an older link to it is: with or without the site's origin and base.
func (s *Site) target(m Move, older string) string {
	if isWholeURL(m.ToAddress) {
		return m.ToAddress
	}
	for _, prefix := range []string{s.Origin + s.Base, s.Base} {
		if rest, ok := strings.CutPrefix(older, prefix); ok && path.IsAbs(rest) && Route(text.UnescapePath(strings.Split(rest, "#")[0])) == Route(m.FromAddress) {
			return prefix + text.EscapePath(m.ToAddress)
		}
	}
	return text.EscapePath(m.ToAddress)
}

var patternStart = regexp.MustCompile(`\*|/:|\(`)

// mayMatch reports whether a rule's start is a pattern that an address may fit.
func (s *Site) mayMatch(from, address string) bool {
	at := patternStart.FindStringIndex(from)
	if at == nil {
		return false
	}
	fixed := from[:at[1]-1]
	return strings.HasPrefix(address+"/", fixed) || strings.HasPrefix(s.Base+address+"/", fixed)
}

// redirectInList keeps a list of mappings, each of one path and another, in
// step with a move. If start is set the new rule is added, by start where there is no list.
func (a *amender) redirectInList(list *amend.Node, fromKey, toKey string, m Move, start func(rule *amend.Node)) {
	if !m.changesRoute() {
		return
	}
	var rules []writtenRule
	for _, item := range list.Items() {
		to := item.Get(toKey)
		rules = append(rules, writtenRule{item.Get(fromKey).Text(), to.Text(), func(fragment string) {
			to.Set(amend.Text(a.site.target(m, to.Text()) + fragment))
		}, item.Remove})
	}
	a.followRules(rules, m, a.site.leadsTo)
	if start == nil || m.ToAddress == "" || a.isPattern(m) {
		return
	}
	rule := amend.MapOf(amend.Field(fromKey, amend.Text(text.EscapePath(m.FromAddress))), amend.Field(toKey, amend.Text(a.site.target(m, "")+m.anchor)))
	// The first rule that matches counts.
	switch i := slices.IndexFunc(list.Items(), func(item *amend.Node) bool { return a.site.mayMatch(item.Get(fromKey).Text(), m.FromAddress) }); {
	case i >= 0:
		list.Insert(i, rule)
	case list.Is(amend.List):
		list.Insert(len(list.Items()), rule)
	default:
		start(rule)
	}
}

// isPattern reports an old address that a redirect would take for a pattern.
func (a *amender) isPattern(m Move) bool {
	if !strings.HasSuffix(Route(m.FromAddress), "*") && !strings.Contains(m.FromAddress, "/:") {
		return false
	}
	a.tell("%s gets no redirect, because it would be read as a pattern; add one where the site is hosted", m.FromAddress)
	return true
}

// redirectInConfig keeps the redirects of docent.yaml in step, and may add the new one there.
func (a *amender) redirectInConfig(m Move, add bool) {
	var start func(*amend.Node)
	if add && a.site.mayHaveConfig(a.tree) {
		start = func(rule *amend.Node) { a.config().Append(rule, "redirects") }
	} else if add && m.ToAddress != "" && m.changesRoute() {
		a.tell("%s: make this file with the exclusions of the docent.yaml above it, and under redirects add from: %s, to: %s",
			a.site.configFile(), amend.Quote(m.FromAddress), amend.Quote(m.ToAddress+m.anchor))
	}
	list := a.config().Get("redirects")
	had := len(list.Items())
	if a.redirectInList(list, "from", "to", m, start); had > 0 && len(list.Items()) == 0 {
		list.Remove()
	}
}

// redirectByHand serves agents from docent.yaml, and says what the real site needs.
func (a *amender) redirectByHand(m Move, instruction string) {
	if a.redirectInConfig(m, true); m.ToAddress != "" && m.changesRoute() {
		a.tell("%s; until then only Docent redirects the old address", instruction)
	}
}

// atHost is the instruction for a site that has no redirects of its own.
func (s *Site) atHost(m Move) string {
	return fmt.Sprintf("where the site is hosted, redirect %s to %s", s.Base+text.EscapePath(m.FromAddress), s.hostedTarget(m)+m.anchor)
}

// hostedTarget is the new address as a host sees it.
func (s *Site) hostedTarget(m Move) string {
	if isWholeURL(m.ToAddress) {
		return m.ToAddress
	}
	return s.Base + text.EscapePath(m.ToAddress)
}

func (d defaults) keepAddresses(a *amender, m Move) {
	if d.site.Origin == "" { // Docent is all that is known to serve it
		a.redirectInConfig(m, true)
	} else {
		a.redirectByHand(m, d.site.atHost(m))
	}
}

var redirectsLine = regexp.MustCompile(`^(\x{FEFF}?[ \t]*)([^\s#]\S*)[ \t]+(\S+)(?:[ \t]+3\S*)?\s*(?:\s#.*\s*)?$`)

// redirectInFile edits a _redirects file, whose paths start with the site's base.
func (a *amender) redirectInFile(file string, m Move) {
	if !m.changesRoute() {
		return
	}
	content := string(a.read(file))
	lines, newline := slices.Collect(strings.Lines(content)), amend.Newline(content)
	var rules []writtenRule
	for i, line := range lines {
		if at := redirectsLine.FindStringSubmatchIndex(line); at != nil {
			to := line[at[6]:at[7]]
			rules = append(rules, writtenRule{line[at[4]:at[5]], to, func(fragment string) {
				lines[i] = line[:at[6]] + a.site.target(m, to) + fragment + line[at[7]:]
			}, func() { lines[i] = strings.TrimRight(line[:at[3]], " \t") }})
		}
	}
	if a.followRules(rules, m, a.site.leadsTo); m.ToAddress != "" && !a.isPattern(m) {
		rule := a.site.Base + text.EscapePath(m.FromAddress) + " " + a.site.hostedTarget(m) + m.anchor + " 301" + newline
		i := slices.IndexFunc(lines, func(line string) bool {
			fields := strings.Fields(strings.TrimPrefix(line, "\uFEFF"))
			return len(fields) > 1 && path.IsAbs(fields[0]) && a.site.mayMatch(fields[0], m.FromAddress)
		})
		if i < 0 {
			if i = len(lines); i > 0 && strings.Trim(lines[i-1], "\uFEFF") != "" && !strings.HasSuffix(lines[i-1], "\n") {
				rule = newline + rule
			}
		} else if rest, marked := strings.CutPrefix(lines[i], "\uFEFF"); marked {
			rule, lines[i] = "\uFEFF"+rule, rest
		}
		lines = slices.Insert(lines, i, rule)
	}
	a.texts[file] = strings.Join(lines, "")
}
