package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/reader"

	"github.com/docent-mcp/docent/internal/text"
)

func serveCommand() *cobra.Command {
	var operatorFile string
	var listen *listenFlags
	var reports *feedbackFlag
	var options reader.Options
	command := &cobra.Command{
		Use:   "serve [SOURCE]",
		Short: "Serve docs to agents, read-only",
		Long: `Serve the docs in SOURCE, a folder, a git URL, or a snapshot file or its URL, over MCP:
on standard input and output, or with --http at /mcp. Edits show within a second.

Without SOURCE, it is the nearest folder with a docent.yaml or a site generator's
configuration, up to the git root; else that root's docs folder; else the current folder.
A SOURCE that starts with :/ is a path from the git root.`,
		Example: `  docent serve
  docent serve ./docs --http 8080           this machine only
  docent serve ./docs --http 0.0.0.0:8080   any machine
  docent serve --http 8080 --issuer https://login.example.com --resource https://docs.example.com/mcp
  docent serve --ref main --ref v2.1.0      two versions, from git
  docent serve https://git.example/kiln.git`,
		Args: needs(0, 1, "at most one source"),
		RunE: func(command *cobra.Command, args []string) error {
			operator, err := readOperator(operatorFile)
			if err != nil {
				return err
			}
			if options.Source, err = source.FromRoot(strings.Join(args, "")); err != nil {
				return err
			}
			options.Place = placeOf(options.Place, operator)
			if options.Auth, err = readerAuth(command, options.Auth, operator); err != nil {
				return err
			}
			if err := addProjects(&options, operator, operatorFile); err != nil {
				return err
			}
			if settings, err := reports.settings(operator); err != nil {
				return err
			} else if settings.Given {
				options.Feedback = &reader.Feedback{DSN: settings.DSN, Capacity: settings.Capacity, Rate: settings.Rate}
			}
			front, err := listen.open(command, operator.HTTP.Listening)
			if err != nil {
				return err
			}
			defer front.close()
			return serve(command.Context(), options, front)
		},
	}
	listen = addListenFlags(command)
	reports = addFeedbackFlag(command, "let agents report problems with submit_feedback")
	command.Flags().StringArrayVar(&options.Refs, "ref", nil, "serve this `branch, tag or commit` as a version; repeat it, the default first")
	command.Flags().StringVar(&operatorFile, "config", "", "the operator's `file`, with further sources and HTTP settings")
	addPlaceFlags(command, &options.Place)
	addAuthFlags(command, &options.Auth)
	return command
}

func addProjects(options *reader.Options, operator config.Operator, operatorFile string) error {
	for _, s := range operator.Sources {
		if !s.Draft {
			options.Projects = append(options.Projects, reader.Project{Name: s.Name, Source: s.Source, Refs: s.Refs})
		}
	}
	if len(operator.Sources) > 0 && len(options.Projects) == 0 && options.Source == "" {
		return fmt.Errorf("every source in %s is a draft, so there is nothing to serve", operatorFile)
	}
	return nil
}

func serve(ctx context.Context, options reader.Options, front *front) error {
	started := time.Now()
	status, logger := front.status, front.logger
	if options.Guards = front.guards; front.metrics != nil {
		options.OnLoad = front.metrics.Load
	}
	options.Watch, options.Logger, options.Progress, options.Release = true, logger, status.progress, release()
	server, err := reader.Open(options)
	if err != nil {
		return err
	}
	defer server.Close()
	announceAuth(logger, options.Auth, readerTokenVariable)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	indexed := make(chan error, 1)
	go func() {
		served, err := server.Wait(context.WithoutCancel(ctx))
		status.clear()
		collector.settle()
		for _, guess := range served.Guesses {
			logger.Info("guessed: " + guess)
		}
		if err == nil {
			logger.Info(fmt.Sprintf("serving %s of %s, indexed in %s", text.Count(served.Pages, "page"), served.Name, time.Since(started).Round(time.Millisecond)))
		}
		if indexed <- err; err != nil {
			stop()
		}
	}()
	if front.listener != nil {
		err = front.serve(ctx, server, server.EndpointPath())
	} else {
		if isTerminal(os.Stdin) {
			logger.Info("waiting for an MCP client on standard input; to serve a URL, add --http 8080")
		}
		err = server.ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	if err != nil {
		return err
	}
	// A client that leaves at once must not hide that there was nothing to serve.
	select {
	case err = <-indexed:
	case <-time.After(time.Second):
	}
	return err
}
