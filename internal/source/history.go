package source

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing"

	"github.com/docent-mcp/docent/internal/text"
)

// A history opens a repository's commits for one load. It reads the refs once,
// and remembers what was asked of them so as to tell when an answer changes.
type history struct {
	repo *repository
	dir  string // of each tree
	refs func() refs

	mu     sync.Mutex
	checks []func(now refs) (same bool)
}

func newHistory(repo *repository, dir string) *history {
	return &history{repo: repo, dir: dir, refs: sync.OnceValue(repo.readRefs)}
}

func (h *history) remember(check func(now refs) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.checks = append(h.checks, check)
}

func (h *history) moved() bool {
	if h == nil {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	now := sync.OnceValue(h.repo.readRefs)
	return slices.ContainsFunc(h.checks, func(same func(refs) bool) bool { return !same(now()) })
}

func (h *history) follow(find func(refs) plumbing.Hash) plumbing.Hash {
	id := find(h.refs())
	h.remember(func(now refs) bool { return find(now) == id })
	return id
}

func (h *history) tags(patterns []string) ([]string, error) {
	for _, pattern := range patterns {
		if !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("the tag pattern %q has an unclosed bracket or brace; write a glob such as \"v2.*\"", pattern)
		}
	}
	if err := h.repo.unreadable; err != nil {
		return nil, err
	}
	matching := h.refs().tags(patterns)
	h.remember(func(now refs) bool { return slices.Equal(now.tags(patterns), matching) })
	tags := slices.Clone(matching)
	sortNewestFirst(tags)
	return tags, nil
}

func (h *history) openDefault() (*Tree, error) {
	return h.open("the default branch", func() (plumbing.Hash, error) {
		id := h.follow(refs.defaultBranch)
		if id.IsZero() {
			return id, fmt.Errorf("the repository %s has no branch; push one", h.repo.name())
		}
		return id, nil
	})
}

var commitID = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)

func (h *history) openRef(ref string) (*Tree, error) {
	return h.open(ref, func() (plumbing.Hash, error) {
		id := h.follow(func(all refs) plumbing.Hash { return all.find(ref) })
		if !id.IsZero() {
			return id, nil
		}
		var ids []plumbing.Hash
		if commitID.MatchString(ref) {
			ids = slices.DeleteFunc(h.repo.objects.startingWith(strings.ToLower(ref)), func(id plumbing.Hash) bool {
				_, _, err := h.repo.objects.peel(id)
				return err != nil
			})
		}
		switch len(ids) {
		case 0:
			return id, h.unknown(ref)
		case 1:
			return ids[0], nil
		}
		return id, fmt.Errorf("%d commits start with %s; give more of the id", len(ids), ref)
	})
}

func (h *history) unknown(ref string) error {
	const shown = 5
	all := h.refs()
	tags, branches := all.below(tagPrefix), append(all.below(branchPrefix), all.below(remotePrefix)...)
	if near := text.Nearest(ref, slices.Values(slices.Concat(tags, branches)), shown); len(near) > 0 {
		return fmt.Errorf("there is no branch, tag or commit %q; the nearest are %s", ref, strings.Join(near, ", "))
	}
	sortNewestFirst(tags)
	some := slices.Concat(branches[:min(shown, len(branches))], tags[:min(shown, len(tags))])
	if len(some) == 0 {
		return fmt.Errorf("there is no branch, tag or commit %q; commit something first", ref)
	}
	return fmt.Errorf("there is no branch, tag or commit %q; fetch it, or name one such as %s", ref, strings.Join(some, ", "))
}

func (h *history) open(ref string, find func() (plumbing.Hash, error)) (*Tree, error) {
	if err := h.repo.unreadable; err != nil {
		return nil, err
	}
	h.repo.objects.hold()
	defer h.repo.objects.release()
	id, err := find()
	if err != nil {
		return nil, err
	}
	if id, _, err = h.repo.objects.peel(id); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", ref, err)
	}
	tree := &Tree{
		Dir:      h.dir,
		Name:     h.repo.name(),
		store:    newCommitted(h.repo, id),
		fixed:    Revision{Commit: id.String(), Remote: h.repo.remote},
		listings: map[string]listing{},
	}
	if !tree.IsDir(h.dir) {
		_, _, err := tree.resolve(h.dir, publishing)
		tree.Close()
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no folder %s at %s; name a folder above it, or another ref", h.dir, ref)
		}
		return nil, fmt.Errorf("cannot read %s at %s: %w", h.dir, ref, err)
	}
	return tree, nil
}
