package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
)

// usualStore is the value of a bare --feedback.
const usualStore = "default"

// storeInEnvironment takes the variable out of the environment, so that git and its hooks never see its password.
var storeInEnvironment = sync.OnceValue(func() string {
	dsn := strings.TrimSpace(os.Getenv(feedback.Variable))
	_ = os.Unsetenv(feedback.Variable) // the name is valid
	return dsn
})

// A feedbackFlag is --feedback[=DSN].
type feedbackFlag struct{ value string }

// addFeedbackFlag follows the setting of the command's Args.
func addFeedbackFlag(command *cobra.Command, purpose string) *feedbackFlag {
	f := &feedbackFlag{}
	command.Flags().StringVar(&f.value, "feedback", "", purpose+"; the `DSN` is an SQLite file or a postgres:// URL (default: "+feedback.Variable+", else .docent/feedback.db in the project)")
	command.Flags().Lookup("feedback").NoOptDefVal = usualStore
	command.Args = cobra.MatchAll(func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("feedback") && slices.Contains([]string{"", "true", "false", "on", "off"}, strings.ToLower(f.value)) {
			return fmt.Errorf("%q names no feedback store; give --feedback alone, or --feedback=DSN, or leave it out", f.value)
		}
		if f.value == usualStore && slices.ContainsFunc(args, looksLikeStore) {
			return fmt.Errorf("write --feedback=DSN with an equals sign, not a space; a DSN with a password goes in %s", feedback.Variable)
		}
		return nil
	}, command.Args)
	return f
}

func looksLikeStore(arg string) bool {
	if info, err := os.Stat(arg); err == nil && info.IsDir() {
		return false
	}
	return feedback.IsPostgreSQL(arg) || slices.ContainsFunc([]string{".db", ".sqlite", ".sqlite3"}, func(end string) bool { return strings.HasSuffix(arg, end) })
}

// settings completes the flag from the environment, then the operator's file. An empty DSN is the project's store.
func (f *feedbackFlag) settings(operator config.Operator) (config.Feedback, error) {
	settings, named := operator.Feedback, f.value
	if named == usualStore {
		named = ""
	}
	if feedback.HasPassword(named) || feedback.HasPassword(settings.DSN) {
		return settings, fmt.Errorf("the feedback store's DSN has a password, which a flag or file would expose; put the DSN in %s, and give --feedback alone", feedback.Variable)
	}
	settings.Given = settings.Given || f.value != ""
	settings.DSN = cmp.Or(named, storeInEnvironment(), settings.DSN)
	return settings, nil
}

// storeOf returns the named store, else that of the project around dir, which is found as a server's source is.
func storeOf(settings config.Feedback, dir string) (_ *feedback.Store, err error) {
	if settings.DSN != "" {
		return feedback.NewStore(settings.DSN)
	}
	if dir == "" {
		if dir, err = source.Discover(".", site.IsConfigured); err != nil {
			return nil, err
		}
	}
	return feedback.InProject(dir)
}
