package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

func authorCommand() *cobra.Command {
	var options author.Options
	var operatorFile string
	var listen *listenFlags
	var reports *feedbackFlag
	command := &cobra.Command{
		Use:   "author [DIR]",
		Short: "Let your own agent edit the docs, on branches",
		Long: `Serve the authoring tools for the git repository that holds DIR, on standard input and output.
Every edit is a commit on a branch under the prefix. Your files, index and current branch stay as they are.

With --http it serves /mcp instead, and needs --issuer and --resource, or DOCENT_AUTHOR_TOKEN.
OAuth tokens need the scope docs:author, and docs:publish too to publish.`,
		Example: `  docent author
  docent author --allow-publish     also push and open draft pull requests
  docent author --http 8081 --issuer https://login.example.com --resource https://author.example.com/mcp`,
		Args: needs(0, 1, "at most one folder"),
		RunE: func(command *cobra.Command, args []string) error {
			operator, err := readOperator(operatorFile)
			if err != nil {
				return err
			}
			if options.Dir, err = source.FromRoot(strings.Join(args, "")); err != nil {
				return err
			}
			if options.Auth, err = authorAuth(command, options.Auth, operator); err != nil {
				return err
			}
			if settings, err := reports.settings(operator); err != nil {
				return err
			} else if settings.Given {
				options.Feedback = &author.Feedback{DSN: settings.DSN}
			}
			front, err := listen.open(command, operator.Author.HTTP)
			if err != nil {
				return err
			}
			defer front.close()
			return serveAuthor(command.Context(), options, front)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Base, "base", "", "the `branch` that edits start from (default: the remote's default branch, else main or master)")
	flags.StringVar(&options.BranchPrefix, "branch-prefix", author.DefaultBranchPrefix, "only branches that start with this `text` are written")
	flags.StringArrayVar(&options.IncludeFolders, "allow-include", nil, "edits may include files of this `folder`, from the repository's root; repeatable")
	flags.BoolVar(&options.AllowPublish, "allow-publish", false, "offer the tool that pushes a branch and opens a draft pull request")
	flags.StringVar(&options.Forge, "forge", "", "`github|gitlab|gitea`, if the remote does not show it")
	flags.StringVar(&options.ForgeURL, "forge-url", "", "the forge's `URL`, if the remote does not show it")
	flags.StringVar(&operatorFile, "config", "", "the operator's `file`, with this server's HTTP settings under \"author\"")
	listen = addListenFlags(command)
	reports = addFeedbackFlag(command, "offer the tools that analyse and resolve feedback")
	addAuthFlags(command, &options.Auth)
	return command
}

func serveAuthor(ctx context.Context, options author.Options, front *front) error {
	logger := front.logger
	options.Logger, options.Release, options.Guards = logger, release(), front.guards
	collector.settle() // it reads docs all its life
	server, err := author.Open(ctx, options)
	if err != nil {
		return err
	}
	defer server.Close()
	go func() {
		if base, err := server.Prepare(); err != nil {
			logger.Error("the docs of the base cannot be read: " + err.Error())
		} else {
			logger.Info(fmt.Sprintf("editing %s of %s, from %s", text.Count(base.Pages, "page"), base.Name, base.Base))
		}
	}()
	if front.listener != nil {
		handler, err := server.Handler()
		if err != nil {
			return err
		}
		announceAuth(logger, options.Auth, authorTokenVariable)
		return front.serve(ctx, handler, server.EndpointPath())
	}
	if isTerminal(os.Stdin) {
		logger.Info("waiting for an MCP client on standard input")
	}
	return server.ServeStdio(ctx, os.Stdin, os.Stdout)
}
