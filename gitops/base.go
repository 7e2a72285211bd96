package gitops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

func tracking(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }

// firstRemote returns the first of some names that is a remote.
func (s *settings) firstRemote(names ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(s.remotes, name) }); i >= 0 {
		return names[i]
	}
	return ""
}

// remoteOf returns where a base branch lives. In a fork that is "upstream", by the forges' convention.
func (s *settings) remoteOf(base string) string {
	var chosen []string // by `gh repo set-default`
	for _, remote := range s.remotes {
		if s.values["remote."+remote+".gh-resolved"] == "base" {
			chosen = append(chosen, remote)
		}
	}
	return s.firstRemote(slices.Concat(chosen, []string{"upstream", s.values["branch."+base+".remote"], "origin"}, s.remotes)...)
}

func (r *Repository) chooseBase(ctx context.Context, base string) error {
	s, err := r.config(ctx)
	if err != nil {
		return err
	}
	if base == "" {
		if base = r.defaultBranch(s); base == "" {
			return &Refusal{"no_base", "The repository has no branch named main or master, and no remote names its default branch.",
				"Name the base branch with --base, or commit the docs if there is no commit yet."}
		}
	} else if remote, branch, ok := strings.Cut(base, "/"); ok && s.firstRemote(remote) != "" && !r.has(heads+base) {
		r.baseRemote, base = remote, branch
	}
	if err := checkBranchName(base); err != nil {
		return err
	}
	r.base, r.baseRemote = base, cmp.Or(r.baseRemote, s.remoteOf(base))
	if _, err = r.Base(); err != nil && r.baseRemote != "" && r.Fetch(ctx) == nil {
		_, err = r.Base() // a clone of a single branch did not have it
	}
	return err
}

func (r *Repository) has(ref string) bool {
	_, id := r.follow(ref)
	return id != ""
}

func (r *Repository) defaultBranch(s *settings) string {
	remotes := []string{s.remoteOf("main"), "origin"}
	for _, remote := range remotes {
		if name, id := r.follow(tracking(remote, "HEAD")); id != "" && name != tracking(remote, "HEAD") {
			if branch, ok := strings.CutPrefix(name, tracking(remote, "")); ok {
				return branch
			}
		}
	}
	names := []string{"main", "master"}
	// A bare repository's HEAD is the default branch, and not what someone is working on.
	if branch, ok := strings.CutPrefix(readTrimmed(r.disk.CommonDir, "HEAD"), "ref: "+heads); ok && s.isOn("core.bare") {
		names = slices.Insert(names, 0, branch)
	}
	for _, prefix := range []string{tracking(remotes[0], ""), heads} {
		if i := slices.IndexFunc(names, func(name string) bool { return r.has(prefix + name) }); i >= 0 {
			return names[i]
		}
	}
	return ""
}

// BaseName returns the base branch's name, without its remote.
func (r *Repository) BaseName() string { return r.base }

// Base returns the base's commit at its remote as last fetched, else the local branch's. It uses no network.
func (r *Repository) Base() (string, error) {
	_, commit, err := r.BaseRef()
	return commit, err
}

// BaseRef is Base with the short name of the ref that it read, such as origin/main.
func (r *Repository) BaseRef() (name, commit string, err error) {
	if r.baseRemote != "" {
		// A fork's copy stands in for an upstream that was never fetched: it has no unpushed commits either.
		for _, remote := range []string{r.baseRemote, "origin"} {
			if _, id := r.follow(tracking(remote, r.base)); id != "" {
				return remote + "/" + r.base, id, nil
			}
		}
	}
	if _, id := r.follow(heads + r.base); id != "" {
		return r.base, id, nil
	}
	return "", "", &Refusal{"no_base", fmt.Sprintf("The base branch %s does not exist.", r.base), "Fetch it, or name another with --base."}
}
