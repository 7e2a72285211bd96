package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/doctor"
)

// errFindings ends a run whose report has already said what is wrong.
var errFindings = errors.New("doctor found errors")

func doctorCommand() *cobra.Command {
	var options doctor.Options
	var format string
	var asJSON, list bool
	command := &cobra.Command{
		Use:   "doctor [SOURCE]",
		Short: "Find what would mislead an agent",
		Long: `Check the configuration, content, server and provenance of the docs in SOURCE: a
folder, a git URL, or a snapshot file or its URL.

It exits with 0 if there are no errors, 1 if there are, and 2 if it could not run.
DOCENT_TOKEN, if set, is sent to the endpoint of --url.`,
		Example: `  docent doctor
  docent doctor --since origin/main --format github
  docent doctor --fix
  docent doctor --url https://docs.example/mcp`,
		Args: needs(0, 1, "at most one source"),
		RunE: func(command *cobra.Command, args []string) error {
			if list {
				for _, c := range doctor.Checks() {
					fmt.Fprintf(command.OutOrStdout(), "%-22s%-9s%s\n", c.Name, c.Severity, c.Summary)
				}
				return nil
			}
			if asJSON {
				format = "json"
			}
			if err := doctor.CheckFormat(format); err != nil {
				return err
			}
			status := newStatusLine(os.Stderr)
			options.Source, options.Token, options.Progress = strings.Join(args, ""), os.Getenv(readerTokenVariable), status.progress
			report, err := doctor.Run(command.Context(), options)
			if status.clear(); err != nil {
				return err
			}
			if err := report.Write(command.OutOrStdout(), format); err != nil || report.OK {
				return err
			}
			return errFindings
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Endpoint, "url", "", "compare the running server at this `endpoint` with the source")
	flags.StringVar(&options.Snapshot, "snapshot", "", "compare this snapshot `file` with the source")
	flags.StringVar(&options.Since, "since", "", "report only what is new since this git `ref`")
	flags.BoolVar(&options.Fix, "fix", false, "mend what has just one remedy")
	flags.StringVar(&format, "format", "text", "the report's form: `text|json|sarif|github`")
	flags.BoolVar(&asJSON, "json", false, "the same as --format json")
	flags.BoolVar(&list, "list", false, "list the checks")
	command.MarkFlagsMutuallyExclusive("json", "format")
	return command
}
