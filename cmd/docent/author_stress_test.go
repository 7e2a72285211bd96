package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

var (
	stressRounds = flag.Int("rounds", 20, "rounds in which two authoring servers write with the same hash")
	stressKills  = flag.Int("kills", 8, "times that an authoring server is killed")
)

const stressBranch = "docs/stress"

// stressRepo has an authoring branch, and work of the operator's that must be as it was when the test ends.
func stressRepo(t *testing.T) string {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := fixture.Repo(t, fixture.Files{"docs/index.md": "# Kiln\n", "src/main.go": "package main\n", ".gitignore": ".env\n"})
	fixture.Git(t, dir, "config", "user.name", "Operator")
	fixture.Git(t, dir, "config", "user.email", "operator@example.invalid")
	fixture.Git(t, dir, "branch", stressBranch)
	fixture.Write(t, dir, fixture.Files{"src/main.go": "package staged\n"})
	fixture.Git(t, dir, "add", "src")
	fixture.Write(t, dir, fixture.Files{"docs/index.md": "# Half done\n", "docs/untracked.md": "# Mine\n", ".env": "ignored\n"})
	before := operatorsWork(t, dir)
	t.Cleanup(func() {
		if after := operatorsWork(t, dir); !maps.Equal(before, after) {
			t.Errorf("the operator's work changed:\n from %q\n   to %q", before, after)
		}
	})
	return dir
}

func operatorsWork(t *testing.T, dir string) map[string]string {
	main, err := gitIn(dir, "rev-parse", "main")
	fixture.Must(t, err)
	work := map[string]string{"main": main}
	fixture.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() || strings.HasPrefix(name, ".git/") && name != ".git/index" && name != ".git/HEAD" && name != ".git/config" {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		work[name] = string(data)
		return err
	}))
	return work
}

// gitIn is for runs that may fail, or that come after the test's context has ended.
func gitIn(dir string, args ...string) (string, error) {
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", args[0], err, out)
	}
	return strings.TrimSpace(string(out)), err
}

// An authorProcess is a running `docent author`.
type authorProcess struct {
	*mcp.ClientSession
	process *os.Process
}

func startAuthor(t *testing.T, dir string) authorProcess {
	command := exec.Command("docent", "author", dir)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	fixture.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return authorProcess{session, command.Process}
}

type writeReply struct{ Commit, SHA256, CurrentSHA256, Code, Message string }

func (p authorProcess) write(ctx context.Context, path, content, expected string) (reply writeReply, err error) {
	result, err := p.CallTool(ctx, &mcp.CallToolParams{Name: "authoring_write_doc", Arguments: map[string]string{
		"branch": stressBranch, "path": path, "content": content, "expectedSha256": expected,
	}})
	if err != nil {
		return reply, err
	}
	data, err := json.Marshal(result.StructuredContent)
	if err == nil {
		err = json.Unmarshal(data, &reply)
	}
	return reply, err
}

// checkKept fails unless the branch has every one of some commits, and git finds no fault.
func checkKept(t *testing.T, dir string, commits []string) (all int) {
	t.Helper()
	history := fixture.Git(t, dir, "rev-list", "main.."+stressBranch)
	for _, commit := range commits {
		if commit == "" || !strings.Contains(history, commit) {
			t.Fatalf("the acknowledged commit %q is not on the branch", commit)
		}
	}
	if faults := fixture.Git(t, dir, "fsck", "--strict", "--no-dangling"); faults != "" {
		t.Fatalf("git fsck: %s", faults)
	}
	return len(strings.Fields(history))
}

func TestOfTwoAuthorsWithOneHashExactlyOneWins(t *testing.T) {
	dir := stressRepo(t)
	authors := [2]authorProcess{startAuthor(t, dir), startAuthor(t, dir)}
	sum := sha256.Sum256([]byte("# Kiln\n"))
	hash, commits, wins := hex.EncodeToString(sum[:]), []string{}, [2]int{}
	for round := range *stressRounds {
		var replies [2]writeReply
		var both sync.WaitGroup
		for i, p := range authors {
			both.Go(func() {
				var err error
				if replies[i], err = p.write(t.Context(), "docs/index.md", fmt.Sprintf("# Kiln\n\nRound %d, author %d.\n", round, i), hash); err != nil {
					t.Error(err)
				}
			})
		}
		both.Wait()
		first := 0
		if replies[0].Code != "" {
			first = 1
		}
		won, lost := replies[first], replies[1-first]
		if won.Code != "" || lost.Code != "stale_sha" || lost.CurrentSHA256 != won.SHA256 {
			t.Fatalf("round %d: %+v", round, replies)
		}
		hash, commits = won.SHA256, append(commits, won.Commit)
		wins[first]++
	}
	if all := checkKept(t, dir, commits); all != *stressRounds {
		t.Errorf("%d commits in %d rounds", all, *stressRounds)
	}
	t.Logf("the authors won %d and %d rounds", wins[0], wins[1])
}

var namedLock = regexp.MustCompile(`lock file (.+\.lock) `)

func TestAKilledAuthorLosesNothingThatItAcknowledged(t *testing.T) {
	t.Run("alone", func(t *testing.T) { killAuthors(t, stressRepo(t)) })
	t.Run("checked out", func(t *testing.T) {
		dir, linked := stressRepo(t), filepath.Join(t.TempDir(), "linked")
		fixture.Git(t, dir, "worktree", "add", "-q", linked, stressBranch)
		fixture.Write(t, linked, fixture.Files{"src/main.go": "package uncommitted\n"})
		killAuthors(t, dir)
		if status := fixture.Git(t, linked, "status", "--porcelain"); status != "M src/main.go" {
			t.Errorf("the files have parted from the branch:\n%s", status)
		}
	})
}

func killAuthors(t *testing.T, dir string) {
	random := rand.New(rand.NewPCG(1, 2))
	var commits []string
	locks := 0
	for life := range *stressKills + 1 {
		p := startAuthor(t, dir)
		page := func(n int) (writeReply, error) {
			return p.write(t.Context(), fmt.Sprintf("docs/%d/%d.md", life, n), fmt.Sprintf("# Page %d of life %d\n", n, life), "")
		}
		reply, err := page(0)
		if lock := namedLock.FindStringSubmatch(reply.Message); lock != nil {
			fixture.Must(t, os.Remove(lock[1]))
			reply, err = page(0)
			locks++
		}
		if err != nil || reply.Code != "" {
			t.Fatalf("the first write after %d kills: %+v, %v", life, reply, err)
		}
		commits = append(commits, reply.Commit)
		time.AfterFunc(time.Duration(random.Int64N(int64(40*time.Millisecond))), func() { _ = p.process.Kill() })
		for n := 1; life < *stressKills; n++ {
			if reply, err = page(n); err != nil {
				break
			} else if reply.Code != "" {
				t.Fatalf("a write was refused: %+v", reply)
			}
			commits = append(commits, reply.Commit)
		}
		_ = p.Close() // it reports the kill
		checkKept(t, dir, commits)
	}
	t.Logf("%d commits acknowledged, %d made, %d locks left", len(commits), checkKept(t, dir, commits), locks)
}

func TestAuthorsAndGitShareABranch(t *testing.T) {
	dir := stressRepo(t)
	var (
		mu              sync.Mutex
		commits         []string
		authors, others sync.WaitGroup
		byGit, repacks  int
	)
	acknowledged := func(commit string) {
		mu.Lock()
		defer mu.Unlock()
		commits = append(commits, commit)
	}
	for i := range 2 {
		p := startAuthor(t, dir)
		authors.Go(func() {
			for n := range *stressRounds / 2 {
				reply, err := p.write(t.Context(), fmt.Sprintf("docs/%d/%d.md", i, n), fmt.Sprintf("# Page %d of author %d\n", n, i), "")
				if err != nil || reply.Code != "" {
					t.Errorf("a write to a file of its own failed: %+v, %v", reply, err)
					return
				}
				acknowledged(reply.Commit)
			}
		})
	}
	writing, stop := context.WithCancel(t.Context())
	// git may lose a race, and then says so.
	others.Go(func() {
		for ; writing.Err() == nil || byGit == 0 && !t.Failed(); time.Sleep(20 * time.Millisecond) {
			tip, _ := gitIn(dir, "rev-parse", stressBranch)
			commit, _ := gitIn(dir, "commit-tree", "-m", "By git", "-p", tip, tip+"^{tree}")
			if _, err := gitIn(dir, "update-ref", "refs/heads/"+stressBranch, commit, tip); err == nil {
				acknowledged(commit)
				byGit++
			}
		}
	})
	others.Go(func() {
		for ; writing.Err() == nil; time.Sleep(50 * time.Millisecond) {
			if _, err := gitIn(dir, "gc", "--quiet"); err == nil {
				repacks++
			}
		}
	})
	authors.Wait()
	stop()
	others.Wait()
	checkKept(t, dir, commits)
	if pages := strings.Count(fixture.Git(t, dir, "ls-tree", "-r", stressBranch, "docs/0", "docs/1"), ".md"); pages != *stressRounds/2*2 {
		t.Errorf("the branch has %d new pages", pages)
	}
	t.Logf("%d commits, %d of them by git, beside %d runs of git gc", len(commits), byGit, repacks)
}
