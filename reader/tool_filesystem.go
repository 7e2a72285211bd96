package reader

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/shell"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var queryDocsFilesystemTool = mcpserver.Tool{
	Name: "query_docs_filesystem", Title: "Run shell commands on the docs",
	Description: "For exact text or regexes: a read-only shell over the pages as .md files, starting at /. Has ls tree find grep rg cat head tail sed wc sort uniq cut tr xargs, pipes and globs.",
}

type queryFilesystemArgs struct {
	Command  string `json:"command" required:"true" max:"2000"`
	MaxBytes int    `json:"maxBytes" min:"1" max:"40000"`
	URL      string `json:"url" max:"2048" help:"Use this page's version and locale."`
	pins
}

func (a queryFilesystemArgs) scope() scope { return scope{a.pins, a.URL, true} }

type queryFilesystemReply struct {
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	ExitCode  int    `json:"exitCode"`
	Truncated bool   `json:"truncated"`
	stamped
}

const (
	shellTime   = 5 * time.Second
	shellWait   = 3 * time.Second // for a turn
	shellMemory = 48 << 20
	// With standard error and the footer, these keep a reply within the 10 KiB and 256 lines that every client shows.
	shellOutput, shellLines = 8000, 230

	howToNarrow = "Narrow it: name a folder, use grep -l or -m, add | head, or read a part with sed -n '100,200p'. maxBytes allows more output.\n"
)

// shellTurns bounds the memory of all calls together.
var shellTurns = make(chan struct{}, 4)

// A shellTrees holds the trees that begin with one edition, by the editions of further projects in them.
type shellTrees struct {
	sync.Mutex
	trees []shellTree
}

type shellTree struct {
	*shell.Tree
	editions []*snapshot.Edition
}

var shellTreesOf = derivation[*shellTrees]{func(view, *snapshot.Edition) *shellTrees { return &shellTrees{} }}

func (v view) shellTree(editions []*snapshot.Edition) *shell.Tree {
	known := shellTreesOf.of(v, editions[0])
	known.Lock()
	defer known.Unlock()
	for _, tree := range known.trees {
		if slices.Equal(tree.editions, editions) {
			return tree.Tree
		}
	}
	var files []shell.File
	for _, e := range editions {
		for i, page := range slices.Concat(e.Pages, e.Unlisted) {
			files = append(files, shell.File{Path: text.UnescapePath(v.snapshot.MarkdownPath(e, page)), Text: page.Text, Unlisted: i >= len(e.Pages)})
		}
	}
	tree := shell.NewTree(files)
	known.trees = append(known.trees, shellTree{tree, editions})
	return tree
}

func (v view) queryFilesystem(ctx context.Context, args queryFilesystemArgs) (*queryFilesystemReply, error) {
	select {
	case shellTurns <- struct{}{}:
		defer func() { <-shellTurns }()
	case <-time.After(shellWait):
		return nil, &mcpserver.Failure{Code: mcpserver.Unavailable, Message: "Too many commands are running.", NextStep: "Try again in a few seconds, or use search_docs."}
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	reply := &queryFilesystemReply{}
	for _, e := range v.firstEditions() {
		reply.cite(v, e)
	}
	limits := shell.Limits{Output: shellOutput, Lines: shellLines, Memory: shellMemory}
	if args.MaxBytes > 0 {
		limits.Output, limits.Lines = args.MaxBytes, 0
	}
	tree := v.shellTree(reply.editions)
	ctx, cancel := context.WithTimeout(ctx, shellTime)
	defer cancel()
	result := tree.Run(ctx, args.Command, limits)
	if result.Truncated {
		result.Stderr += howToNarrow
	}
	// Commands that count bytes can cut a character in two.
	reply.Stdout, reply.Stderr = strings.ToValidUTF8(result.Stdout, "\uFFFD"), strings.ToValidUTF8(result.Stderr, "\uFFFD")
	reply.ExitCode, reply.Truncated = result.Status, result.Truncated
	return reply, nil
}

func (r *queryFilesystemReply) Markdown() string {
	out := fmt.Sprintf("exitCode: %d\ntruncated: %t\n", r.ExitCode, r.Truncated)
	if r.Stdout != "" {
		out += markdown.Fenced("stdout", r.Stdout)
	}
	if r.Stderr != "" {
		out += markdown.Fenced("stderr", r.Stderr)
	}
	return out + r.footer()
}
