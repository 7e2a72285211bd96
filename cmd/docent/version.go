package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

// version is set by the linker in an archive or an image.
var version string

// release is that version, else the module's, which the go command takes from git.
func release() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func versionLine() string {
	return fmt.Sprintf("docent %s (%s, %s/%s)\n", release(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func versionCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "version",
		Short:   "Print Docent's version",
		Example: "  docent version --json",
		Args:    needs(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			line := versionLine()
			if asJSON {
				line = mcpserver.JSON(map[string]string{"version": release(), "go": runtime.Version(), "os": runtime.GOOS, "arch": runtime.GOARCH}) + "\n"
			}
			_, err := fmt.Fprint(command.OutOrStdout(), line)
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
