package source

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
	remotePrefix = "refs/remotes/"
)

// refs maps HEAD and the full names of branches, tags and remote branches to objects.
type refs map[string]plumbing.Hash

// readRefs reads the files itself, since go-git's listing fails as a whole on
// one ref that git is just writing.
func (r *repository) readRefs() refs {
	values := map[string]string{"HEAD": optionalText(filepath.Join(r.gitDir, "HEAD"))}
	for _, prefix := range []string{branchPrefix, tagPrefix, remotePrefix} {
		_ = filepath.WalkDir(filepath.Join(r.commonDir, prefix), func(file string, e fs.DirEntry, err error) error {
			if err == nil && !e.IsDir() && !strings.HasSuffix(file, ".lock") {
				name, _ := filepath.Rel(r.commonDir, file) // the walk starts below it
				if value := optionalText(file); value != "" {
					values[filepath.ToSlash(name)] = value
				}
			}
			return nil
		})
	}
	// Packed refs come second: git packs a ref before it removes the loose file.
	for line := range strings.Lines(optionalText(filepath.Join(r.commonDir, "packed-refs"))) {
		if id, name, ok := strings.Cut(strings.TrimSpace(line), " "); ok && values[name] == "" {
			values[name] = id
		}
	}
	all := make(refs, len(values))
	for name, value := range values {
		if target, ok := strings.CutPrefix(value, "ref:"); ok {
			value = values[strings.TrimSpace(target)]
		}
		if value = strings.TrimSpace(value); plumbing.IsHash(value) {
			all[name] = plumbing.NewHash(value)
		}
	}
	return all
}

// find reads a name as git does. Then, since a clone has few local branches
// and a bare one no remote branches, it takes either for the other.
func (all refs) find(name string) plumbing.Hash {
	return all.first(name, "refs/"+name, tagPrefix+name, branchPrefix+name, remotePrefix+name, remotePrefix+name+"/HEAD",
		remotePrefix+"origin/"+name, branchPrefix+strings.TrimPrefix(name, "origin/"))
}

// defaultBranch is HEAD, unless that names a branch which was never pushed.
func (all refs) defaultBranch() plumbing.Hash {
	names := []string{"HEAD", branchPrefix + "main", branchPrefix + "master"}
	for _, branch := range all.below(branchPrefix) {
		names = append(names, branchPrefix+branch)
	}
	return all.first(names...)
}

func (all refs) first(names ...string) plumbing.Hash {
	for _, name := range names {
		if id, ok := all[name]; ok {
			return id
		}
	}
	return plumbing.ZeroHash
}

// below returns the names that have a prefix, without it and sorted.
func (all refs) below(prefix string) (names []string) {
	for name := range all {
		if short, ok := strings.CutPrefix(name, prefix); ok {
			names = append(names, short)
		}
	}
	slices.Sort(names)
	return names
}

// published leaves out what a clone would not take.
func (all refs) published() refs {
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(name string, _ plumbing.Hash) bool {
		wanted := strings.HasPrefix(name, branchPrefix) || strings.HasPrefix(name, tagPrefix)
		return name != "HEAD" && (!wanted || plumbing.ReferenceName(name).Validate() != nil)
	})
	return kept
}
