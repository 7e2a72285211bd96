package reader

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/docent-mcp/docent/internal/agentfiles"
)

// ExportOptions configure [Server.Export].
type ExportOptions struct {
	// KeepOthers leaves in place a file that is in the way, which is otherwise an error.
	KeepOthers bool
}

// Exported counts the files that an export wrote, found unchanged and removed,
// and names those that it kept because they are not its own.
type Exported = agentfiles.Exported

// Export writes each route of the kind [File], the files that those link to and every page's
// .md route to a folder, with the bytes that the server gives. It replaces or
// removes only what an earlier export wrote and nobody has changed since.
func (s *Server) Export(ctx context.Context, dir string, options ExportOptions) (Exported, error) {
	snap, err := s.live.Wait(ctx)
	if err != nil {
		return Exported{}, err
	}
	return s.filesOf(snap).Export(ctx, dir, agentfiles.ExportOptions{KeepOthers: options.KeepOthers, Check: func(paths []string) error {
		for _, input := range s.live.Inputs() {
			if name, err := input.Absorbs(dir, paths); err != nil {
				return err
			} else if name != "" {
				return fmt.Errorf(`%s would become a page of the docs; choose a folder outside them, or one that git ignores or "exclude" in docent.yaml names`, filepath.Join(dir, name))
			}
		}
		return nil
	}})
}
