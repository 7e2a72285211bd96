package author

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/pattern"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var searchTool = mcpserver.Tool{
	Name: "authoring_search", Title: "Search a branch",
	Description: "Find the files to edit. By default, the pages of a branch ranked as readers would find them. " +
		"With regex, every source line that matches, in drafts, partials, versions and translations too.",
}

type searchArgs struct {
	Query  string `json:"query" required:"true" verbatim:"true" max:"2000"`
	Regex  bool   `json:"regex" help:"Take query as an RE2 regular expression for one line; (?i) ignores case."`
	Prefix string `json:"prefix" max:"1024" help:"Only paths that start with this."`
	Limit  int    `json:"limit" default:"10" min:"1" max:"100"`
	Offset int    `json:"offset"`
	onBranch
}

type searchReply struct {
	branchCommit
	Results    []hit `json:"results"`
	Total      int   `json:"total"`
	NextOffset *int  `json:"nextOffset"`
}

type hit struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Title   string `json:"title,omitempty"`
	Section string `json:"section,omitempty"`
	Snippet string `json:"snippet"`
}

const snippetSize = 200

func (s *Server) search(ctx context.Context, args *searchArgs) (*searchReply, error) {
	if strings.TrimSpace(args.Query) == "" && (!args.Regex || args.Query == "") {
		return nil, mcpserver.Invalid("Send words or a pattern.", `Argument "query" must not be empty.`)
	}
	w, err := s.workspace(args.Branch)
	if err != nil {
		return nil, err
	}
	args.Prefix = strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(args.Prefix), "./"), "/")
	reply := &searchReply{branchCommit: w.at(), Results: []hit{}}
	if args.Regex {
		err = w.grep(ctx, args, reply)
	} else {
		w.rank(args, reply)
	}
	if next := args.Offset + len(reply.Results); next < reply.Total {
		reply.NextOffset = &next
	}
	return reply, err
}

// rank searches, in each project, the first edition that has matches under the prefix.
func (w *workspace) rank(args *searchArgs, reply *searchReply) {
	type match struct {
		search.Hit
		page *snapshot.Page
	}
	var matches []match
	for _, project := range w.Searchable().Projects {
		for _, e := range project.Editions {
			allowed := make([]bool, len(e.Pages))
			for i, page := range e.Pages {
				allowed[i] = strings.HasPrefix(page.Path, args.Prefix)
			}
			found := e.Index.Search(search.Request{Query: args.Query, Limit: min(args.Offset, len(e.Pages)) + args.Limit, Allowed: allowed})
			for _, h := range found.Hits {
				matches = append(matches, match{h, e.Pages[h.Page]})
			}
			if reply.Total += found.Total; found.Total > 0 {
				break
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.Score, a.Score) })
	matches, _ = pageOf(matches, args.Offset, args.Limit)
	for _, m := range matches {
		section := m.page.Sections[m.Section]
		file, line := m.page.Position(section.Start)
		reply.Results = append(reply.Results, hit{file, line, m.page.Title, section.Anchor, m.Snippet(snippetSize)})
	}
}

func (w *workspace) grep(ctx context.Context, args *searchArgs, reply *searchReply) error {
	expression, err := regexp.Compile(args.Query)
	if err != nil {
		return mcpserver.Invalid("Correct it; RE2 has no look-around or back-references.", "The regular expression is not valid: %v.", err)
	}
	sieve := pattern.NewSieve(expression)
	files := slices.DeleteFunc(w.files(), func(name string) bool { return !strings.HasPrefix(name, args.Prefix) })
	// Only counts are kept at first, so that a pattern which matches everything costs no memory.
	counts := make([]int, len(files))
	parallel.Each(len(files), func(i int) {
		if ctx.Err() == nil {
			w.eachMatch(files[i], expression, sieve, func(int, string, int) { counts[i]++ })
		}
	})
	for i, file := range files {
		n := reply.Total
		if reply.Total += counts[i]; reply.Total <= args.Offset || len(reply.Results) == args.Limit || counts[i] == 0 {
			continue
		}
		w.eachMatch(file, expression, sieve, func(number int, line string, at int) {
			if n++; n > args.Offset && len(reply.Results) < args.Limit {
				reply.Results = append(reply.Results, hit{Path: file, Line: number, Snippet: around(line, at)})
			}
		})
	}
	return ctx.Err()
}

func (w *workspace) eachMatch(file string, expression *regexp.Regexp, sieve pattern.Sieve, visit func(number int, line string, at int)) {
	data, _, _ := w.Tree.Read(file) // doctor reports one that cannot be read
	content, number, counted := text.Decode(data), 1, 0
	for start, end := range sieve.Lines(content) {
		if match := expression.FindStringIndex(content[start:end]); match != nil {
			number, counted = number+strings.Count(content[counted:start], "\n"), start
			visit(number, content[start:end], match[0])
		}
	}
}

// around shortens a long line so that what is at an offset stays in it.
func around(line string, at int) string {
	if skipped := text.Length(line[:at]) - snippetSize/2; skipped > 0 {
		line = "…" + line[len(text.Head(line, skipped)):]
	}
	return text.Shorten(line, snippetSize)
}
