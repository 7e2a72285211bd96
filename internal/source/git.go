package source

import (
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
)

// Git gives a repository's folders, refs and objects to code that edits it.
// It is safe for concurrent use.
type Git struct {
	WorkTree  string // empty in a bare repository
	GitDir    string
	CommonDir string // differs from GitDir in a linked work tree
	// Extensions are the repository's format extensions, as its configuration has them.
	Extensions [][2]string

	repo *repository
}

// FindGit returns the bare repository at dir or the one whose work tree holds it, or nil.
func FindGit(dir string) *Git {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil
	}
	repo := bareRepository(dir)
	if repo == nil {
		if repo = findRepository(dir); repo == nil {
			return nil
		}
	}
	repo.objects.hold()
	g := &Git{WorkTree: repo.workTree, GitDir: repo.gitDir, CommonDir: repo.commonDir, repo: repo}
	for _, option := range repo.config.Section("extensions").Options {
		g.Extensions = append(g.Extensions, [2]string{option.Key, option.Value})
	}
	return g
}

// Close closes the pack files.
func (g *Git) Close() { g.repo.objects.release() }

// Refs maps HEAD and the full names of branches, tags and remote branches to objects.
func (g *Git) Refs() map[string]plumbing.Hash { return g.repo.readRefs() }

// Object returns an object's content, or ErrTooLarge for a blob over MaxFileSize.
func (g *Git) Object(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	return g.repo.objects.content(kind, id)
}

// TokenFor returns the user and token that the environment has for reading a git URL, if any.
func TokenFor(location string) (user, token string) {
	endpoint, err := parseURL(location)
	if err != nil {
		return "", ""
	}
	return tokenUser, tokenFor(endpoint)
}
