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
	workTree  string
	gitDir    string
	commonDir string            // differs from gitDir in a linked work tree
	config    *gitconfig.Config // the user's settings, then the repository's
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
	repo := &repository{workTree: workTree, gitDir: filepath.Join(workTree, ".git"), config: gitconfig.New()}
	if target, ok := strings.CutPrefix(optionalText(repo.gitDir), "gitdir:"); ok {
		repo.gitDir = from(workTree, target)
	}
	if _, err := os.Stat(filepath.Join(repo.gitDir, "HEAD")); err != nil {
		return nil
	}
	repo.commonDir = from(repo.gitDir, optionalText(filepath.Join(repo.gitDir, "commondir")))
	userFiles := []string{userGitFile("config"), from("", "~/.gitconfig")}
	if name := os.Getenv("GIT_CONFIG_GLOBAL"); name != "" {
		userFiles = []string{name}
	}
	for _, name := range userFiles {
		repo.loadConfig(name, 0)
	}
	repo.loadConfig(filepath.Join(repo.commonDir, "config"), 0)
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

// storage opens the object store. It is built directly because git.Open
// refuses the extension that a sparse checkout turns on. A handle is unsafe
// across goroutines and goes stale after "git gc", so each use opens its own.
func (r *repository) storage() (*filesystem.Storage, error) {
	extensions := r.config.Section("extensions")
	for _, setting := range [][2]string{{"objectformat", "sha1"}, {"refstorage", "files"}} {
		if value := extensions.Option(setting[0]); value != "" && value != setting[1] {
			return nil, fmt.Errorf("the repository has extensions.%s = %s, which Docent cannot read", setting[0], value)
		}
	}
	files := dotgit.NewRepositoryFilesystem(osfs.New(r.gitDir), osfs.New(r.commonDir))
	return filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(16*cache.MiByte), filesystem.Options{
		KeepDescriptors: true,
		AlternatesFS:    osfs.New(filepath.VolumeName(r.commonDir) + string(filepath.Separator)),
	}), nil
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
