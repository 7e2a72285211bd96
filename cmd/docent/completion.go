package main

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/docent-mcp/docent/internal/source"
)

// addCompletions completes each flag and argument by what its help calls the value, so that the two agree.
// What a command completes by itself is left alone.
func addCompletions(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, has := command.GetFlagCompletionFunc(flag.Name); !has {
			placeholder, _ := pflag.UnquoteUsage(flag)
			_ = command.RegisterFlagCompletionFunc(flag.Name, completionOf(placeholder)) // the flag exists, and has none
		}
	})
	for _, sub := range command.Commands() {
		addCompletions(sub)
	}
	if command.HasSubCommands() || command.ValidArgsFunction != nil || command.ValidArgs != nil {
		return
	}
	command.ValidArgsFunction = func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		usage := strings.Fields(command.Use)
		if len(args) > 0 || len(usage) == 1 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completionOf(strings.Trim(usage[1], "[]"))(command, args, typed)
	}
}

func completionOf(placeholder string) cobra.CompletionFunc {
	switch strings.ToLower(placeholder) {
	case "file", "source", "dsn":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case "folder", "dir":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case "branch":
		return completeRefs(plumbing.ReferenceName.IsBranch)
	case "ref", "branch, tag or commit":
		return completeRefs(func(plumbing.ReferenceName) bool { return true })
	}
	if strings.Contains(placeholder, "|") {
		return cobra.FixedCompletions(strings.Split(placeholder, "|"), cobra.ShellCompDirectiveNoFileComp)
	}
	return cobra.NoFileCompletions
}

// completeRefs offers the refs of the repository that --from or the first argument is in, else the current folder.
func completeRefs(wanted func(plumbing.ReferenceName) bool) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		dir := "."
		if from := command.Flag("from"); from != nil {
			dir = from.Value.String()
		} else if len(args) > 0 {
			dir = args[0]
		}
		if git := source.FindGit(dir); git != nil {
			defer git.Close()
			for full := range git.Refs() {
				if name := plumbing.ReferenceName(full); wanted(name) {
					names = append(names, name.Short())
				}
			}
		}
		slices.Sort(names)
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	}
}
