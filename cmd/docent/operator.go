package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/reader"
)

// readOperator reads the file of --config, if there is one.
func readOperator(name string) (config.Operator, error) {
	if name == "" {
		return config.Operator{}, nil
	}
	return config.ReadOperator(name, source.IsGitURL)
}

func addPlaceFlags(command *cobra.Command, place *reader.Place) {
	command.Flags().StringVar(&place.PublicURL, "public-url", "", "the `URL` at which clients reach the docs, such as https://example.com/docs")
	command.Flags().StringVar(&place.BasePath, "base-path", "", "the `path` that requests start with (default: that of --public-url)")
}

// placeOf completes the flags from the operator's file.
func placeOf(flags reader.Place, operator config.Operator) reader.Place {
	return reader.Place{
		PublicURL: cmp.Or(flags.PublicURL, operator.HTTP.PublicURL), BasePath: cmp.Or(flags.BasePath, operator.HTTP.BasePath),
		Endpoint: operator.MCP.Path, NoMCP: operator.MCP.Off(),
	}
}
