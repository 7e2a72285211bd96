package author_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestAHooksRefusalReachesTheAgent(t *testing.T) {
	s, hooks := start(t, kiln), t.TempDir()
	fixture.Must(t, os.WriteFile(filepath.Join(hooks, "reference-transaction"), []byte("#!/bin/sh\necho frozen for the release >&2\nexit 1\n"), 0o700)) //nolint:gosec // a hook must be executable
	fixture.Git(t, s.dir, "config", "core.hooksPath", hooks)
	s.refused("edit_docs", s.replacing(install, "one binary", "a binary"), "git_failed", "frozen for the release")
	s.refused("create_branch", args{"branch": "docs/other"}, "git_failed", "frozen for the release")
}
