package source

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/docent-mcp/docent/internal/text"
)

// A repository is a git repository on disk.
type repository struct {
	workTree   string // empty in a bare repository
	gitDir     string
	commonDir  string            // differs from gitDir in a linked work tree
	config     *gitconfig.Config // the user's settings, then the repository's
	objects    *objects
	remote     string // its address, if it has one
	unreadable error  // set for a format that go-git lacks
}

// findRepository returns the repository whose work tree holds dir, or nil.
func findRepository(dir string) *repository {
	for {
		if repo := repositoryAt(dir); repo != nil || dir == filepath.Dir(dir) {
			return repo
		}
		dir = filepath.Dir(dir)
	}
}

func repositoryAt(workTree string) *repository {
	gitDir := filepath.Join(workTree, ".git")
	if target, ok := strings.CutPrefix(optionalText(gitDir), "gitdir:"); ok {
		gitDir = from(workTree, target)
	}
	return openRepository(workTree, gitDir)
}

// bareRepository returns the repository whose own files are in dir, or nil.
func bareRepository(dir string) *repository {
	for _, name := range []string{"objects", "refs"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || !info.IsDir() {
			return nil
		}
	}
	return openRepository("", dir)
}

func openRepository(workTree, gitDir string) *repository {
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil
	}
	commonDir := from(gitDir, optionalText(filepath.Join(gitDir, "commondir")))
	repo := &repository{workTree: workTree, gitDir: gitDir, commonDir: commonDir, config: gitconfig.New(), objects: &objects{gitDir: commonDir}}
	userFiles := []string{userGitFile("config"), from("", "~/.gitconfig")}
	if name := os.Getenv("GIT_CONFIG_GLOBAL"); name != "" {
		userFiles = []string{name}
	}
	for _, name := range userFiles {
		repo.loadConfig(name, 0)
	}
	repo.loadConfig(filepath.Join(repo.commonDir, "config"), 0)
	repo.remote, repo.unreadable = repo.remoteURL(), repo.checkFormat()
	return repo
}

func (r *repository) loadConfig(name string, depth int) {
	const maxIncludeDepth = 10 // git's own limit
	r.config.RemoveSection("include")
	// What parses before a fault still counts.
	_ = gitconfig.NewDecoder(strings.NewReader(optionalText(name))).Decode(r.config)
	if depth < maxIncludeDepth {
		for _, included := range r.config.Section("include").OptionAll("path") {
			r.loadConfig(from(filepath.Dir(name), included), depth+1)
		}
	}
}

func (r *repository) checkFormat() error {
	extensions := r.config.Section("extensions")
	for _, setting := range [][2]string{{"objectformat", "sha1"}, {"refstorage", "files"}} {
		if value := extensions.Option(setting[0]); value != "" && value != setting[1] {
			return fmt.Errorf("the repository has extensions.%s = %s, which Docent cannot read", setting[0], value)
		}
	}
	return nil
}

// storage opens HEAD and the index. It is built directly because git.Open
// refuses the extension that a sparse checkout turns on.
func (r *repository) storage() (*filesystem.Storage, error) {
	if r.unreadable != nil {
		return nil, r.unreadable
	}
	files := dotgit.NewRepositoryFilesystem(osfs.New(r.gitDir), osfs.New(r.commonDir))
	return filesystem.NewStorage(files, cache.NewObjectLRUDefault()), nil
}

// headID returns the commit that is checked out.
func (r *repository) headID() (plumbing.Hash, error) {
	storage, err := r.storage()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	defer storage.Close()
	ref, err := storer.ResolveReference(storage, plumbing.HEAD)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return ref.Hash(), nil
}

// excludes returns the ignore rules that are kept outside the work tree.
func (r *repository) excludes() string {
	userFile := from(r.workTree, cmp.Or(r.config.Section("core").Option("excludesfile"), userGitFile("ignore")))
	return optionalText(userFile) + "\n" + optionalText(filepath.Join(r.commonDir, "info", "exclude"))
}

func (r *repository) foldsCase() bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(r.config.Section("core").Option("ignorecase")))
}

// remoteURL returns the address of "origin", else of the only remote.
func (r *repository) remoteURL() string {
	remotes := r.config.Section("remote")
	if len(remotes.Subsections) == 1 {
		return remotes.Subsections[0].Option("url")
	}
	return remotes.Subsection("origin").Option("url")
}

// name returns the repository's name at its remote, else its folder's.
func (r *repository) name() string {
	remote := strings.TrimRight(r.remote, "/")
	switch {
	case WebURL(remote, "HEAD", "") != "" || r.workTree == "" && remote != "":
		remote = strings.TrimSuffix(strings.TrimSuffix(remote, ".git"), "/")
		return remote[strings.LastIndexAny(remote, `/\:`)+1:]
	case r.workTree == "":
		return filepath.Base(strings.TrimSuffix(r.gitDir, ".git"))
	}
	return filepath.Base(r.workTree)
}

// A repositoryPulse changes when the commit, the tracked files or the
// ignore rules outside the work tree do.
type repositoryPulse struct {
	head     plumbing.Hash
	index    stamp
	excludes string
}

func (r *repository) pulse() (p repositoryPulse) {
	if r == nil {
		return p
	}
	p.head, _ = r.headID() // having no commit is a state like any other
	p.excludes = r.excludes()
	if info, err := os.Stat(filepath.Join(r.gitDir, "index")); err == nil {
		p.index = stampOf(info)
	}
	return p
}

// optionalText reads one of git's files that need not exist.
func optionalText(name string) string {
	data, _ := os.ReadFile(name)
	return text.Decode(data)
}

// from resolves a path as git writes it in its own files.
func from(dir, name string) string {
	name = strings.TrimSpace(name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		dir, _ = os.UserHomeDir()
		name = rest
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func userGitFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), from("", "~/.config")), "git", name)
}
