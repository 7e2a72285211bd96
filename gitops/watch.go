package gitops

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A watch keeps a branch's work in two refs of its own. They outlast the
// branch and `git gc`, and a clone, fetch or push of branches leaves them behind.
const watches = "refs/docent/watches/"

var watchName = regexp.MustCompile(`^[0-9a-f]{8}[a-z2-7]{20}$`)

// A Sighting is how a watched branch stands.
type Sighting struct {
	// Tip is the last commit seen.
	Tip string
	// Landed is as [Repository.Landed] says.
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
	return name, r.keep(ctx, name, Work{fork, tip})
}

// Watches reports whether a watch is this repository's, and was made for its base.
func (r *Repository) Watches(name string) bool {
	return watchName.MatchString(name) && strings.HasPrefix(name, r.baseDigest()) && r.has(watches+name+"-tip")
}

func (r *Repository) baseDigest() string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(r.base))) }

// Unwatch lets go of a watch's commits.
func (r *Repository) Unwatch(ctx context.Context, name string) error {
	return r.updateWatch(ctx, name, fmt.Sprintf("delete %[1]s-fork\ndelete %[1]s-tip\n", watches+name))
}

func (r *Repository) keep(ctx context.Context, name string, w Work) error {
	return r.updateWatch(ctx, name, fmt.Sprintf("update %[1]s-fork %[2]s\nupdate %[1]s-tip %[3]s\n", watches+name, w.Fork, w.Tip))
}

func (r *Repository) updateWatch(ctx context.Context, name, commands string) error {
	if !watchName.MatchString(name) {
		return fmt.Errorf("%.40q is not the name of a watch", name)
	}
	_, err := r.run(ctx, call{args: []string{"update-ref", "--no-deref", "--stdin"}, input: commands, settings: []string{"core.filesRefLockTimeout=2000"}})
	return nameLock(err)
}

// Look brings one of this repository's watches up to date with its branch, and
// with the base as last fetched. With no branch it judges the work as last seen.
func (r *Repository) Look(ctx context.Context, name, branch string, trivial Trivial) (Sighting, error) {
	var kept Work
	_, kept.Fork = r.follow(watches + name + "-fork")
	_, kept.Tip = r.follow(watches + name + "-tip")
	seen := Sighting{Tip: kept.Tip, Gone: true}
	base, err := r.Base()
	if err != nil || kept.Fork == "" || kept.Tip == "" { // another process has just ended it
		return seen, err
	}
	works, latest := []Work{kept}, kept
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
		works, seen.Pushed = append(works, latest, pushed), pushed.Tip != ""
	}
	judged := map[Work]bool{{}: true}
	for _, w := range works {
		if judged[w] {
			continue
		}
		judged[w] = true
		if seen.Landed, err = r.Landed(ctx, w, base, trivial); err != nil || seen.Landed {
			seen.Tip = w.Tip
			return seen, err
		}
	}
	if seen.Tip = latest.Tip; latest != kept {
		err = r.keep(ctx, name, latest)
	}
	return seen, err
}

// workOf finds what a local branch has changed itself.
func (r *Repository) workOf(ctx context.Context, branch, tip, base string, kept Work) (Work, error) {
	fork, err := r.MergeBase(base, tip)
	if err != nil || fork != tip {
		return Work{fork, tip}, err
	} else if tip == kept.Tip && kept.Fork != tip {
		return kept, nil
	}
	// The base has all of it: it was merged, or it only caught up with the base. Its log tells which.
	out, err := r.git(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", heads+branch, "--")
	var own Work
	for entry := range strings.Lines(out) {
		id, reason, _ := strings.Cut(entry, " ")
		if committed := strings.HasPrefix(reason, "commit") || strings.HasPrefix(reason, "cherry-pick") || strings.HasPrefix(reason, "revert"); committed && own.Tip == "" {
			own.Tip = id
		} else if !committed && own.Tip != "" {
			own.Fork = id
			if merged, err := r.contains(ctx, tip, own.Tip); err != nil || merged {
				return own, err
			}
			break
		}
	}
	return Work{tip, tip}, err
}

// pushedWork is the remote's copy of a branch as last known, which is what a pull request merges.
// It is zero if there is none, or only one that the base had before this work began.
func (r *Repository) pushedWork(ctx context.Context, branch, base string, kept Work) (Work, error) {
	s, err := r.config(ctx)
	if err != nil {
		return Work{}, err
	}
	_, tip := r.follow(tracking(r.pushRemote(s), branch))
	if tip == "" {
		return Work{}, nil
	}
	// A branch of the same name may have come before this one.
	common, err := r.MergeBase(tip, kept.Tip)
	if err != nil {
		return Work{}, err
	}
	if old, err := r.contains(ctx, kept.Fork, common); err != nil || old && common != kept.Tip {
		return Work{}, err
	}
	fork, err := r.MergeBase(base, tip)
	if fork == tip && kept.Fork != kept.Tip {
		fork = kept.Fork
	}
	return Work{fork, tip}, err
}
