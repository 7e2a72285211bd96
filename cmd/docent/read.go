package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/text"
)

type readArguments struct {
	URL           string `json:"url"`
	Offset        int    `json:"offset"`
	MaxCharacters int    `json:"maxCharacters"`
	pins
}

type readReply struct {
	Markdown    string
	SHA256      string
	RedirectsTo string
	NextOffset  *int
}

func readCommand() *cobra.Command {
	var flags clientFlags
	var arguments readArguments
	command := &cobra.Command{
		Use:   "read PAGE",
		Short: "Print a page as an agent gets it",
		Long: `Print a page, or one section with PAGE#anchor, as an agent gets it. PAGE is a URL,
a URL path or a source path. With --json it prints one reply of the read_page
tool; continue a long page with --offset.`,
		Example: `  docent read /guide/install
  docent read docs/guide/install.md#upgrading
  docent read /guide/install --from http://127.0.0.1:8080/mcp --json`,
		Args: needs(1, 1, "one page"),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := flags.connect(command)
			if err != nil {
				return err
			}
			defer c.session.Close()
			arguments.URL, arguments.pins = args[0], flags.pins
			for hash := ""; ; {
				var reply readReply
				if printed, err := c.call(command.Context(), "read_page", arguments, &reply); printed || err != nil {
					return err
				}
				if reply.RedirectsTo != "" {
					return fmt.Errorf("%s redirects to %s, which is outside these docs", args[0], reply.RedirectsTo)
				}
				if hash != "" && hash != reply.SHA256 {
					return errors.New("the page changed while it was being read; read it again")
				}
				if isTerminal(os.Stdout) {
					reply.Markdown = text.Printable(reply.Markdown)
				}
				if _, err := fmt.Fprint(c.out, reply.Markdown); err != nil || reply.NextOffset == nil {
					return err
				}
				hash, arguments.Offset = reply.SHA256, *reply.NextOffset
			}
		},
	}
	flags.register(command)
	command.Flags().IntVar(&arguments.Offset, "offset", 0, "start at this character")
	command.Flags().IntVar(&arguments.MaxCharacters, "max-characters", 40000, "the size of one reply, up to 40000")
	return command
}
