package reader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/compare"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var getChangesTool = mcpserver.Tool{
	Name: "get_changes", Title: "Compare versions",
	Description: "Pages and sections that differ between two versions, with diffs. Use it when upgrading.",
}

type getChangesArgs struct {
	From   string `json:"from" required:"true" max:"200" help:"Old version."`
	To     string `json:"to" max:"200" help:"New version."`
	Prefix string `json:"prefix" max:"2048"`
	URL    string `json:"url" max:"2048" help:"One page's whole diff."`
	Cursor string `json:"cursor"`
	pins
}

// scope pins the later version, which is the one that the reply describes.
func (a getChangesArgs) scope() scope {
	a.Version = cmp.Or(strings.TrimSpace(a.To), a.Version)
	return a.pins.scope()
}

const (
	maxListedSections = 15
	maxListedDiff     = 800 // characters
	// Sections and the diff follow each other through the parts of one page's reply.
	maxSectionsPerPart = 100
	maxDiffPerPart     = defaultReadCharacters
)

// A versionPair is the editions to compare: one project in one locale.
type versionPair struct{ from, to *snapshot.Edition }

func (v view) getChanges(args getChangesArgs) (*getChangesReply, error) {
	if _, err := versionAxis.narrow(v.editions, args.Version); err != nil {
		return nil, mcpserver.Invalid("Leave version out.", `Arguments "version" and "to" name different versions.`)
	}
	pairs, err := v.versionPairs(args.From)
	if err != nil {
		return nil, err
	}
	pair, changes, err := v.selectChanges(pairs, args)
	if err != nil {
		return nil, err
	}
	p, err := v.pager(args.Cursor, "changes", pair.from.Version.Name, args.Prefix, args.URL)
	if err != nil {
		return nil, err
	}
	reply := &getChangesReply{From: pair.from.Version.Name, To: pair.to.Version.Name, Changes: []pageChange{}}
	reply.cite(v, pair.to)
	reply.cite(v, pair.from)
	for _, c := range changes {
		reply.Counts.add(c.Kind)
	}
	if strings.TrimSpace(args.URL) != "" {
		reply.Total = 1
		reply.addWhole(changes[0], p)
		return reply, nil
	}
	changes = slices.DeleteFunc(changes, func(c compare.Change) bool { return c.Kind == compare.Same })
	room := safeReplyBytes - len(reply.Markdown()) - len(diffAdvice)
	for _, c := range stretch(p, changes, len(changes)) {
		entry := summarize(c)
		if room -= len(mcpserver.JSON(entry)); room < 0 && len(reply.Changes) > 0 {
			break
		}
		reply.Changes = append(reply.Changes, entry)
	}
	reply.Total, reply.NextCursor = len(changes), p.next(len(reply.Changes), len(changes))
	return reply, nil
}

// versionPairs matches each project's first version in the view with the named one, locale by locale.
func (v view) versionPairs(from string) (pairs []versionPair, err error) {
	earlier, err := versionAxis.narrow(slices.DeleteFunc(slices.Clone(v.snapshot.Editions), func(e *snapshot.Edition) bool {
		return !slices.ContainsFunc(v.editions, func(to *snapshot.Edition) bool { return counterparts(e, to) })
	}), from)
	if err != nil {
		return nil, err
	}
	for _, e := range earlier {
		pairs = append(pairs, versionPair{e, v.editions[slices.IndexFunc(v.editions, func(to *snapshot.Edition) bool { return counterparts(e, to) })]})
	}
	return pairs, nil
}

func counterparts(a, b *snapshot.Edition) bool {
	return a.Project == b.Project && a.Locale.Name == b.Locale.Name
}

// selectChanges returns the pair that the call's url or prefix is in, else the
// first, and those of its pages that the call is about.
func (v view) selectChanges(pairs []versionPair, args getChangesArgs) (versionPair, []compare.Change, error) {
	both := view{snapshot: v.snapshot}
	for _, pair := range pairs {
		both.editions = append(both.editions, pair.to, pair.from)
	}
	pairOf := func(e *snapshot.Edition) versionPair { return pairs[slices.Index(both.editions, e)/2] }
	if strings.TrimSpace(args.URL) != "" {
		both.named = true
		match, err := both.page(args.URL)
		if err != nil {
			return versionPair{}, nil, err
		}
		pair := pairOf(match.Edition)
		return pair, slices.DeleteFunc(compare.Editions(pair.from, pair.to), func(c compare.Change) bool {
			return (match.Edition != pair.to || c.To != match.Page) && (match.Edition != pair.from || c.From != match.Page)
		}), nil
	}
	parts, err := both.span(args.Prefix)
	if err != nil {
		return versionPair{}, nil, err
	}
	if len(parts) > 1 {
		failure := mcpserver.Invalid("Pass one of the candidates as project.", "Several projects have version %q.", args.From)
		for _, part := range parts {
			failure.Candidates = append(failure.Candidates, part.Project.Name)
		}
		return versionPair{}, nil, failure
	}
	pair := pairOf(parts[0].Edition)
	changes := slices.DeleteFunc(compare.Editions(pair.from, pair.to), func(c compare.Change) bool { return !c.Listed() })
	if parts[0].allowed != nil {
		changes = compare.Under(changes, args.Prefix, parts[0].Under(args.Prefix, true) != nil)
	}
	return pair, changes, nil
}

// summarize describes a page for the list. What it leaves out, it counts.
func summarize(c compare.Change) pageChange {
	entry := describeChange(c)
	if c.From == nil || c.To == nil {
		return entry
	}
	sections, diff := c.Sections(), c.Diff()
	entry.addSections(sections[:min(len(sections), maxListedSections)])
	entry.SectionsOmitted = len(sections) - len(entry.Sections)
	entry.LinesAdded, entry.LinesRemoved = diff.Added, diff.Removed
	if length := text.Length(diff.Text); length > maxListedDiff {
		entry.DiffOmitted = length
	} else {
		entry.Diff = diff.Text
	}
	return entry
}

// addWhole adds one part of a page's changes. The pager counts its sections,
// then the characters of its diff.
func (r *getChangesReply) addWhole(c compare.Change, p pager) {
	entry, sections, diff := describeChange(c), c.Sections(), c.Diff()
	entry.LinesAdded, entry.LinesRemoved = diff.Added, diff.Removed
	entry.addSections(stretch(p, sections, maxSectionsPerPart))
	taken := len(entry.Sections)
	if at := p.offset + taken - len(sections); at >= 0 {
		rest := diff.Text[len(text.Head(diff.Text, at)):]
		if entry.Diff = text.Head(rest, maxDiffPerPart); len(entry.Diff) < len(rest) {
			entry.Diff = text.AtBreak(entry.Diff)
		}
		taken += text.Length(entry.Diff)
	}
	r.Changes, r.NextCursor = append(r.Changes, entry), p.next(taken, len(sections)+text.Length(diff.Text))
}
