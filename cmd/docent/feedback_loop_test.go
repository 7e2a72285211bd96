//go:build services

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/gitea"
	"github.com/docent-mcp/docent/internal/mcpclient"
)

func TestTheFeedbackLoopOnGitea(t *testing.T) {
	owner := gitea.Start(t).NewUser(t, "owner")
	repo := owner.NewRepo(t, "kiln", kilnOnGitea)
	// The reader has a clone of its own, as in a deployment.
	served, dir, store := repo.Clone(t), repo.Clone(t), "--feedback="+filepath.Join(t.TempDir(), "feedback.db")
	docent := func(args ...string) *exec.Cmd {
		command := exec.Command("docent", args...)
		command.Dir, command.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		return command
	}
	expectAll := func(want feedback.Status, flags ...string) {
		t.Helper()
		out, err := docent(append([]string{"feedback", "export", store}, flags...)...).Output()
		if fixture.Must(t, err); strings.Count(string(out), `"status":"`+string(want)+`"`) != 3 {
			t.Fatalf("want three reports that are %s, got:\n%s", want, out)
		}
	}
	reader, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: docent("serve", served, store)}, nil)
	fixture.Must(t, err)
	defer reader.Close()
	wordings := []string{
		"The Linux tarball no longer exists, releases are AppImage files.",
		"There is no tarball to unpack: the release only has an AppImage.",
		"Tarball download is gone, @owner. It should say AppImage. Closes #1",
	}
	for _, message := range wordings {
		fixture.Must(t, mcpclient.Call(t.Context(), reader, "submit_feedback", toolArguments{"url": "/install/#linux", "kind": "outdated", "message": message}, &struct{}{}))
	}
	expectAll(feedback.Open)

	a := startAgent(t, dir, owner, store)
	type cluster struct {
		ID, Path string
		Wordings int
	}
	analyze := func(status feedback.Status) []cluster {
		var reply struct{ Clusters []cluster }
		fixture.Must(t, mcpclient.Call(t.Context(), a.session, "authoring_analyze_feedback", toolArguments{"status": status}, &reply))
		return reply.Clusters
	}
	clusters := analyze(feedback.Open)
	if len(clusters) != 1 || clusters[0].Wordings != 3 || clusters[0].Path != "docs/install.md" {
		t.Fatalf("want one cluster of three wordings, got %+v", clusters)
	}
	a.edit(clusters[0].Path, "Unpack the tarball.", "Download the AppImage.")
	if !a.call("resolve_feedback", toolArguments{"ids": []string{clusters[0].ID}, "query": "appimage", "expect": "/install/#linux"}).GoldenQuery.Passes {
		t.Error("the golden query fails on the branch")
	}
	commit := a.publish("", "Describe the AppImage").Commit
	pull := repo.Pulls(t)[0]
	for _, words := range []string{"This answers 3 reports.", wordings[0], wordings[1], "Tarball download is gone"} {
		if !pull.Draft || !strings.Contains(pull.Body, words) || strings.Contains(pull.Body, "@owner") {
			t.Errorf("want a draft with %q and no mention, got %+v", words, pull)
		}
	}
	if files := repo.Files(t, pull, commit); len(files) != 2 || files["docent.yaml"] != "added" {
		t.Errorf("the files are %v", files)
	}
	expectAll(feedback.InProgress, "--fetch")

	repo.Merge(t, pull, "squash")
	fixture.Git(t, dir, "branch", "-qD", giteaBranch)
	expectAll(feedback.InProgress) // it uses no network
	fixture.Git(t, served, "pull", "-q")
	fixture.Eventually(t, "the reader serves the fix", func() bool {
		var page json.RawMessage
		fixture.Must(t, mcpclient.Call(t.Context(), reader, "read_page", toolArguments{"url": "/install/"}, &page))
		return strings.Contains(string(page), "Download the AppImage.")
	})
	doctor := func() (string, error) {
		out, err := docent("doctor", served).CombinedOutput()
		return string(out), err
	}
	if out, err := doctor(); err != nil {
		t.Errorf("doctor: %v\n%s", err, out)
	}
	if resolved := analyze(feedback.Resolved); len(resolved) != 1 || resolved[0].Wordings != 3 {
		t.Errorf("the resolved clusters are %+v", resolved)
	}
	expectAll(feedback.Resolved)

	fixture.Write(t, served, fixture.Files{"docs/install.md": kilnOnGitea["docs/install.md"]})
	if out, err := doctor(); err == nil || !strings.Contains(out, `"appimage"`) {
		t.Errorf("doctor misses the fault's return:\n%s", out)
	}
}
