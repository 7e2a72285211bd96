package author

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

const maxExportBytes = 128 << 20

var exportExtensions = []string{".json", ".jsonl", ".ndjson"}

// exportedReports reads a file of the work tree, since an export is seldom committed.
func (s *Server) exportedReports(written string) ([]feedback.Report, error) {
	const step = "Give the path, from the repository's root, of a .json or .jsonl file that `docent feedback export` wrote."
	disk := source.FindGit(s.options.Dir)
	if disk == nil || disk.WorkTree == "" {
		return nil, refuse(codeForbiddenPath, "Ask the operator to run `docent feedback import`, and to start this server with --feedback.", "A bare repository has no folder for an export.")
	}
	name := cleanPath(written)
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || !slices.Contains(exportExtensions, strings.ToLower(path.Ext(name))) {
		return nil, refuse(codeForbiddenPath, step, "%q is not a JSON or JSON Lines file inside the project.", text.Shorten(written, 200))
	}
	file, err := openOwnFile(disk.WorkTree, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refuse(mcpserver.NotFound, step, "The project has no file %q.", name)
	} else if err != nil {
		return nil, refuse(codeForbiddenPath, step, "%q is not a readable, regular file outside .git, or is reached through a symbolic link.", name)
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil {
		return nil, err
	} else if info.Size() > maxExportBytes {
		return nil, mcpserver.Invalid("Split it, or ask the operator to run `docent feedback import`.", "%q is larger than %d MiB.", name, maxExportBytes>>20)
	}
	reports, err := feedback.Decode(io.LimitReader(file, maxExportBytes))
	if _, unread := errors.AsType[*fs.PathError](err); err != nil && !unread {
		return nil, mcpserver.Invalid(step, "%q is not a feedback export: %v.", name, err)
	}
	return reports, err
}

// openOwnFile opens a regular file below dir. It follows no link, since one
// that stays inside may still lead into .git, and never waits on a pipe.
func openOwnFile(dir, name string) (*os.File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	parts := strings.Split(name, "/")
	if slices.ContainsFunc(parts, func(part string) bool { return text.FoldName(part) == text.FoldName(".git") }) {
		return nil, fs.ErrPermission
	}
	git, _ := root.Lstat(".git") // a system may have further names for it
	for i := range parts {
		info, err := root.Lstat(path.Join(parts[:i+1]...))
		if err != nil {
			return nil, err
		} else if last := i == len(parts)-1; last && !info.Mode().IsRegular() || !last && !info.IsDir() || os.SameFile(info, git) {
			return nil, fs.ErrPermission
		}
	}
	return root.Open(name)
}
