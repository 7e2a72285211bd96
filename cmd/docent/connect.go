package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/hosts"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A connection is one run of docent connect.
type connection struct {
	host                        hosts.Host
	source, url, name           string
	author, token, write, force bool

	// root is the project's folder, which has the host's file.
	root  string
	inGit bool
	// notes are what the user must know beside the next step.
	notes []string
}

func connectCommand() *cobra.Command {
	var c connection
	command := &cobra.Command{
		Use:   "connect HOST [SOURCE]",
		Short: "Set up Claude Code, Codex, Cursor, VS Code or Gemini CLI to use the docs",
		Long: `Print a host's configuration for the docs in SOURCE, which is found as serve finds it,
or for the server at --url. Without HOST, list the hosts.

With --write, merge it into the host's file at the git root, or outside git in the current
folder. All else in that file stays as it is. A token is never written, only its variable's name.`,
		Example: `  docent connect claude-code --write
  docent connect codex website --author --write     let it edit the docs, on branches
  docent connect cursor --url https://docs.example.com/mcp
  docent connect chatgpt                            the steps for an app that has no file`,
		Args: cobra.MatchAll(needs(0, 2, "a host and at most one source"), c.checkArguments),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			switch len(args) {
			case 0:
				return hostCompletions(), cobra.ShellCompDirectiveNoFileComp
			case 1:
				return nil, cobra.ShellCompDirectiveDefault
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				fmt.Fprint(command.OutOrStdout(), hostList())
				fmt.Fprintln(command.ErrOrStderr(), "\nName one, as in: docent connect claude-code --write")
				return nil
			}
			if connector, ok := connectorNamed(args[0]); ok {
				return c.showSteps(command.OutOrStdout(), connector)
			}
			c.host, _ = hostNamed(args[0])
			c.source = strings.Join(args[1:], "")
			if !command.Flags().Changed("token") {
				c.token = os.Getenv(c.tokenVariable()) != ""
			}
			return c.run(command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	flags := command.Flags()
	flags.StringVar(&c.url, "url", "", "the `endpoint` of a running server, in place of a command that the host starts")
	flags.BoolVar(&c.author, "author", false, "the authoring server, as an entry of its own")
	flags.StringVar(&c.name, "name", "", "the entry's `name` (default: from the site's name, or the URL's)")
	flags.BoolVar(&c.token, "token", false, "with --url, have the host send "+readerTokenVariable+", or "+authorTokenVariable+" with --author (default: if that is set)")
	flags.BoolVar(&c.write, "write", false, "merge it into the project's file")
	flags.BoolVar(&c.force, "force", false, "with --write, replace a different server of the same name")
	return command
}

func (c *connection) checkArguments(command *cobra.Command, args []string) error {
	given := command.Flags().Changed
	if len(args) == 0 {
		if command.Flags().NFlag() > 0 {
			return errors.New("connect takes a host, one of:\n" + strings.TrimSuffix(hostList(), "\n"))
		}
		return nil
	}
	_, isHost := hostNamed(args[0])
	connector, isConnector := connectorNamed(args[0])
	switch {
	case !isHost && !isConnector:
		return fmt.Errorf("there is no host %q; name one of:\n%s", args[0], strings.TrimSuffix(hostList(), "\n"))
	case isConnector && (c.write || len(args) > 1):
		return fmt.Errorf("%s reads no file of the project; \"docent connect %s\" gives its steps, and \"docent connect\" the hosts that do", connector.Name, connector.ID)
	case given("url") && len(args) > 1:
		return errors.New("give a source or --url, not both")
	case given("url") && c.url == "":
		return errors.New("--url is empty; give the endpoint, as https://docs.example/mcp")
	case c.token && c.url == "":
		return errors.New("--token is for a server at --url; one that the host starts needs none")
	case c.force && !c.write:
		return errors.New("--force goes with --write")
	case given("name") && !entryName.MatchString(c.name):
		return errors.New("--name takes up to 32 ASCII letters, digits, - and _, which every host accepts")
	}
	return nil
}

func hostNamed(id string) (hosts.Host, bool) {
	if i := slices.IndexFunc(hosts.All, func(h hosts.Host) bool { return strings.EqualFold(h.ID, id) }); i >= 0 {
		return hosts.All[i], true
	}
	return hosts.Host{}, false
}

func connectorNamed(id string) (hosts.Connector, bool) {
	if i := slices.IndexFunc(hosts.Connectors, func(c hosts.Connector) bool { return strings.EqualFold(c.ID, id) }); i >= 0 {
		return hosts.Connectors[i], true
	}
	return hosts.Connector{}, false
}

func hostCompletions() (all []cobra.Completion) {
	for _, h := range hosts.All {
		all = append(all, cobra.CompletionWithDesc(h.ID, h.Name+", in "+h.File))
	}
	for _, c := range hosts.Connectors {
		all = append(all, cobra.CompletionWithDesc(c.ID, c.Name+" on the web and desktop, in its settings"))
	}
	return all
}

func hostList() string {
	var list strings.Builder
	for _, completion := range hostCompletions() {
		id, about, _ := strings.Cut(completion, "\t")
		fmt.Fprintf(&list, "%-13s%s\n", id, about)
	}
	return list.String()
}

func (c *connection) showSteps(out io.Writer, connector hosts.Connector) error {
	if c.url != "" {
		endpoint, err := endpointOf(c.url)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "The endpoint's URL is %s\n\n", endpoint)
	}
	for i, step := range connector.Steps {
		fmt.Fprintf(out, "%d. %s\n", i+1, step)
	}
	return nil
}

// run gives out the configuration alone, so that it can be piped.
func (c *connection) run(out, messages io.Writer) (err error) {
	if c.root, c.inGit, err = source.WorkRoot(); err != nil {
		return err
	}
	server, err := c.server()
	if err != nil {
		return err
	}
	file := filepath.Join(c.root, filepath.FromSlash(c.host.File))
	outcome := fmt.Sprintf("\nPut this in %s, or add --write to have it merged in.", fromHere(file))
	if c.write {
		outcome, err = c.save(file, server)
	} else {
		_, err = io.WriteString(out, c.host.Configuration(server))
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(messages, text.Printable(strings.Join(slices.Concat([]string{outcome}, c.notes, []string{c.host.Next}), "\n")))
	return nil
}

func (c *connection) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

// fromHere shortens a path for a message.
func fromHere(name string) string {
	if here, err := source.RealPath("."); err == nil {
		if rel, err := filepath.Rel(here, name); err == nil && len(rel) < len(name) {
			return rel
		}
	}
	return name
}
