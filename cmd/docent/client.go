package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapfile"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/reader"
)

// clientFlags are the flags of the commands that call a tool.
type clientFlags struct {
	from   string
	refs   []string
	asJSON bool
	pins
}

type pins struct {
	Project string `json:"project,omitempty"`
	Version string `json:"version,omitempty"`
	Locale  string `json:"locale,omitempty"`
}

func (f *clientFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.from, "from", "", "the `source`: a folder, a git URL, a snapshot file, or the URL of a running server (default: the docs around the current folder)")
	command.Flags().BoolVar(&f.asJSON, "json", false, "print the tool's reply as JSON")
	command.Flags().StringVar(&f.Version, "version", "", "the `version` of the docs")
	command.Flags().StringVar(&f.Locale, "locale", "", "their `locale`, where there are several")
	command.Flags().StringVar(&f.Project, "project", "", "their `project`, where there are several")
	command.Flags().StringArrayVar(&f.refs, "ref", nil, "read this `branch, tag or commit` of a folder or git URL")
}

// A client calls the public tools, so a terminal shows what an agent gets.
type client struct {
	session *mcp.ClientSession
	remote  *mcpclient.Client // nil for a source
	out     io.Writer
	asJSON  bool
}

func (f *clientFlags) connect(command *cobra.Command) (*client, error) {
	ctx := command.Context()
	c := &client{out: command.OutOrStdout(), asJSON: f.asJSON}
	identity := &mcp.Implementation{Name: "docent", Version: release()}
	if remote, err := mcpclient.New(f.from, reader.EndpointPath, os.Getenv(readerTokenVariable)); err == nil && !f.namesSource(ctx) {
		if c.session, err = remote.Connect(ctx, identity, ""); err != nil {
			fault := remote.Explain(err)
			return nil, fmt.Errorf("no MCP server answers at %s: it %s\nhint: %s\nThe URL of a private git repository must end in .git", mcpclient.Shown(remote.Endpoint), fault.What, fault.Hint)
		}
		c.remote = remote
		return c, nil
	}
	transport, err := localTransport(ctx, reader.Options{Source: f.from, Refs: f.refs})
	if err != nil {
		return nil, err
	}
	c.session, err = mcp.NewClient(identity, nil).Connect(ctx, transport, nil)
	return c, err
}

// namesSource tells a repository or a snapshot file from a server, where all are HTTP.
func (f *clientFlags) namesSource(ctx context.Context) bool {
	return f.namesRepository() || snapfile.Is(ctx, f.from) || source.ServesGit(ctx, f.from)
}

// namesRepository goes by the name, since a private repository hides what it serves.
func (f *clientFlags) namesRepository() bool {
	address := strings.TrimSuffix(f.from, "/")
	return len(f.refs) > 0 || strings.HasSuffix(address, ".git") || slices.ContainsFunc([]string{"github.com", "gitlab.com", "codeberg.org", "bitbucket.org"},
		func(forge string) bool { return strings.HasPrefix(address, "https://"+forge+"/") })
}

func localTransport(ctx context.Context, options reader.Options) (mcp.Transport, error) {
	status := newStatusLine(os.Stderr)
	defer status.clear()
	options.Logger, options.Progress, options.Release = slog.New(status), status.progress, release()
	server, err := reader.Open(options)
	if err != nil {
		return nil, err
	}
	if _, err := server.Wait(ctx); err != nil {
		return nil, err
	}
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	_, err = server.Connect(ctx, serverEnd)
	return clientEnd, err
}

// call fills reply from a tool. With --json it prints the reply, or the
// failure, and reports that nothing more is to be printed.
func (c *client) call(ctx context.Context, tool string, arguments, reply any) (printed bool, err error) {
	result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil && c.remote != nil && ctx.Err() == nil {
		fault := c.remote.Explain(err)
		return false, fmt.Errorf("calling %s: the server %s\nhint: %s", tool, fault.What, fault.Hint)
	} else if err != nil {
		return false, fmt.Errorf("calling %s: %w", tool, err)
	}
	structured := mcpserver.JSON(result.StructuredContent)
	if c.asJSON {
		if _, err := fmt.Fprintln(c.out, structured); err != nil {
			return true, err
		}
	}
	if result.IsError {
		var failure mcpserver.Failure
		if json.Unmarshal([]byte(structured), &failure) != nil || failure.Code == "" { // a server that is not Docent
			return c.asJSON, errors.New(textOf(result))
		}
		return c.asJSON, forTerminal(tool, failure)
	}
	return c.asJSON, json.Unmarshal([]byte(structured), reply)
}

func textOf(result *mcp.CallToolResult) (all string) {
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			all += part.Text
		}
	}
	return all
}
