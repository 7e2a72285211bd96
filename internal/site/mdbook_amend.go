package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

func (b *mdbook) amends(_ *source.Tree, file string) bool {
	return file == b.summaryFile || file == b.site.GeneratorPath
}

var (
	targetEscapes = strings.NewReplacer(" ", "%20", "(", `\(`, ")", `\)`, "<", `\<`, ">", `\>`, `\`, `\\`, "&", `\&`)
	labelMarkup   = regexp.MustCompile("[\\\\`*_\\[\\]<>&~]")
)

func (b *mdbook) linkTo(file string) string {
	return targetEscapes.Replace(source.RelativeTo(b.dir, file))
}

func (b *mdbook) moveEntries(a *amender, m Move) {
	s := b.openSummary(a)
	entry := b.chapter(a, s, m.From)
	switch {
	case entry == nil:
		return
	case !m.removed:
		target := b.linkTo(m.To)
		if strings.HasPrefix(entry.target, "./") {
			target = "./" + target
		}
		s.lines[entry.line] = entry.lead + entry.label + "(" + target + entry.rest
		b.save(a, s, m.From, m.To)
		return
	case entry.end > entry.line+1: // as a draft chapter, it keeps those within it in place
		s.lines[entry.line] = entry.lead + entry.label + "()"
	default:
		s.cut(entry)
	}
	b.save(a, s, m.From, "")
}

// cut takes out an entry's lines, and a blank one that would be doubled. It returns how many went.
func (s *summary) cut(entry *summaryEntry) int {
	start, end := entry.line, entry.end
	if start > 0 && strings.TrimSpace(s.lines[start-1]) == "" && (end == len(s.lines) || strings.TrimSpace(s.lines[end]) == "") {
		start--
	}
	s.lines = slices.Delete(s.lines, start, end)
	return end - start
}

// spot returns the line at which a place's entry goes, and what leads it there. The line is -1 if it stays.
func (b *mdbook) spot(a *amender, s *summary, p Place, own *summaryEntry) (line int, lead string, err error) {
	after := b.chapter(a, s, p.After)
	if p.After != "" && after == nil {
		return 0, "", notInGroup(p)
	}
	isOwn := func(entry *summaryEntry) bool {
		return own != nil && entry != nil && entry.line >= own.line && entry.line < own.end
	}
	withinItself := text.Problem{Path: p.File, Message: "a chapter cannot go within itself; name a place outside it"}
	if isOwn(after) {
		return 0, "", withinItself
	}
	if p.Group == "" {
		if after != nil {
			return after.end, after.lead, nil
		} else if own != nil {
			return -1, "", nil
		}
		// After the numbered chapters, since none may follow a closing one.
		line, lead = len(s.lines), "- "
		for _, entry := range s.entries {
			if entry.lead != "" && entry.lead == strings.TrimLeft(entry.lead, " \t") {
				line, lead = entry.end, entry.lead
			}
		}
		return line, lead, nil
	}
	// Any numbered chapter can take others within it.
	groups := slices.DeleteFunc(slices.Clone(s.entries), func(e summaryEntry) bool { return !e.isPart && strings.TrimSpace(e.lead) == "" })
	if groups, err = findGroups(p, groups, func(e summaryEntry) []string { return e.labels }); err != nil {
		return 0, "", err
	}
	for _, group := range groups {
		holds := func(entry *summaryEntry) bool {
			return entry != nil && entry.line > group.line && entry.line < group.end && len(entry.labels) == len(group.labels)+1
		}
		switch lead = cmp.Or(group.inner, strings.Repeat(" ", len(group.lead))+"- "); {
		case isOwn(&group):
			return 0, "", withinItself
		case holds(after):
			return after.end, after.lead, nil
		case after != nil && after.line == group.line:
			return group.line + 1, lead, nil
		case after == nil && holds(own):
			return -1, "", nil
		case after == nil:
			return group.end, lead, nil
		}
	}
	return 0, "", notInGroup(p)
}

func (b *mdbook) placeEntry(a *amender, p Place) error {
	s := b.openSummary(a)
	own := b.chapter(a, s, p.File)
	line, lead, err := b.spot(a, s, p, own)
	if err != nil {
		return err
	}
	label := "[" + labelMarkup.ReplaceAllString(cmp.Or(p.Label, a.title(p.File)), `\$0`) + "]"
	if own == nil {
		s.lines = slices.Insert(s.lines, line, lead+label+"("+b.linkTo(p.File)+")")
		b.save(a, s, "", p.File)
		return nil
	}
	if p.Label == "" {
		label = own.label
	}
	if line < 0 {
		line, lead = own.line, own.lead
	}
	moved := []string{lead + label + "(" + own.target + own.rest}
	for _, inner := range s.lines[own.line+1 : own.end] {
		// Chapters within it stay as far in from its own line.
		if indent := len(inner) - len(strings.TrimLeft(inner, " \t")); strings.TrimSpace(inner) != "" {
			inner = lead[:len(lead)-len(strings.TrimLeft(lead, " \t"))] + inner[min(indent, len(own.lead)-len(strings.TrimLeft(own.lead, " \t"))):]
		}
		moved = append(moved, inner)
	}
	switch {
	case len(moved) > 1 && strings.TrimSpace(lead) == "":
		return text.Problem{Path: p.File, Message: "it has chapters within it, so it has to be a numbered one; name a place among those"}
	case line == own.line || line == own.end:
		s.lines = slices.Replace(s.lines, own.line, own.end, moved...)
	case line > own.line:
		line -= s.cut(own)
		s.lines = slices.Insert(s.lines, line, moved...)
	default:
		s.cut(own)
		s.lines = slices.Insert(s.lines, line, moved...)
	}
	b.save(a, s, "", p.File)
	return nil
}

func (b *mdbook) keepAddresses(a *amender, m Move) {
	if m.ToAddress == "" && m.To != "" { // a file has no address until the summary lists it
		m.ToAddress = b.addressOf(m.To)
	}
	a.redirectInConfig(m, false)
	target := func(from string) string {
		if isWholeURL(m.ToAddress) {
			return m.ToAddress
		}
		return text.EscapePath(source.RelativeTo(path.Dir(path.Join(".", from)), path.Join(".", m.ToAddress)))
	}
	config, slash := a.settings(b.site.GeneratorPath), "/"
	var rules []writtenRule
	for _, rule := range config.Get("output", "html", "redirect").Items() {
		if !path.IsAbs(rule.Key) {
			slash = ""
		}
		redirect := mdbookRedirect(rule.Key, rule.Text())
		rules = append(rules, writtenRule{redirect.From, redirect.To, func(fragment string) { rule.Set(amend.Text(target(rule.Key) + fragment)) }, rule.Remove})
	}
	a.followRules(rules, m, func(end, address string) bool {
		name, _, _ := strings.Cut(text.UnescapePath(end), "#")
		return name == address || name == b.site.Base+address
	})
	// A book always has an index.html, and mdBook refuses to put a redirect over a file.
	if m.ToAddress != "" && m.ToAddress != m.FromAddress && m.FromAddress != "/index.html" {
		config.Add(amend.Field(slash+m.FromAddress[1:], amend.Text(target(m.FromAddress)+m.anchor)), "output", "html", "redirect")
	}
}
