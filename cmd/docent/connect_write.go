package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/docent-mcp/docent/internal/atomicfile"
	"github.com/docent-mcp/docent/internal/hosts"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// save merges a server into a file, or into the one that it links to, and says what it did.
func (c *connection) save(file string, server hosts.Server) (outcome string, err error) {
	target, err := source.RealPath(file)
	if err != nil {
		return "", err
	}
	shown := fromHere(file)
	if target != file {
		shown += " (a link to " + fromHere(target) + ")"
	}
	before, mode, err := readSettings(target)
	if err != nil {
		return "", fmt.Errorf("%s is left as it is: %w", shown, err)
	}
	after, dropped, err := c.host.Merge(before, server, c.force)
	if problem, ok := errors.AsType[text.Problem](err); ok {
		err = errors.New(problem.Message)
	}
	switch {
	case errors.Is(err, hosts.ErrTaken):
		return "", fmt.Errorf("%s has a different server named %q; add this one beside it with --name, or replace it with --force", shown, server.Name)
	case err != nil:
		return "", fmt.Errorf("%s is left as it is: %w", shown, err)
	case bytes.Equal(before, after):
		return fmt.Sprintf("%s has %q already.", shown, server.Name), nil
	}
	if err = os.MkdirAll(filepath.Dir(target), 0o755); err == nil { //nolint:gosec // it is committed with the project
		err = atomicfile.Write(target, after, mode)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w; check its folder, or leave out --write to print the entry", shown, err)
	}
	if len(dropped) > 0 {
		c.note("Removed from it, since they were for the server that it replaces: %s.", strings.Join(dropped, ", "))
	}
	return fmt.Sprintf("Wrote %q to %s.", server.Name, shown), nil
}

// readSettings takes a name whose links have been followed. A missing file is empty.
func readSettings(name string) ([]byte, fs.FileMode, error) {
	info, err := os.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0o644, nil
	case err != nil:
		return nil, 0, fmt.Errorf("%w; check its folder", err)
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, 0, errors.New("it is a link that leads to no file; make that file, or remove the link")
	case !info.Mode().IsRegular():
		return nil, 0, errors.New("it is not a file; move it away")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, 0, fmt.Errorf("%w; check its permissions", err)
	}
	return data, info.Mode(), nil
}
