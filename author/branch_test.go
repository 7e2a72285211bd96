package author_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/fixture"
)

// cloned serves a clone of a repository.
func cloned(t *testing.T, origin string, flags ...string) session {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "clone")
	settings := []string{"clone", "-q", "-c", "user.name=Operator", "-c", "user.email=operator@example.invalid"}
	fixture.Git(t, origin, append(append(settings, flags...), origin, dir)...)
	return connect(t, author.Options{Dir: dir})
}

func commitFiles(t *testing.T, dir string, files fixture.Files) string {
	t.Helper()
	fixture.Write(t, dir, files)
	return fixture.Commit(t, dir)
}

func mentions(t *testing.T, r reply, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(r.text, word) {
			t.Errorf("%q is not in %s", word, r.text)
		}
	}
}

func TestABranchStartsFromTheRemotesBase(t *testing.T) {
	origin := repo(t, kiln)
	s := cloned(t, origin)
	commitFiles(t, s.dir, fixture.Files{"docs/unpushed.md": "# Unpushed\n"})
	latest := commitFiles(t, origin, fixture.Files{"docs/latest.md": "# Latest\n"})
	equal(t, "the start", s.call("create_branch", args{"branch": branch}).Commit, latest)

	edited := s.call("edit_docs", s.replacing("docs/latest.md", "Latest", "Newest")).Commit
	again := s.call("create_branch", args{"branch": " " + branch})
	equal(t, "a repeat", []any{again.Commit, again.Unchanged}, []any{edited, true})
	mentions(t, again, "1 commit of its own")

	fixture.Must(t, os.RemoveAll(origin))
	offline := s.call("create_branch", args{"branch": "docs/offline"})
	equal(t, "the start with no remote in reach", offline.Commit, latest)
	mentions(t, offline, "could not be fetched", "origin/main as it was last fetched")
	fixture.Git(t, s.dir, "update-ref", "-d", "refs/remotes/origin/main")
	mentions(t, s.call("create_branch", args{"branch": "docs/local"}), "may have commits that are not pushed")
}

func TestNamesThatABranchCannotHave(t *testing.T) {
	s := start(t, kiln)
	fixture.Git(t, s.dir, "symbolic-ref", "refs/heads/docs/alias", "refs/heads/main")
	for _, c := range [][3]string{
		{"fix-install", "forbidden_branch", "docs/fix-install"}, {"main", "forbidden_branch", "base"},
		{"docs/Work", "branch_conflict", "letter case"}, {"docs/work/more", "branch_conflict", "folder"},
		{"docs/a b", "invalid_branch", "hyphens"}, {"docs/../main", "invalid_branch", "hyphens"}, {"docs/alias", "invalid_branch", "symbolic"},
	} {
		s.refused("create_branch", args{"branch": c[0]}, c[1], c[2])
	}
}

func TestShapesOfRepositoryAreEditedAndSynced(t *testing.T) {
	origin := repo(t, kiln)
	fixture.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	for i, flags := range []string{"--bare", "--shared", "--no-local --depth=1", "--sparse", "--no-local --filter=blob:none --sparse", "--no-local --filter=tree:0 --bare"} {
		t.Run(flags, func(t *testing.T) {
			s := cloned(t, origin, strings.Fields(flags)...)
			page := func(round int) fixture.Files {
				return fixture.Files{"docs/news.md": fmt.Sprintf("# News %d.%d\n", i, round)}
			}
			commitFiles(t, origin, page(1))
			s.call("create_branch", args{"branch": branch})
			mentions(t, s.call("preview_doc", args{"branch": branch, "path": "docs/news.md"}), page(1)["docs/news.md"])
			equal(t, "findings", len(s.call("edit_docs", s.replacing("docs/guide/install.md", "## Linux", "## Unix")).Findings), 1)
			commitFiles(t, origin, page(2))
			s.call("sync_branch", args{"branch": branch})
			mentions(t, s.call("preview_doc", args{"branch": branch, "path": "docs/news.md"}), page(2)["docs/news.md"])
			mentions(t, s.call("diff", args{"branch": branch}), "+## Unix")
		})
	}
}

func TestStatus(t *testing.T) {
	s := start(t, kiln)
	var got struct {
		Base           struct{ Name, Commit string }
		PublishEnabled *bool
		NextOffset     *int
		Branches       []struct {
			Branch, Problem string
			Behind          bool
			Commits         []struct{ Subject string }
			Files           []struct{ Path, Status string }
		}
	}
	status := func(a args) {
		got.Branches = nil
		fixture.Must(t, json.Unmarshal(s.call("status", a).structured, &got))
	}
	s.call("write_doc", args{"branch": branch, "path": "docs/café.md", "content": "# Café\n", "message": "Add the café\n\nBecause."})
	base := commitFiles(t, s.dir, fixture.Files{"docs/later.md": "# Later\n"})
	fixture.Git(t, s.dir, "branch", "feature")
	fixture.Git(t, s.dir, "branch", "docs/fresh")
	fixture.Git(t, s.dir, "branch", "docs/orphan", fixture.Git(t, s.dir, "commit-tree", "-m", "Orphan", "main^{tree}"))
	status(args{})
	equal(t, "base", fmt.Sprint(got.Base, *got.PublishEnabled), "{main "+base+"} false")
	equal(t, "branches", fmt.Sprint(got.Branches), "[{docs/fresh  false [] []} {docs/orphan The branch and the base have no commit in common. false [] []} "+
		"{docs/work  true [{Add the café}] [{docs/café.md added}]}]")
	s.refused("status", args{"branch": "feature"}, "forbidden_branch", "docs/")

	many := fixture.Files{}
	for i := range 100 {
		many[fmt.Sprintf("docs/%02d.md", i)] = "# Page\n"
	}
	fixture.Git(t, s.dir, "switch", "-q", "docs/fresh")
	commitFiles(t, s.dir, many)
	status(args{"branch": "docs/fresh"})
	first := len(got.Branches[0].Files)
	status(args{"branch": "docs/fresh", "offset": got.NextOffset})
	equal(t, "files in two parts", []any{first + len(got.Branches[0].Files), got.NextOffset == nil}, []any{100, true})
}
