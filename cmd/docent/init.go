package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"

	"github.com/docent-mcp/docent/internal/text"
)

func initCommand() *cobra.Command {
	var dryRun, schema bool
	command := &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Show what is detected, and write it as a commented docent.yaml",
		Long: `Show what Docent detects in a folder: the generator, content root, addresses,
versions and locales, and what it had to guess. Then write that as a docent.yaml
whose settings are all comments, so that detection goes on until you override one.
An existing docent.yaml is never changed.`,
		Example: "  docent init\n  docent init website --dry-run\n  docent init --schema > docent.schema.json",
		Args:    needs(0, 1, "at most one folder"),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if schema {
				return printSchema(command.OutOrStdout())
			}
			dir := strings.Join(args, "")
			if dir == "" {
				if dir, err = source.Discover(".", site.IsConfigured); err != nil {
					return err
				}
			}
			report, err := initialise(dir, dryRun)
			fmt.Fprint(command.OutOrStdout(), text.Printable(report))
			return err
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "print the file instead of writing it")
	command.Flags().BoolVar(&schema, "schema", false, "only print the JSON Schema of docent.yaml, for an editor")
	return command
}

func printSchema(out io.Writer) error {
	var checks []string
	for _, check := range doctor.Checks() {
		checks = append(checks, check.Name)
	}
	schema, err := config.Schema(site.Generators(), checks)
	if err == nil {
		_, err = out.Write(schema)
	}
	return err
}

func initialise(dir string, dryRun bool) (report string, err error) {
	tree, err := source.NewFolder(dir, false).Open()
	if err != nil {
		return "", err
	}
	defer tree.Close()
	plan, snap, err := survey(tree, dir)
	if err != nil {
		return "", err
	}
	report = describeDetection(snap)
	if existing := plan.Site.ConfigPath; existing != "" {
		return report + "\n" + existing + " exists already, and is left as it is.\n", nil
	}
	content := commentedConfig(snap, tree.Dir)
	if dryRun {
		return report + "\n" + content, nil
	}
	name := filepath.Join(dir, config.FileNames[0])
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // it is committed with the docs
	if err != nil {
		return report, fmt.Errorf("%w; use --dry-run to print it instead", err)
	}
	_, err = file.WriteString(content)
	return report + "\nWrote " + name + ".\n", errors.Join(err, file.Close())
}

// survey reads the docs of the folder dir, without an index.
func survey(tree *source.Tree, dir string) (*snapshot.Plan, *snapshot.Snapshot, error) {
	plan, err := snapshot.NewPlan(tree, "", nil)
	if err != nil {
		return nil, nil, err
	}
	snap := (&snapshot.Builder{Unindexed: true}).Build(plan)
	if snap.Pages() == 0 {
		return nil, nil, fmt.Errorf("there are no pages in %s; name a folder with .md or .mdx files", dir)
	}
	return plan, snap, nil
}

func describeDetection(snap *snapshot.Snapshot) string {
	var out strings.Builder
	line := func(label, value string) { fmt.Fprintf(&out, "%-11s%s\n", label, value) }
	for _, project := range snap.Projects {
		s := project.Site
		line("Site", project.Name)
		line("Generator", strings.TrimSuffix(s.Generator+", by "+s.GeneratorPath, ", by "))
		line("Root", s.Root)
		line("Addresses", s.Origin+s.Base+"/")
		for _, e := range project.Editions {
			pages := fmt.Sprintf("%d in version %s, locale %s", len(e.Pages), e.Version.Name, e.Locale.Name)
			if len(e.Unlisted) > 0 {
				pages += fmt.Sprintf(", and %d unlisted", len(e.Unlisted))
			}
			line("Pages", pages)
		}
		for _, guess := range s.Guesses {
			line("Guessed", guess.String())
		}
	}
	for _, problem := range snap.Problems {
		line("Problem", problem.Error())
	}
	return out.String()
}

// commentedConfig is a docent.yaml for the folder home that changes nothing.
func commentedConfig(snap *snapshot.Snapshot, home string) string {
	s, first := snap.Projects[0].Site, snap.Editions[0]
	root, _ := filepath.Rel(filepath.FromSlash(home), filepath.FromSlash(s.Root)) // both are from the project's root
	var out strings.Builder
	fmt.Fprintf(&out, "# What Docent detects here. To override a value, take the # off its line.\nformat: %d\n", config.Format)
	for _, setting := range []struct{ key, value, about string }{
		{"name", snap.Name, "What agents are told that the docs are called."},
		{"generator", s.Generator, `The generator whose rules apply; "plain" for none.`},
		{"root", filepath.ToSlash(root), "The folder of the pages, from this file."},
		{"url", cmp.Or(s.Origin, "https://example.com") + s.Base, "Where they are published."},
		{"version", first.Version.Name, "The default version."},
		{"locale", first.Locale.Name, "The default locale, which also chooses the stemmer."},
	} {
		out.WriteString("\n# " + setting.about + "\n")
		if setting.key == "url" && s.Origin == "" {
			out.WriteString("# It is not known, so addresses are paths.\n")
		}
		for _, guess := range s.Guesses {
			if guess.Key == setting.key {
				fmt.Fprintf(&out, "# Guessed: %s.\n", strings.ReplaceAll(guess.Message, "\n", " "))
			}
		}
		fmt.Fprintf(&out, "# %s: %q\n", setting.key, setting.value)
	}
	out.WriteString(`
# Pages to withhold, as in .gitignore.
# exclude: ["internal/"]

# Git tags to serve as further versions.
# tags: ["v*"]

# What every agent should know, in up to 4,000 characters.
# instructions: "Examples are for Linux unless they say otherwise."
`)
	return out.String()
}
