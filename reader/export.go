package reader

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/loader"
)

// ExportOptions configure [Export].
type ExportOptions struct {
	// KeepOthers leaves in place a file that is in the way, which is otherwise an error.
	KeepOthers bool
}

// Exported counts the files that an export wrote, found unchanged and removed,
// and names those that it kept because they are not its own.
type Exported = agentfiles.Exported

// Export writes to a folder each route of the kind [File], the files that those link to and
// every page's .md route, with the bytes that a Server with the same options gives. It
// replaces or removes only what an earlier export wrote and nobody has changed since.
func Export(ctx context.Context, options Options, dir string, export ExportOptions) (Exported, error) {
	inputs, err := options.inputs()
	if err != nil {
		return Exported{}, err
	}
	place, err := options.Place.settledFor(options.Auth.Resource)
	if err != nil {
		return Exported{}, err
	}
	live, err := loader.Start(inputs, loader.Options{
		Unindexed: true, Logger: cmp.Or(options.Logger, slog.New(slog.DiscardHandler)), Progress: options.Progress,
	})
	if err != nil {
		return Exported{}, err
	}
	defer live.Close()
	snap, err := live.Wait(ctx)
	if err != nil {
		return Exported{}, err
	}
	return newFiles(snap, place).Export(ctx, dir, agentfiles.ExportOptions{KeepOthers: export.KeepOthers, Check: func(paths []string) error {
		for _, input := range inputs {
			if name, err := input.Absorbs(dir, paths); err != nil {
				return err
			} else if name != "" {
				return fmt.Errorf(`%s would become a page of the docs; choose a folder outside them, or one that git ignores or "exclude" in docent.yaml names`, filepath.Join(dir, name))
			}
		}
		return nil
	}})
}
