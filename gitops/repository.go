// Package gitops commits to branches without a work tree. go-git reads and
// encodes objects. The git program does what go-git does unsafely or without
// the operator's set-up: it moves refs, updates a checked-out branch, signs,
// merges, fetches and pushes.
//
// Commits are hex ids, and paths are from the repository's root.
package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/docent-mcp/docent/internal/source"
)

var (
	// ErrNoBranch says that a branch does not exist.
	ErrNoBranch = errors.New("there is no such branch")
	// ErrMoved says that a branch is no longer where the caller saw it. Nothing has changed.
	ErrMoved = errors.New("the branch has moved")
	// ErrNotRegular says that a path is a folder, or is or passes through a symbolic link or submodule.
	ErrNotRegular = errors.New("it is not a regular file")
	// ErrTooLarge says that a file is over the limit for a page's source.
	ErrTooLarge = source.ErrTooLarge
)

// A Refusal is an error whose words are safe to show to an agent.
type Refusal struct {
	// Code is for programs, as in "no_base". Message and NextStep are sentences.
	Code, Message, NextStep string
}

func (r *Refusal) Error() string { return r.Message + " " + r.NextStep }

// A Repository is a git repository with a base branch. It is safe for concurrent use.
type Repository struct {
	disk    *source.Git
	program string
	version version

	base       string
	baseRemote string // empty if there is no remote

	fetching sync.Mutex
	complete sync.Map // the commits that need no content fetched
	settings settingsCache
	// trees are the folders that a write reads several times, and that the next one starts from.
	trees *lru.Cache[plumbing.Hash, []object.TreeEntry]
}

// Open opens the bare repository at dir, or the one whose work tree holds it.
// base is a branch, or remote/branch; if empty, it is the remote's default
// branch, else main or master.
func Open(ctx context.Context, dir, base string) (*Repository, error) {
	if source.IsGitURL(dir) { // it is not repeated, since it may hold a password
		return nil, &Refusal{"no_repository", "Edits need a repository on this machine, not a URL.", "Clone it, and name that folder."}
	}
	if _, err := os.Stat(filepath.Clean(dir)); errors.Is(err, fs.ErrNotExist) {
		return nil, &Refusal{"no_repository", fmt.Sprintf("There is no folder %s.", dir), "Name the folder that holds your Markdown files."}
	}
	disk := source.FindGit(dir)
	if disk == nil {
		return nil, &Refusal{"no_repository", fmt.Sprintf("%s is not in a git repository.", dir),
			"Name a folder in one, or run `git init` there and commit the docs."}
	}
	const keptTrees = 128
	r := &Repository{disk: disk}
	r.trees, _ = lru.New[plumbing.Hash, []object.TreeEntry](keptTrees) // it fails only for a size below 1
	if err := r.open(ctx, base); err != nil {
		disk.Close()
		return nil, err
	}
	return r, nil
}

func (r *Repository) open(ctx context.Context, base string) (err error) {
	if err := checkExtensions(r.disk.Extensions); err != nil {
		return err
	}
	if r.program, err = exec.LookPath("git"); err != nil {
		return &Refusal{"no_git", "Authoring needs the git program, which is not on the PATH.", "Install git " + oldestGit.String() + " or later."}
	}
	out, err := r.git(ctx, "version")
	if err != nil {
		return err
	}
	_, _ = fmt.Sscanf(out, "git version %d.%d", &r.version[0], &r.version[1]) // an unknown version is too old
	if err := r.needs(oldestGit, "Authoring"); err != nil {
		return err
	}
	// This is where git refuses a repository that belongs to another user.
	if _, err := r.git(ctx, "rev-parse", "--git-dir"); err != nil {
		return err
	}
	return r.chooseBase(ctx, base)
}

// AsRefusal returns the refusal that an error is, or makes one of a failure of git or the disk, which only the operator can mend.
func AsRefusal(err error) (*Refusal, bool) {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal, true
	}
	_, failed := errors.AsType[*gitError](err)
	if !failed && !errors.Is(err, os.ErrPermission) && !errors.Is(err, syscall.ENOSPC) && !errors.Is(err, syscall.EROFS) {
		return nil, false
	}
	return &Refusal{"git_failed", fmt.Sprintf("The repository did not allow it (%s).", brief(err.Error())),
		"Ask the operator to mend that, such as a hook that refuses or a full disk; then call again."}, true
}

// Close closes the repository's files.
func (r *Repository) Close() { r.disk.Close() }

// root is where git runs.
func (r *Repository) root() string {
	if r.disk.WorkTree == "" {
		return r.disk.GitDir
	}
	return r.disk.WorkTree
}

func checkExtensions(extensions [][2]string) error {
	harmless := []string{"noop", "noop-v1", "partialclone", "preciousobjects", "relativeworktrees", "worktreeconfig"}
	for _, extension := range extensions {
		name, value := strings.ToLower(extension[0]), extension[1]
		nextStep := "Work in a fresh clone that does not have it."
		switch {
		case slices.Contains(harmless, name), name == "objectformat" && value == "sha1", name == "refstorage" && value == "files":
			continue
		case name == "refstorage":
			nextStep = "Run `git refs migrate --ref-format=files`, or work in a clone made with `--ref-format=files`."
		case name == "objectformat":
			nextStep = "Use a SHA-1 repository."
		}
		return &Refusal{"unsupported_repository", fmt.Sprintf("The repository has extensions.%s = %s, which Docent cannot read.", name, value), nextStep}
	}
	return nil
}

// A version is git's major and minor version.
type version [2]int

var (
	oldestGit = version{2, 34} // update-ref answers each step of a transaction at once
	mergeGit  = version{2, 38} // merge-tree --write-tree
)

func (v version) String() string { return fmt.Sprintf("%d.%d", v[0], v[1]) }

func (r *Repository) needs(oldest version, what string) error {
	if slices.Compare(r.version[:], oldest[:]) >= 0 {
		return nil
	}
	return &Refusal{"git_too_old", fmt.Sprintf("%s needs git %s or later, and this is git %s.", what, oldest, r.version),
		"Ask the operator to upgrade git and restart the server."}
}
