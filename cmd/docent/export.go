package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/reader"
)

func exportCommand() *cobra.Command {
	var output, operatorFile string
	var options reader.Options
	var exportOptions reader.ExportOptions
	command := &cobra.Command{
		Use:   "export [SOURCE] -o DIR",
		Short: "Write llms.txt, sitemaps and each page's Markdown to a folder",
		Long: `Write the agent files of SOURCE to DIR, for a static host or a package. They have
the bytes that serve gives with the same flags. An export replaces or removes only
files that an earlier one wrote and that nobody has changed since.`,
		Example: `  docent export -o public --public-url https://docs.example.com
  docent export ./docs -o dist/docs --ref v2.1.0`,
		Args: func(command *cobra.Command, args []string) error {
			if output == "" {
				return errors.New("export needs -o, the folder to write to")
			}
			return needs(0, 1, "at most one source")(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			options.Source = strings.Join(args, "")
			operator, err := readOperator(operatorFile)
			if err != nil {
				return err
			}
			options.Place = placeOf(options.Place, operator)
			options.Auth.Resource = operator.Auth.Resource // it may be what gives the public URL
			if err := addProjects(&options, operator, operatorFile); err != nil {
				return err
			}
			return export(command, options, output, exportOptions)
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the `folder` to write to")
	command.Flags().StringArrayVar(&options.Refs, "ref", nil, "export this `branch, tag or commit` as a version; repeat it, the default first")
	command.Flags().StringVar(&operatorFile, "config", "", "the operator's `file`, with further sources and the public URL")
	command.Flags().BoolVar(&exportOptions.KeepOthers, "keep-others", false, "leave a file that is in the way, such as a site's own robots.txt, and write the rest")
	addPlaceFlags(command, &options.Place)
	return command
}

func export(command *cobra.Command, options reader.Options, dir string, exportOptions reader.ExportOptions) error {
	status := newStatusLine(os.Stderr)
	logger := slog.New(status)
	options.Logger, options.Progress = logger, status.progress
	done, err := reader.Export(command.Context(), options, dir, exportOptions)
	if status.clear(); err != nil {
		return err
	}
	for _, name := range done.Kept {
		logger.Warn("kept " + name + ", which no export wrote or which has changed since")
	}
	if options.Place.PublicURL == "" {
		logger.Info("links start at the host's root; for a web site, pass --public-url, since search engines need whole URLs in sitemap.xml")
	}
	_, err = fmt.Fprintf(command.OutOrStdout(), "exported %s to %s (%s written, %d unchanged, %d removed), buildHash %s\n",
		text.Count(done.Pages, "page"), dir, text.Count(done.Written, "file"), done.Unchanged, done.Removed, done.BuildHash)
	return err
}
