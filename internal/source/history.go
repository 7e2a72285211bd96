package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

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
	return h.open(ref, func() (plumbing.Hash, error) { return h.resolve(ref) })
}

func (h *history) resolve(ref string) (plumbing.Hash, error) {
	if parts := ancestry.FindStringSubmatch(ref); parts != nil {
		return h.ancestor(parts[1], parts[2], parts[3])
	}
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
}

// ancestry matches the last step of a name such as HEAD~2 or main^. No ref may have either mark.
var ancestry = regexp.MustCompile(`^(.+)([~^])(\d{0,6})$`)

// ancestor reads ~N as N first parents back, and ^N as the Nth parent.
func (h *history) ancestor(ref, mark, digits string) (plumbing.Hash, error) {
	id, err := h.resolve(ref)
	if err == nil {
		id, _, err = h.repo.objects.peel(id)
	}
	steps, _ := strconv.Atoi(cmp.Or(digits, "1")) // the pattern admits only a small number
	parent := 0
	if mark == "^" && steps > 0 {
		steps, parent = 1, steps-1
	}
	for ; err == nil && steps > 0; steps-- {
		var c object.Commit
		if err = h.repo.objects.with(id, c.Decode); err != nil {
			break
		}
		if parent >= len(c.ParentHashes) || !h.repo.objects.has(c.ParentHashes[parent]) {
			return id, fmt.Errorf("there is no commit %s%s%s; if this is a shallow clone, fetch more of its history", ref, mark, digits)
		}
		id = c.ParentHashes[parent]
	}
	return id, err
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

// ErrNoFolder says that a commit lacks the source's folder.
var ErrNoFolder = errors.New("there is no folder")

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
			return nil, fmt.Errorf("%w %s at %s; name a folder above it, or another ref", ErrNoFolder, h.dir, ref)
		}
		return nil, fmt.Errorf("cannot read %s at %s: %w", h.dir, ref, err)
	}
	return tree, nil
}
