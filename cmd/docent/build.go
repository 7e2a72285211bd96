package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/loader"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

func buildCommand() *cobra.Command {
	var input loader.Input
	var output string
	command := &cobra.Command{
		Use:   "build [SOURCE] -o FILE",
		Short: "Write the docs and their index to one snapshot file",
		Long: `Write everything that serve would serve of SOURCE to one file. serve, search, read
and doctor take that file, or its URL, as their source. The same commit gives the same bytes.`,
		Example: `  docent build -o docs.docent
  docent build --ref main --ref v2.1.0 -o docs.docent
  docent serve docs.docent --http 8080`,
		Args: func(command *cobra.Command, args []string) error {
			if output == "" {
				return errors.New("build needs -o, the file to write")
			}
			return needs(0, 1, "at most one source")(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			input.Location = strings.Join(args, "")
			snap, err := buildFile(command.Context(), input, output)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "wrote %s to %s, buildHash %s\n", text.Count(snap.Pages(), "page"), output, snap.BuildHash)
			return err
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the `file` to write")
	command.Flags().StringArrayVar(&input.Refs, "ref", nil, "store this `branch, tag or commit` as a version; repeat it, the default first")
	return command
}

func buildFile(ctx context.Context, input loader.Input, output string) (_ *snapshot.Snapshot, err error) {
	if input.Location == "" {
		if input.Location, err = source.Discover(".", site.IsConfigured); err != nil {
			return nil, err
		}
	}
	status := newStatusLine(os.Stderr)
	defer status.clear()
	live, err := loader.Start([]loader.Input{input}, loader.Options{Logger: slog.New(status), Progress: status.progress})
	if err != nil {
		return nil, err
	}
	defer live.Close()
	snap, err := live.Wait(ctx)
	if err != nil {
		return nil, err
	}
	return snap, snap.Save(output)
}
