package gitops

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A watch keeps a branch's work in two refs of its own. They outlast the
// branch and `git gc`, and a clone, fetch or push of branches leaves them behind.
const watches = "refs/docent/watches/"

var watchName = regexp.MustCompile(`^[0-9a-f]{8}[a-z2-7]{20}$`)

// A Sighting is how a watched branch stands.
type Sighting struct {
	// Tip is the last commit seen.
	Tip string
	// Landed is set if the base took the work in, by any kind of merge, and has not undone it.
	Landed bool
	// Gone is set if there is no such local branch, and Pushed if the remote was last known to have it.
	Gone, Pushed bool
}

// Watch starts to follow a branch's work, and returns a name for that which no other clone has.
func (r *Repository) Watch(ctx context.Context, branch string) (string, error) {
	tip, err := r.Tip(branch)
	if err != nil {
		return "", err
	}
	base, err := r.Base()
	if err != nil {
		return "", err
	}
	fork, err := r.MergeBase(base, tip)
	if err != nil {
		return "", err
	}
	name := r.baseDigest() + strings.ToLower(rand.Text()[:20])
	return name, r.keep(ctx, name, work{fork, tip})
}

// Watches reports whether a watch is this repository's, and was made for its base.
func (r *Repository) Watches(name string) bool {
	return watchName.MatchString(name) && strings.HasPrefix(name, r.baseDigest()) && r.has(watches+name+"-tip")
}

func (r *Repository) baseDigest() string { return text.SHA256(r.base)[:8] }

// Unwatch lets go of a watch's commits.
func (r *Repository) Unwatch(ctx context.Context, name string) error {
	return r.updateWatch(ctx, name, fmt.Sprintf("delete %[1]s-fork\ndelete %[1]s-tip\n", watches+name))
}

func (r *Repository) keep(ctx context.Context, name string, w work) error {
	return r.updateWatch(ctx, name, fmt.Sprintf("update %[1]s-fork %[2]s\nupdate %[1]s-tip %[3]s\n", watches+name, w.fork, w.tip))
}

func (r *Repository) updateWatch(ctx context.Context, name, commands string) error {
	if !watchName.MatchString(name) {
		return fmt.Errorf("%.40q is not the name of a watch", name)
	}
	_, err := r.run(ctx, call{args: []string{"update-ref", "--no-deref", "--stdin"}, input: commands, settings: []string{waitForLock}})
	return nameLock(err)
}

// Look brings one of this repository's watches up to date with its branch, and
// with the base as last fetched. With no branch it judges the work as last seen.
func (r *Repository) Look(ctx context.Context, name, branch string, trivial Trivial) (Sighting, error) {
	var kept work
	_, kept.fork = r.follow(watches + name + "-fork")
	_, kept.tip = r.follow(watches + name + "-tip")
	seen := Sighting{Tip: kept.tip, Gone: true}
	base, err := r.Base()
	if err != nil || kept.fork == "" || kept.tip == "" { // another process has just ended it
		return seen, err
	}
	works, latest := []work{kept}, kept
	if branch != "" {
		tip, err := r.Tip(branch)
		if seen.Gone = errors.Is(err, ErrNoBranch); err != nil && !seen.Gone {
			return seen, err
		}
		if !seen.Gone {
			if latest, err = r.workOf(ctx, branch, tip, base, kept); err != nil {
				return seen, err
			}
		}
		pushed, err := r.pushedWork(ctx, branch, base, kept)
		if err != nil {
			return seen, err
		}
		works, seen.Pushed = append(works, latest, pushed), pushed.tip != ""
	}
	judged := map[work]bool{{}: true}
	for _, w := range works {
		if judged[w] {
			continue
		}
		judged[w] = true
		if seen.Landed, err = r.landed(ctx, w, base, trivial); err != nil || seen.Landed {
			seen.Tip = w.tip
			return seen, err
		}
	}
	if seen.Tip = latest.tip; latest != kept {
		err = r.keep(ctx, name, latest)
	}
	return seen, err
}

// workOf finds what a local branch has changed itself.
func (r *Repository) workOf(ctx context.Context, branch, tip, base string, kept work) (work, error) {
	fork, err := r.MergeBase(base, tip)
	if err != nil || fork != tip {
		return work{fork, tip}, err
	} else if tip == kept.tip && kept.fork != tip {
		return kept, nil
	}
	// The base has all of it: it was merged, or it only caught up with the base. Its log tells which.
	out, err := r.git(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", heads+branch, "--")
	var own work
	for entry := range strings.Lines(out) {
		id, reason, _ := strings.Cut(entry, " ")
		if committed := strings.HasPrefix(reason, "commit") || strings.HasPrefix(reason, "cherry-pick") || strings.HasPrefix(reason, "revert"); committed && own.tip == "" {
			own.tip = id
		} else if !committed && own.tip != "" {
			own.fork = id
			if merged, err := r.contains(ctx, tip, own.tip); err != nil || merged {
				return own, err
			}
			break
		}
	}
	return work{tip, tip}, err
}

// pushedWork is the remote's copy of a branch as last known, which is what a pull request merges.
// It is zero if there is none, or only one that the base had before this work began.
func (r *Repository) pushedWork(ctx context.Context, branch, base string, kept work) (work, error) {
	s, err := r.config(ctx)
	if err != nil {
		return work{}, err
	}
	_, tip := r.follow(tracking(r.pushRemote(s), branch))
	if tip == "" {
		return work{}, nil
	}
	// A branch of the same name may have come before this one.
	common, err := r.MergeBase(tip, kept.tip)
	if err != nil {
		return work{}, err
	}
	if old, err := r.contains(ctx, kept.fork, common); err != nil || old && common != kept.tip {
		return work{}, err
	}
	fork, err := r.MergeBase(base, tip)
	if fork == tip && kept.fork != kept.tip {
		fork = kept.fork
	}
	return work{fork, tip}, err
}
