package gitops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/docent-mcp/docent/internal/source"
)

// A Change gives the file at Path its Data or, with Remove, takes it away.
// A new file takes the mode of the one that MovedFrom names.
type Change = source.Change

// An Edit is a commit to make.
type Edit struct {
	// Parent is where the caller saw Branch.
	Branch, Parent, Message string
	Changes                 []Change
	// Author is nil for the operator, who is always the committer.
	Author *Person
	// ModesFrom is a commit whose modes the files take, where it has them.
	ModesFrom string
}

// Commit adds a commit to a branch, or returns Parent if the changes change
// nothing. With ErrMoved the caller may look at the branch and try again.
func (r *Repository) Commit(ctx context.Context, e Edit) (string, error) {
	parent, err := r.parentOf(e)
	if err != nil {
		return "", err
	}
	s, err := r.config(ctx)
	if err != nil {
		return "", err
	}
	d := r.newDraft(parent.TreeHash)
	if err := r.refuseFiltered(ctx, s, d, e.Changes); err != nil {
		return "", err
	}
	modes := d
	if e.ModesFrom != "" {
		earlier, err := r.commit(e.ModesFrom)
		if err != nil {
			return "", err
		}
		modes = r.newDraft(earlier.TreeHash)
	}
	if err := d.apply(e.Changes, modes); err != nil {
		return "", err
	}
	tree, err := d.finish()
	if err != nil {
		return "", err
	}
	if tree == parent.TreeHash {
		return e.Parent, nil
	}
	commit, err := r.record(ctx, e, &object.Commit{TreeHash: tree, ParentHashes: []plumbing.Hash{parent.Hash}}, d.objects...)
	if _, complete := r.complete.Load(e.Parent); complete && err == nil {
		r.complete.Store(commit, true)
	}
	return commit, err
}

// parentOf saves the work of an edit that is already too late. What decides is the comparison under git's lock.
func (r *Repository) parentOf(e Edit) (*object.Commit, error) {
	tip, err := r.Tip(e.Branch)
	if err != nil {
		return nil, err
	}
	if tip != e.Parent {
		return nil, ErrMoved
	}
	return r.commit(tip)
}

// record completes a commit, stores it with the objects that it needs, and then moves the branch to it.
func (r *Repository) record(ctx context.Context, e Edit, c *object.Commit, objects ...*plumbing.MemoryObject) (string, error) {
	s, err := r.config(ctx)
	if err != nil {
		return "", err
	}
	author, committer, err := r.operator(ctx, s)
	if err != nil {
		return "", err
	}
	if e.Author != nil {
		author = e.Author.clean()
	}
	now := time.Now()
	c.Author = object.Signature{Name: author.Name, Email: author.Email, When: now}
	c.Committer = object.Signature{Name: committer.Name, Email: committer.Email, When: now}
	c.Message = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(e.Message, "\x00", ""), "\uFFFD")) + "\n"

	encoded := &plumbing.MemoryObject{}
	if s.isOn("commit.gpgsign") {
		if err = r.store(objects...); err == nil {
			encoded, err = r.sign(ctx, c)
		}
		objects = nil
	} else {
		err = c.Encode(encoded)
	}
	if err == nil {
		err = r.store(append(objects, encoded)...)
	}
	if err != nil {
		return "", err
	}
	id := encoded.Hash().String()
	subject, _, _ := strings.Cut(c.Message, "\n")
	if err := r.move(ctx, move{branch: e.Branch, from: e.Parent, to: id, reason: subject}); err != nil {
		return "", err
	}
	return id, nil
}

// sign has git make the commit, in whichever format and with whichever key it is set to sign.
func (r *Repository) sign(ctx context.Context, c *object.Commit) (*plumbing.MemoryObject, error) {
	args := []string{"commit-tree", "-S", c.TreeHash.String()}
	for _, parent := range c.ParentHashes {
		args = append(args, "-p", parent.String())
	}
	out, err := r.run(ctx, call{
		args: args, input: c.Message, settings: []string{"i18n.commitEncoding=UTF-8"},
		env: []string{"GIT_AUTHOR_NAME=" + c.Author.Name, "GIT_AUTHOR_EMAIL=" + c.Author.Email},
	})
	if errors.Is(err, context.Canceled) {
		return nil, err
	} else if err != nil {
		return nil, &Refusal{"signing_failed", fmt.Sprintf("git is set to sign commits and could not (%v). Nothing was committed.", err),
			"Ask the operator to unlock the signing key in gpg-agent or ssh-agent, since Docent cannot ask for a passphrase; then call again."}
	}
	data, err := r.object(plumbing.CommitObject, plumbing.NewHash(strings.TrimSpace(out)))
	return inMemory(plumbing.CommitObject, data), err
}
