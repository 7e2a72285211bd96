package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/reader"
)

func serveCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:   "serve [SOURCE]",
		Short: "Serve docs to agents, read-only",
		Long: `Serve the docs in the folder SOURCE over MCP: on standard input and output,
or with --http at /mcp. Edits show within a second.

Without SOURCE, it is the nearest folder with a docent.yaml, up to the git root;
else that root's docs folder; else the current folder.`,
		Example: `  docent serve
  docent serve ./docs --http 8080           this machine only
  docent serve ./docs --http 0.0.0.0:8080   any machine`,
		Args: needs(0, 1, "at most one folder"),
		RunE: func(command *cobra.Command, args []string) error {
			return serve(command.Context(), strings.Join(args, ""), address)
		},
	}
	command.Flags().StringVar(&address, "http", "", "serve HTTP on this `address`; a bare port means loopback")
	return command
}

func serve(ctx context.Context, source, address string) error {
	started := time.Now()
	status := newStatusLine(os.Stderr)
	logger := slog.New(status)
	var listener net.Listener
	if address != "" {
		var err error
		if listener, err = mcpserver.Listen(ctx, address); err != nil {
			return err
		}
		defer listener.Close()
	}
	server, err := reader.Open(reader.Options{Source: source, Watch: true, Logger: logger, Progress: status.progress, Release: release()})
	if err != nil {
		return err
	}
	defer server.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	indexed := make(chan error, 1)
	go func() {
		served, err := server.Wait(context.WithoutCancel(ctx))
		status.clear()
		if err == nil {
			logger.Info(fmt.Sprintf("serving %s of %s, indexed in %s", count(served.Pages, "page"), served.Name, time.Since(started).Round(time.Millisecond)))
		}
		if indexed <- err; err != nil {
			stop()
		}
	}()
	if listener != nil {
		logger.Info(fmt.Sprintf("listening on http://%s%s", listener.Addr(), reader.EndpointPath))
		err = mcpserver.ServeHTTP(ctx, listener, server, logger)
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
