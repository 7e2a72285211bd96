package gitops

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Person is the author or committer of a commit.
type Person struct{ Name, Email string }

// settings is the configuration as git resolves it, conditional includes too.
type settings struct {
	values  map[string]string
	remotes []string
	// promisor is the remote that has what a partial clone lacks.
	promisor string

	files  []string // whose change makes it stale
	stamp  string
	expiry time.Time

	author, committer Person // found on first use
}

// settingsCache spares each write three runs of git.
type settingsCache struct {
	mu     sync.Mutex
	latest *settings
}

var remoteAddressKey = regexp.MustCompile(`^remote\..+\.(push)?url$`)

func (r *Repository) config(ctx context.Context) (*settings, error) {
	r.settings.mu.Lock()
	defer r.settings.mu.Unlock()
	if s := r.settings.latest; s != nil && time.Now().Before(s.expiry) && s.stamp == stampOf(s.files) {
		return s, nil
	}
	out, err := r.git(ctx, "config", "--list", "--show-origin", "-z")
	if err != nil {
		return nil, err
	}
	// The expiry is for an included file that does not exist yet. HEAD is for includes by branch.
	s := &settings{values: map[string]string{}, expiry: time.Now().Add(time.Minute), files: []string{
		os.Getenv("GIT_CONFIG_GLOBAL"), r.expand("~/.gitconfig"), r.userFile("config"),
		filepath.Join(r.disk.GitDir, "config.worktree"), filepath.Join(r.disk.GitDir, "HEAD"),
	}}
	for entry := range slices.Chunk(fields(out), 2) {
		if file, ok := strings.CutPrefix(entry[0], "file:"); ok && !slices.Contains(s.files, r.expand(file)) {
			s.files = append(s.files, r.expand(file))
		}
		key, value, hasValue := strings.Cut(entry[len(entry)-1], "\n")
		if !hasValue {
			value = "true"
		}
		// Of a remote's addresses git takes the first, and an empty one clears the list.
		if !remoteAddressKey.MatchString(key) || value == "" || s.values[key] == "" {
			s.values[key] = value
		}
		if rest, ok := strings.CutPrefix(key, "remote."); ok {
			if name, ok := strings.CutSuffix(rest, ".url"); ok && !slices.Contains(s.remotes, name) {
				s.remotes = append(s.remotes, name)
			}
		}
	}
	s.promisor = s.values["extensions.partialclone"]
	for _, remote := range s.remotes {
		if s.promisor == "" && s.isOn("remote."+remote+".promisor") {
			s.promisor = remote
		}
	}
	s.stamp, r.settings.latest = stampOf(s.files), s
	return s, nil
}

func (s *settings) isOn(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(s.values[key]))
}

func stampOf(files []string) string {
	var stamp strings.Builder
	for i, file := range files {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(&stamp, i, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}

// expand resolves a path in git's configuration.
func (r *Repository) expand(name string) string {
	dir := r.root()
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		dir, _ = os.UserHomeDir() // with no home there is no such file
		name = rest
	}
	return within(dir, name)
}

func within(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func (r *Repository) userFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), r.expand("~/.config")), "git", name)
}

// operator returns who git would record. One guessed from the machine's name does not count.
func (r *Repository) operator(ctx context.Context, s *settings) (author, committer Person, err error) {
	r.settings.mu.Lock()
	defer r.settings.mu.Unlock()
	ask := func(variable string) (Person, error) {
		c := call{args: []string{"var", variable}}
		if os.Getenv("EMAIL") == "" { // which the setting would ignore
			c.settings = []string{"user.useConfigOnly=true"}
		}
		out, err := r.run(ctx, c)
		name, rest, _ := strings.Cut(out, " <")
		email, _, _ := strings.Cut(rest, ">")
		if exited(err, 128) || err == nil && email == "" {
			err = &Refusal{"no_identity", "git has no name and e-mail address to put on a commit.",
				"Ask the operator to run `git config --global user.name NAME` and `git config --global user.email ADDRESS`, then call again."}
		}
		return Person{name, email}, err
	}
	if s.committer == (Person{}) {
		if author, err = ask("GIT_AUTHOR_IDENT"); err == nil {
			committer, err = ask("GIT_COMMITTER_IDENT")
		}
		if err != nil {
			return Person{}, Person{}, err
		}
		s.author, s.committer = author, committer
	}
	return s.author, s.committer, nil
}

// clean removes what would end a field or a line of a commit.
func (p Person) clean() Person {
	clean := func(s string) string {
		return strings.TrimSpace(strings.Map(func(c rune) rune {
			if c < ' ' || c == '<' || c == '>' {
				return -1
			}
			return c
		}, s))
	}
	return Person{cmp.Or(clean(p.Name), clean(p.Email), "unknown"), clean(p.Email)}
}
