package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/remedy"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// refreshFlags say how reports are brought up to date with their branches.
type refreshFlags struct {
	fetch bool
	base  string
}

func addRefreshFlags(command *cobra.Command) *refreshFlags {
	f := &refreshFlags{}
	command.Flags().BoolVar(&f.fetch, "fetch", false, "fetch the base first, to see which fixes are merged")
	command.Flags().StringVar(&f.base, "base", "", "the `branch` that docent author was given as its base")
	return f
}

// refresh only warns of a failure, since the reports can still be shown.
func (f *refreshFlags) refresh(ctx context.Context, call storeCall) {
	if err := f.try(ctx, call); err != nil {
		fmt.Fprintln(os.Stderr, "docent: the status of reports may be behind:", text.Printable(err.Error()))
	}
}

func (f *refreshFlags) try(ctx context.Context, call storeCall) error {
	if ties, err := call.store.Ties(ctx); err != nil || len(ties) == 0 {
		return err
	}
	dir := cmp.Or(call.dir, ".")
	if disk := source.FindGit(dir); disk != nil {
		disk.Close()
	} else if !f.fetch {
		return nil
	}
	repo, err := gitops.Open(ctx, dir, f.base)
	if err != nil {
		return err
	}
	defer repo.Close()
	return remedy.Tracker{Store: call.store, Repo: repo}.Refresh(ctx, f.fetch)
}
