package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture"
)

func TestGitHooksDoNotSeeTheStoresDSN(t *testing.T) {
	dir, seen := fixture.Repo(t, fixture.Files{"docs/index.md": "# Kiln\n"}), filepath.Join(t.TempDir(), "seen")
	fixture.Write(t, dir, fixture.Files{".git/hooks/reference-transaction": "#!/bin/sh\necho \"ran $" + feedback.Variable + "\" > '" + seen + "'\n"})
	fixture.Must(t, os.Chmod(filepath.Join(dir, ".git/hooks/reference-transaction"), 0o700)) //nolint:gosec // it is a program
	t.Setenv(feedback.Variable, filepath.Join(t.TempDir(), "feedback.db"))
	_, err := startAuthor(t, dir).CallTool(t.Context(), &mcp.CallToolParams{Name: "authoring_create_branch", Arguments: map[string]string{"branch": author.DefaultBranchPrefix + "a"}})
	fixture.Must(t, err)
	if got, err := os.ReadFile(seen); strings.TrimSpace(string(got)) != "ran" {
		t.Errorf("the hook wrote %q (%v)", got, err)
	}
}
