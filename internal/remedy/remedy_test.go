package remedy

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture"
)

const (
	branch = "docs/fix"
	page   = "# Kiln\n\nIntro.\n\nFire at 900.\nThen wait.\n\nMiddle.\n\nMore.\n\nEnd.\n"
)

// A clone has one report, and is on its branch.
type clone struct {
	Tracker
	t       *testing.T
	dir, id string
}

func newStore(t *testing.T) *feedback.Store {
	store, err := feedback.NewStore(filepath.Join(t.TempDir(), "feedback.db"))
	fixture.Must(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func newOrigin(t *testing.T) string {
	return fixture.Repo(t, fixture.Files{"a.md": page, "b.md": "# Other\n"})
}

func cloneOf(t *testing.T, origin string, store *feedback.Store) clone {
	dir := filepath.Join(t.TempDir(), "clone")
	fixture.Git(t, origin, "clone", "-q", origin, dir)
	return at(t, dir, store)
}

func at(t *testing.T, dir string, store *feedback.Store) clone {
	repo, err := gitops.Open(t.Context(), dir, "main")
	fixture.Must(t, err)
	t.Cleanup(repo.Close)
	id, err := store.Submit(t.Context(), feedback.Complaint{URL: "/a", Kind: feedback.Incorrect, Message: dir}, feedback.Subject{})
	fixture.Must(t, err)
	c := clone{Tracker{store, repo}, t, dir, id}
	c.git("switch -qc " + branch)
	return c
}

func (c clone) git(line string) string {
	c.t.Helper()
	return fixture.Git(c.t, c.dir, strings.Fields(line)...)
}

func (c clone) status() feedback.Status {
	for r, err := range c.Store.Reports(c.t.Context(), feedback.Filter{}) {
		if fixture.Must(c.t, err); r.ID == c.id {
			return r.Status
		}
	}
	return ""
}

// play runs steps: "OLD>NEW" commits an edit of a.md, "FILE=TEXT" a file, a status refreshes and expects it, and the rest are git's.
func (c clone) play(steps string) {
	c.t.Helper()
	macros := strings.NewReplacer("FIX", "900>1200", "BASE", "switch -q main", "BRANCH", "switch -q "+branch, "DELETE", "branch -qD "+branch,
		"SQUASH", "merge -q --squash "+branch+"; commit -qm Squashed", "MERGE", "merge -q --no-ff -m Merged "+branch, "GC", "reflog expire --expire=now --all; gc -q --prune=now")
	for step := range strings.SplitSeq(macros.Replace(steps), "; ") {
		old, replacement, edits := strings.Cut(step, ">")
		name, content, writes := strings.Cut(step, "=")
		switch status := feedback.Status(step); {
		case step == "tie":
			fixture.Must(c.t, c.Tie(c.t.Context(), []string{c.id}, branch))
		case status == feedback.Open || status == feedback.InProgress || status == feedback.Resolved:
			if fixture.Must(c.t, c.Refresh(c.t.Context(), true)); c.status() != status {
				c.t.Fatalf("the report is %s, want %s", c.status(), status)
			}
		case edits:
			data, err := os.ReadFile(filepath.Join(c.dir, "a.md"))
			if fixture.Must(c.t, err); !strings.Contains(string(data), old) {
				c.t.Fatalf("no %q in %q", old, data)
			}
			name, content = "a.md", strings.Replace(string(data), old, replacement, 1)
			fallthrough
		case writes && !strings.Contains(name, " "):
			fixture.Write(c.t, c.dir, fixture.Files{name: content})
			fixture.Commit(c.t, c.dir)
		default:
			c.git(step)
		}
	}
}

func TestReportsFollowTheirBranch(t *testing.T) {
	const golden = "docent.yaml=golden_queries: [{query: heat, expect: a.md}]\n"
	for name, steps := range map[string]string{
		"merge":                        "FIX; tie; in_progress; BASE; b.md=new; in_progress; MERGE; resolved",
		"fast-forward":                 "FIX; tie; BASE; merge -q " + branch + "; DELETE; resolved",
		"rebase":                       "FIX; End>Fin; tie; BASE; Middle>Centre; cherry-pick main.." + branch + "; DELETE; GC; resolved",
		"squash":                       "FIX; c.md=new; tie; BASE; Middle>Centre; SQUASH; DELETE; GC; resolved",
		"unseen further commits":       "FIX; tie; Then wait>Then rest; BASE; SQUASH; DELETE; GC; resolved",
		"a corrected fix":              "FIX; tie; 1200>1250; in_progress; BASE; SQUASH; DELETE; GC; resolved",
		"tied before the fix":          "tie; in_progress; FIX; BASE; SQUASH; resolved",
		"tied before a fix, forwarded": "tie; FIX; BASE; merge -q " + branch + "; resolved",
		"changed again":                "FIX; tie; BASE; SQUASH; 1200>1300; DELETE; GC; resolved",
		"an addition, reworded":        "End.>New.\n\nEnd.; tie; BASE; SQUASH; New>Newer; DELETE; resolved",
		"a removal":                    "Middle.\n\n>; tie; BASE; FIX; in_progress; SQUASH; resolved",
		"a reordering":                 "Middle.\n\nMore.>More.\n\nMiddle.; tie; BASE; FIX; in_progress; SQUASH; resolved",
		"a move":                       "mv a.md c.md; commit -qm Move; tie; BASE; b.md=new; in_progress; SQUASH; resolved",
		"moved by the base":            "FIX; tie; BASE; mv a.md c.md; commit -qm Move; in_progress; SQUASH; DELETE; resolved",
		"synced after a squash":        "FIX; tie; BASE; SQUASH; BRANCH; merge -q -m Sync main; resolved",
		"rebased by hand":              "FIX; tie; BASE; b.md=new; BRANCH; rebase -q main; in_progress; BASE; SQUASH; resolved",
		"a setting":                    "docent.yaml=name: Kiln\n; tie; BASE; SQUASH; resolved",
		"no change":                    "tie; BASE; FIX; in_progress; BRANCH; merge -q main; in_progress; BASE; DELETE; open",
		"only a golden query":          golden + "; tie; BASE; MERGE; in_progress; DELETE; open",
		"undone":                       "FIX; tie; 1200>900; BASE; MERGE; in_progress",
		"undone, then forwarded":       "FIX; tie; 1200>900; BASE; merge -q " + branch + "; DELETE; open",
		"reset":                        "FIX; tie; reset -q --hard main; BASE; b.md=new; in_progress",
		"reverted by the base":         "FIX; tie; BASE; SQUASH; 1200>900; End>Fin; DELETE; open",
		"an addition, reverted":        "End.>New.\n\nEnd.; tie; BASE; SQUASH; New.\n\n>; DELETE; open",
		"half merged":                  "FIX; c.md=new; tie; BASE; cherry-pick " + branch + "; in_progress",
		"the base differs":             "FIX; tie; BASE; 900>1000; in_progress; DELETE; GC; open",
		"reworded, not removed":        "Middle.\n\n>; tie; BASE; Middle>Centre; in_progress",
		"dropped, then merged":         "FIX; tie; branch copy; BASE; DELETE; open; merge -q copy; resolved",
		"dropped, and its name reused": "FIX; tie; BASE; DELETE; open; switch -qc " + branch + "; End>Fin; open; BASE; MERGE; open",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := at(t, newOrigin(t), newStore(t))
			c.play(steps)
			if refs := c.git("for-each-ref refs/docent"); (refs == "") != (c.status() == feedback.Resolved) {
				t.Errorf("the report is %s, and the refs are %q", c.status(), refs)
			}
		})
	}
}

func TestAMergedBranchTakesNoMoreReports(t *testing.T) {
	c := at(t, newOrigin(t), newStore(t))
	c.play("FIX; BASE; SQUASH")
	if err := c.Tie(t.Context(), []string{c.id}, branch); !errors.Is(err, ErrMerged) || c.status() != feedback.Open || c.git("for-each-ref refs/docent") != "" {
		t.Errorf("got %v, and the report is %s", err, c.status())
	}
}

func TestClonesLeaveEachOthersReportsAlone(t *testing.T) {
	origin, store := newOrigin(t), newStore(t)
	first, second := cloneOf(t, origin, store), cloneOf(t, origin, store)
	first.play("tie")
	second.play("tie")
	if reports, err := second.Answered(t.Context(), branch); err != nil || len(reports) != 1 || reports[0].ID != second.id {
		t.Errorf("the second clone's branch answers %v (%v)", reports, err)
	}
	second.play("BASE; DELETE; open")
	at(t, newOrigin(t), store).play("BASE; DELETE; open")
	first.play("in_progress; BASE; branch release; DELETE")
	release, err := gitops.Open(t.Context(), first.dir, "release")
	fixture.Must(t, err)
	defer release.Close()
	if fixture.Must(t, Tracker{store, release}.Refresh(t.Context(), false)); first.status() != feedback.InProgress {
		t.Error("the report was judged by another base")
	}
}

func TestAPushedBranchWaitsForTheBaseToBeFetched(t *testing.T) {
	origin := newOrigin(t)
	c := cloneOf(t, origin, newStore(t))
	c.play("FIX; tie; 1200>1250; push -q origin " + branch + "; BASE; DELETE")
	clone{t: t, dir: origin}.play("SQUASH")
	fixture.Must(t, c.Refresh(t.Context(), false))
	c.git("remote set-url origin " + filepath.Join(t.TempDir(), "gone"))
	if err := c.Refresh(t.Context(), true); err == nil || !strings.Contains(err.Error(), "as last fetched") || c.status() != feedback.InProgress {
		t.Fatalf("offline, the report is %s (%v)", c.status(), err)
	}
	c.play("remote set-url origin " + origin + "; resolved")
}
