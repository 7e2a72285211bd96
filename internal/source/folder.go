package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Folder is a source on disk. Open and Wait are called in turn.
type Folder struct {
	dir     string
	follow  bool
	watch   *watcher
	touched map[string]bool
	head    *commit  // kept between trees, with the listings read from it
	history *history // of the last Open; nil outside git
}

// NewFolder returns the source in dir. With follow, Wait can tell when it changes.
func NewFolder(dir string, follow bool) *Folder { return &Folder{dir: dir, follow: follow} }

// Open returns the folder as it is now. The project is the git repository
// around it or, outside git, the folder itself. A bare repository gives its
// default branch.
func (f *Folder) Open() (*Tree, error) {
	if f.follow {
		f.Close()
		f.watch = newWatcher(f.dir)
	}
	f.history = nil
	dir, err := realDir(f.dir)
	if err != nil {
		return nil, err
	}
	if repo := bareRepository(dir); repo != nil {
		f.history = newHistory(repo, ".")
		f.watch.project(dir, nil, f.history)
		return f.history.openDefault()
	}
	repo := findRepository(dir)
	if repo == nil {
		return f.open(dir, dir, nil)
	}
	tree, err := f.open(repo.workTree, dir, repo)
	if err != nil {
		return nil, err
	}
	if _, _, err := tree.resolve(tree.Dir, publishing); err != nil {
		// An ignored folder that is asked for by name, such as the docs of
		// an installed package, is no part of the repository around it.
		tree.Close()
		return f.open(dir, dir, nil)
	}
	return tree, nil
}

func (f *Folder) open(project, dir string, repo *repository) (*Tree, error) {
	rel, err := filepath.Rel(project, dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(project)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w; check its permissions", f.dir, cause(err))
	}
	if f.history = nil; repo != nil {
		f.history = newHistory(repo, filepath.ToSlash(rel))
	}
	f.watch.project(project, repo, f.history)
	tree := &Tree{
		Dir:      filepath.ToSlash(rel),
		Name:     filepath.Base(project),
		store:    &disk{dir: project, root: root, watch: f.watch, touched: f.touched, folders: map[string]*os.Root{}},
		listings: map[string]listing{},
	}
	if repo == nil {
		tree.ignores = newIgnores(tree, "", false)
		return tree, nil
	}
	tree.Name = repo.name()
	tree.git = newCheckout(repo, f.head)
	f.head = tree.git.head
	tree.ignores = newIgnores(tree, repo.excludes(), repo.foldsCase())
	return tree, nil
}

// OpenRef returns a branch, tag or commit of the repository that Open found.
func (f *Folder) OpenRef(ref string) (*Tree, error) {
	if f.history == nil {
		return nil, fmt.Errorf("%s is not tracked in a git repository, so it has no %q; name a repository's folder or URL", f.dir, ref)
	}
	return f.history.openRef(ref)
}

// Tags lists the matching tags of the repository that Open found, newest version first.
func (f *Folder) Tags(patterns []string) ([]string, error) {
	switch {
	case len(patterns) == 0:
		return nil, nil
	case f.history == nil:
		return nil, fmt.Errorf("%s is not tracked in a git repository, so it has no tags; name a repository's folder or URL", f.dir)
	}
	return f.history.tags(patterns)
}

// Wait blocks until something that was looked at since the last Open has changed.
func (f *Folder) Wait(ctx context.Context) (err error) {
	f.touched, err = f.watch.wait(ctx)
	return err
}

// Close stops following changes.
func (f *Folder) Close() { f.watch.close() }

func realDir(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s; name the folder that holds your Markdown files", dir)
	case err != nil:
		return "", fmt.Errorf("cannot open %s: %w; check the path and its permissions", dir, cause(err))
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file; name the folder that holds it, %s", dir, filepath.Dir(dir))
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}
