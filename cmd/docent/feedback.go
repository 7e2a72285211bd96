package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/atomicfile"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/text"
)

func feedbackCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "feedback",
		Short: "List, export, import and resolve what agents reported",
		Long: `Work with the reports that docent serve --feedback has stored.

The store is the one that --feedback=DSN, ` + feedback.Variable + ` or --config names,
else .docent/feedback.db at the root of the project.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(feedbackListCommand(), feedbackExportCommand(), feedbackImportCommand(), feedbackResolveCommand())
	return command
}

// A storeCall is one run of a subcommand of feedback.
type storeCall struct {
	store *feedback.Store
	// dir is the project's folder, if one was given.
	dir  string
	args []string
}

// onStore gives a command the flags that find the store, and its action.
func onStore(command *cobra.Command, run func(context.Context, storeCall) error) *cobra.Command {
	var dir, operatorFile string
	takesDir := strings.HasSuffix(command.Use, "[DIR]")
	if !takesDir {
		command.Flags().StringVar(&dir, "dir", "", "a `folder` of the project (default: the current one)")
	}
	command.Flags().StringVar(&operatorFile, "config", "", "the operator's `file`, for its feedback.dsn")
	named := addFeedbackFlag(command, "the store")
	command.RunE = func(command *cobra.Command, args []string) error {
		if takesDir {
			dir = strings.Join(args, "")
		}
		operator, err := readOperator(operatorFile)
		if err != nil {
			return err
		}
		settings, err := named.settings(operator)
		if err != nil {
			return err
		}
		if dir == "" && len(operator.Sources) == 1 {
			dir = operator.Sources[0].Source
		}
		store, err := storeOf(settings, dir)
		if err != nil {
			return err
		}
		defer store.Close()
		return run(command.Context(), storeCall{store, dir, args})
	}
	return command
}

var errNoStore = errors.New("there is no feedback store")

func (c storeCall) needStore(ctx context.Context) error {
	if exists, err := c.store.Exists(ctx); err != nil || exists {
		return err
	}
	return fmt.Errorf("%w at %s; docent serve --feedback makes it, and --feedback=DSN names another", errNoStore, c.store)
}

var exportFormats = map[string]func(io.Writer, iter.Seq2[feedback.Report, error]) error{"jsonl": feedback.WriteJSONLines, "csv": feedback.WriteCSV}

func feedbackExportCommand() *cobra.Command {
	var format, output string
	command := &cobra.Command{
		Use:   "export [DIR]",
		Short: "Write the reports as JSON Lines or CSV",
		Example: `  docent feedback export -o feedback.jsonl
  docent feedback export --format csv --status open`,
		Args: needs(0, 1, "at most one folder"),
	}
	command.Flags().StringVar(&format, "format", "", "write `jsonl|csv` (default: csv for a file that ends in .csv, else jsonl)")
	command.Flags().StringVarP(&output, "output", "o", "-", "the `file` to write")
	choice, progress := addReportFilters(command, "all"), addRefreshFlags(command)
	return onStore(command, func(ctx context.Context, call storeCall) error {
		if format == "" && strings.EqualFold(filepath.Ext(output), ".csv") {
			format = "csv"
		}
		write := exportFormats[strings.ToLower(cmp.Or(format, "jsonl"))]
		if write == nil {
			return fmt.Errorf("there is no format %q; give jsonl or csv", format)
		}
		reports, err := choice.from(ctx, call.store)
		if err = cmp.Or(err, call.needStore(ctx)); err != nil {
			return err
		}
		progress.refresh(ctx, call)
		if output == "-" {
			return write(os.Stdout, reports)
		}
		var export bytes.Buffer
		if err := write(&export, reports); err != nil {
			return err
		}
		return saveExport(output, export.Bytes(), call.store)
	})
}

func saveExport(name string, export []byte, store *feedback.Store) error {
	if store.Owns(name) {
		return fmt.Errorf("%s is a file of the store itself; name another, such as feedback.jsonl", name)
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, export, 0o600) // a link or a pipe is not to be replaced
	}
	return atomicfile.Write(name, export, 0o600)
}

func feedbackImportCommand() *cobra.Command {
	return onStore(&cobra.Command{
		Use:   "import FILE",
		Short: "Add the reports of an export, all or none",
		Long: `Add the reports in FILE, which is JSON Lines, JSON or CSV, or "-" for standard input.
A report that the store has keeps its status, so importing twice does no harm.`,
		Args: needs(1, 1, `one file, or "-" for standard input`),
	}, func(ctx context.Context, call storeCall) (err error) {
		file := os.Stdin
		if call.args[0] != "-" {
			if file, err = os.Open(call.args[0]); err != nil {
				return err
			}
			defer file.Close()
		}
		reports, err := feedback.Decode(file)
		if err != nil {
			return fmt.Errorf("%s: %w; nothing was imported", file.Name(), err)
		}
		added, err := call.store.Import(ctx, reports)
		if err == nil {
			fmt.Printf("Imported %s: %d new, %d known.\n", text.Count(len(reports), "report"), added, len(reports)-added)
		}
		return err
	})
}

func feedbackResolveCommand() *cobra.Command {
	var reopen bool
	command := &cobra.Command{
		Use:   "resolve ID...",
		Short: "Mark reports as resolved, or open them again",
		Long:  "Mark reports as resolved, all or none. An ID may be cut short while only one report starts with it.",
		Args:  needs(1, 1<<20, "the ids of reports, as docent feedback list shows them"),
	}
	command.Flags().BoolVar(&reopen, "reopen", false, "make them open instead")
	return onStore(command, func(ctx context.Context, call storeCall) error {
		if err := call.needStore(ctx); err != nil {
			return err
		}
		ids, err := call.store.Complete(ctx, call.args)
		if err != nil {
			return fmt.Errorf("%w; nothing was changed, and docent feedback list --status all has the ids", err)
		}
		status, done := feedback.Resolved, "Resolved"
		if reopen {
			status, done = feedback.Open, "Reopened"
		}
		if err = call.store.Mark(ctx, ids, feedback.Progress{Status: status}); err == nil {
			fmt.Printf("%s %s.\n", done, text.Count(len(ids), "report"))
		}
		return err
	})
}
