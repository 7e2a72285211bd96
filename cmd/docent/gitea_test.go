//go:build services

package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/gitea"
)

var kilnOnGitea = fixture.Archive(`
-- mkdocs.yml --
site_name: Kiln
plugins:
  - redirects:
      redirect_maps:
        start.md: index.md
nav:
  - index.md
  - install.md
  - faq.md
-- docs/index.md --
# Kiln

Start with [installing](install.md#linux).
-- docs/install.md --
# Installing

## Linux

Unpack the tarball.

Put the program on your path, and run it once to see that it works.
-- docs/faq.md --
# Questions

Is it fast? Yes.
-- src/main.go --
package main
`)

const giteaBranch = "docs/install"

// An agent calls the tools of a docent author process, which finds the forge by itself.
type agent struct {
	t       *testing.T
	session *mcp.ClientSession
}

type toolArguments map[string]any

type toolReply struct {
	Code, SHA256, Markdown, Commit, URL string
	OK, Draft                           bool
	GoldenQuery                         struct{ Passes bool }
}

func startAgent(t *testing.T, dir string, user gitea.User, flags ...string) agent {
	t.Helper()
	server := exec.Command("docent", append([]string{"author", dir, "--allow-publish"}, flags...)...)
	server.Env = append(os.Environ(), "GITEA_TOKEN="+user.Token, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	fixture.Must(t, err)
	t.Cleanup(func() { session.Close() })
	a := agent{t, session}
	a.call("create_branch", toolArguments{})
	return a
}

// expect calls a tool on the branch, and checks the code of its failure, which is "" for none.
func (a agent) expect(code, tool string, arguments toolArguments) (reply toolReply) {
	a.t.Helper()
	arguments["branch"] = giteaBranch
	result, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: "authoring_" + tool, Arguments: arguments})
	fixture.Must(a.t, err)
	structured, err := json.Marshal(result.StructuredContent)
	fixture.Must(a.t, err)
	if fixture.Must(a.t, json.Unmarshal(structured, &reply)); reply.Code != code || result.IsError != (code != "") {
		a.t.Fatalf("%s: want the code %q, got %s", tool, code, structured)
	}
	return reply
}

func (a agent) call(tool string, arguments toolArguments) toolReply {
	a.t.Helper()
	return a.expect("", tool, arguments)
}

func (a agent) edit(path, oldText, newText string) toolReply {
	a.t.Helper()
	hash := a.call("read_doc", toolArguments{"path": path}).SHA256
	return a.call("edit_docs", toolArguments{"edits": []toolArguments{{"path": path, "expectedSha256": hash, "oldText": oldText, "newText": newText}}})
}

func (a agent) publish(code, title string) toolReply {
	a.t.Helper()
	return a.expect(code, "publish_draft_pr", toolArguments{"confirm": true, "title": title, "body": "The guide was out of date."})
}

// proposeTwice goes from the first edit to an updated draft, and returns that.
func (a agent) proposeTwice(target, source gitea.Repo) gitea.Pull {
	t := a.t
	edited := a.edit("docs/install.md", "tarball", "archive")
	a.call("move_doc", toolArguments{"path": "docs/install.md", "to": "docs/guide/install.md", "expectedSha256": edited.SHA256})
	if preview := a.call("preview_doc", toolArguments{"path": "docs/index.md"}); !strings.Contains(preview.Markdown, "guide/install") {
		t.Errorf("the link did not follow:\n%s", preview.Markdown)
	}
	if !a.call("run_doctor", toolArguments{}).OK {
		t.Error("doctor has new errors")
	}
	want := map[string]string{"docs/guide/install.md": "renamed", "docs/index.md": "changed", "mkdocs.yml": "changed"}
	check := func(title string) gitea.Pull {
		reply, pulls := a.publish("", title), target.Pulls(t)
		if len(pulls) != 1 {
			t.Fatalf("want one pull request, got %+v", pulls)
		}
		pull := pulls[0]
		if !reply.Draft || !pull.Draft || pull.State != "open" || pull.URL != reply.URL || pull.Title != "WIP: "+title ||
			pull.Head.Repo.FullName != source.Owner.Name+"/"+source.Name || !strings.Contains(pull.Body, reply.Commit) {
			t.Errorf("the reply is %+v, and the pull request %+v", reply, pull)
		}
		if got := target.Files(t, pull, reply.Commit); !maps.Equal(got, want) {
			t.Errorf("files:\n got %v\nwant %v", got, want)
		}
		return pull
	}
	check("Move the guide")
	a.edit("docs/faq.md", "Yes.", "Very.")
	want["docs/faq.md"] = "changed"
	return check("Move the guide, and answer a question")
}

func TestPublishingOnGitea(t *testing.T) {
	server := gitea.Start(t)
	owner, visitor := server.NewUser(t, "owner"), server.NewUser(t, "visitor")

	t.Run("own repository", func(t *testing.T) {
		repo := owner.NewRepo(t, "kiln", kilnOnGitea)
		dir := repo.Clone(t)
		// The operator has an unpushed commit and unfinished work.
		fixture.Write(t, dir, fixture.Files{"src/main.go": "package unpushed\n"})
		fixture.Commit(t, dir)
		fixture.Write(t, dir, fixture.Files{"docs/faq.md": "# Unfinished\n"})
		status := func() string {
			return fixture.Git(t, dir, "status", "--porcelain=v2", "--branch") + fixture.Git(t, dir, "diff")
		}
		before := status()

		a := startAgent(t, dir, owner)
		pull := a.proposeTwice(repo, repo)
		if after := status(); after != before {
			t.Errorf("the operator's work tree went from\n%s\nto\n%s", before, after)
		}
		repo.Merge(t, pull, "squash")
		a.publish("empty_branch", "Again")
	})

	t.Run("fork", func(t *testing.T) {
		repo := owner.NewRepo(t, "forked", kilnOnGitea)
		fork := visitor.Fork(t, repo)
		dir := fork.Clone(t)
		fixture.Git(t, dir, "remote", "add", "upstream", repo.URL())
		a := startAgent(t, dir, visitor)
		repo.MarkReady(t, a.proposeTwice(repo, fork))
		a.edit("docs/faq.md", "Very.", "Rather.")
		a.publish("not_draft", "Once more")
	})
}

func TestAGiteaWithOtherDraftPrefixesKeepsNoRequest(t *testing.T) {
	owner := gitea.Start(t, "[repository.pull-request]", "WORK_IN_PROGRESS_PREFIXES = Sketch:").NewUser(t, "owner")
	repo := owner.NewRepo(t, "kiln", kilnOnGitea)
	a := startAgent(t, repo.Clone(t), owner)
	a.edit("docs/faq.md", "Yes.", "Very.")
	a.publish("draft_unsupported", "Answer a question")
	if pulls := repo.Pulls(t); len(pulls) != 1 || pulls[0].State != "closed" {
		t.Errorf("want one closed request, got %+v", pulls)
	}
}
