package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/reader"

	"github.com/docent-mcp/docent/internal/text"
)

type searchArguments struct {
	Query  string `json:"query"`
	Limit  int    `json:"limit"`
	Prefix string `json:"prefix,omitempty"`
	Cursor string `json:"cursor,omitempty"`
	pins
}

type searchReply struct {
	Results []struct {
		URL, Title, Section, Snippet string
	}
	Total      int
	NextCursor string
	Provenance reader.Provenance
}

func searchCommand() *cobra.Command {
	var flags clientFlags
	var arguments searchArguments
	command := &cobra.Command{
		Use:   "search QUERY",
		Short: "Search docs as an agent would",
		Example: `  docent search "how do I rotate keys"
  docent search MY_ENV_VAR --from ./docs --limit 3
  docent search --from http://127.0.0.1:8080/mcp --json -- --frozen`,
		Args: needs(1, math.MaxInt, "a query"),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := flags.connect(command)
			if err != nil {
				return err
			}
			defer c.session.Close()
			arguments.Query, arguments.pins = strings.Join(args, " "), flags.pins
			var reply searchReply
			if printed, err := c.call(command.Context(), "search_docs", arguments, &reply); printed || err != nil {
				return err
			}
			_, err = fmt.Fprint(c.out, reply.format(isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == ""))
			return err
		},
	}
	flags.register(command)
	command.Flags().IntVar(&arguments.Limit, "limit", 10, "how many pages to show, up to 50")
	command.Flags().StringVar(&arguments.Prefix, "prefix", "", "only pages under this URL `path` or folder")
	command.Flags().StringVar(&arguments.Cursor, "cursor", "", "continue an earlier search")
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; to search for a flag, put -- before it", withNearestFlag(command, err))
	})
	return command
}

var bold = regexp.MustCompile(`\*\*(.+?)\*\*`)

func (r searchReply) format(styled bool) string {
	if r.Total == 0 {
		return "Nothing matches. Try other or fewer words.\n"
	}
	var out strings.Builder
	for _, hit := range r.Results {
		title, snippet := text.Printable(hit.Title), text.Printable(hit.Snippet)
		if styled {
			title, snippet = "\x1b[1;36m"+title+"\x1b[0m", bold.ReplaceAllString(snippet, "\x1b[1m$1\x1b[0m")
		}
		link := hit.URL
		if _, anchor, _ := strings.Cut(hit.Section, "#"); anchor != markdown.IntroAnchor {
			link += "#" + anchor
		}
		fmt.Fprintf(&out, "%s\n  %s\n  %s\n\n", title, text.Printable(link), snippet)
	}
	about := fmt.Sprintf("%d of %s, version %s", len(r.Results), text.Count(r.Total, "page"), r.Provenance.Version)
	if commit := r.Provenance.SourceRevision; commit != nil {
		about += fmt.Sprintf(", commit %.10s", *commit)
	}
	if r.Provenance.Dirty {
		about += ", with uncommitted changes"
	}
	if r.NextCursor != "" {
		about += ". For more: --cursor " + r.NextCursor
	}
	return out.String() + text.Printable(about) + "\n"
}
