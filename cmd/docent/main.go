// Docent serves a team's Markdown docs to AI agents over MCP.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/docent-mcp/docent/internal/text"
)

// Exit codes.
const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	collector.start()
	os.Exit(run())
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "docent",
		Short: "Serve your Markdown docs to AI agents over MCP",
		Long:  "Docent serves the Markdown docs that you already have to AI agents over MCP.\nIt needs no configuration, site build, model or API key.",
		Example: `  docent serve ./docs                  serve an agent that starts Docent itself
  docent serve ./docs --http 8080      serve http://127.0.0.1:8080/mcp
  docent search "rotate keys"          see what an agent would find
  docent read /guide/install           see what it would read`,
		Version:       release(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate(versionLine())
	root.SetFlagErrorFunc(withNearestFlag)
	root.AddCommand(serveCommand(), authorCommand(), connectCommand(), searchCommand(), readCommand(), initCommand(), doctorCommand(), buildCommand(), exportCommand(), feedbackCommand(), versionCommand())
	addCompletions(root)
	return root
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	storeInEnvironment() // before any program is started

	root, started := rootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, errFindings) {
		return exitFailed
	}
	if !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "docent:", text.Printable(err.Error()))
	}
	if !started {
		fmt.Fprintf(os.Stderr, "See %s --help.\n", command.CommandPath())
		return exitUsage
	}
	if command.Name() == "doctor" {
		return exitUsage // there, exitFailed means that it found errors
	}
	return exitFailed
}

// withNearestFlag adds the flag that an unknown one may be a slip for.
func withNearestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		// With one dash, pflag reports only the letters from the first that is no flag.
		if letters := unknown.GetSpecifiedShortnames(); !flag.Hidden && (letters == "" || len(letters) > 1 && strings.HasSuffix(flag.Name, letters)) {
			names = append(names, flag.Name)
		}
	})
	if near := text.Nearest(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), slices.Values(names), 1); len(near) > 0 {
		return fmt.Errorf("%w (did you mean --%s?)", err, near[0])
	}
	return err
}

// needs checks a command's arguments, and says what is missing in its own words.
func needs(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}
