package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/text"
)

// reportFilters are the flags that choose reports.
type reportFilters struct {
	statuses, kinds     []string
	page, branch, since string
}

func addReportFilters(command *cobra.Command, statuses ...string) *reportFilters {
	f, flags := &reportFilters{}, command.Flags()
	flags.StringSliceVar(&f.statuses, "status", statuses, "only those that are `open|in_progress|resolved|all`")
	flags.StringSliceVar(&f.kinds, "kind", nil, "only those that are `incorrect|missing|outdated|unclear|other`")
	flags.StringVar(&f.page, "page", "", "only those whose URL, page or source file has this `text`")
	flags.StringVar(&f.branch, "branch", "", "only those that this `branch` answers")
	flags.StringVar(&f.since, "since", "", "only those last made on or after this `date`, such as 2026-01-31 (UTC)")
	return f
}

// chosen checks the values of a flag. None stands for all.
func chosen[T ~string](flag string, given []string, known []T) (values []T, err error) {
	for _, name := range given {
		value := T(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
		if value == "all" {
			return nil, nil
		} else if !slices.Contains(known, value) {
			return nil, fmt.Errorf("there is no %s %q; give any of %v, or all", flag, name, known)
		}
		values = append(values, value)
	}
	return values, nil
}

func (f *reportFilters) from(ctx context.Context, store *feedback.Store) (iter.Seq2[feedback.Report, error], error) {
	statuses, badStatus := chosen("status", f.statuses, feedback.Statuses)
	kinds, badKind := chosen("kind", f.kinds, feedback.Kinds)
	since, badDate := time.Parse(time.DateOnly, cmp.Or(f.since, "0000-01-01"))
	if badDate != nil {
		badDate = fmt.Errorf("%q is not a date; give one such as 2026-01-31", f.since)
	}
	hasPage := func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(f.page)) }
	return func(yield func(feedback.Report, error) bool) {
		for r, err := range store.Reports(ctx, feedback.Filter{Statuses: statuses, Branch: f.branch}) {
			wanted := (kinds == nil || slices.Contains(kinds, r.Kind)) && !r.LastAt.Before(since) && slices.ContainsFunc([]string{r.URL, r.Page, r.Path}, hasPage)
			if (wanted || err != nil) && !yield(r, err) {
				return
			}
		}
	}, cmp.Or(badStatus, badKind, badDate)
}

func feedbackListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list [DIR]",
		Short: "Show the reports that are not resolved, oldest first",
		Example: `  docent feedback list
  docent feedback list --kind missing --since 2026-01-31
  docent feedback list --status all --json`,
		Args: needs(0, 1, "at most one folder"),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "write a line of JSON for each, as export does")
	choice, progress := addReportFilters(command, string(feedback.Open), string(feedback.InProgress)), addRefreshFlags(command)
	return onStore(command, func(ctx context.Context, call storeCall) error {
		reports, err := choice.from(ctx, call.store)
		if err = cmp.Or(err, call.needStore(ctx)); errors.Is(err, errNoStore) {
			fmt.Fprintln(os.Stderr, "docent:", text.Printable(err.Error()))
			return nil
		} else if err != nil {
			return err
		}
		progress.refresh(ctx, call)
		if asJSON {
			return feedback.WriteJSONLines(os.Stdout, reports)
		}
		return listReports(os.Stdout, reports)
	})
}

func listReports(w io.Writer, reports iter.Seq2[feedback.Report, error]) error {
	out, listed := bufio.NewWriter(w), 0
	for r, err := range reports {
		if err != nil {
			return err
		}
		listed++
		status := string(r.Status)
		if r.Branch != "" {
			status += " on " + feedback.Escaped(r.Branch)
		}
		fmt.Fprintf(out, "%s  %s  %s  %s, last on %s\n", r.ID, r.Kind, status, text.Count(r.Count, "time"), r.LastAt.Format(time.DateOnly))
		file := cmp.Or(r.Path, "no such page")
		if r.Path == "" && r.BuildHash == "" { // it was imported, and never looked up
			file = ""
		}
		served := slices.DeleteFunc([]string{file, r.Project, r.Version, r.Locale}, func(s string) bool { return s == "" })
		for _, field := range [][2]string{{"url", r.URL}, {"about", strings.Join(served, ", ")}, {"says", r.Message}, {"fix", r.SuggestedFix}} {
			// Each line is marked, so none can pass for the start of a report.
			label := field[0]
			for line := range strings.Lines(strings.TrimSpace(field[1])) {
				fmt.Fprintf(out, "  %-5s | %s\n", label, feedback.Escaped(strings.TrimRight(line, "\r\n")))
				label = ""
			}
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, text.Count(listed, "report"))
	return out.Flush()
}
