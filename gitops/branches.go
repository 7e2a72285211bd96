package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

const heads = "refs/heads/"

// checkBranchName has git's rules for a ref, and every system's for the file that holds it.
func checkBranchName(branch string) error {
	const maxBytes = 200
	if plumbing.ReferenceName(heads+branch).Validate() != nil || strings.HasPrefix(branch, "-") || branch == "HEAD" || len(branch) > maxBytes ||
		slices.ContainsFunc(strings.Split(branch, "/"), func(part string) bool { return invalidName(part) != "" }) {
		return &Refusal{"invalid_branch", fmt.Sprintf("%q cannot be the name of a branch.", branch),
			fmt.Sprintf("Use letters, digits and hyphens, with slashes between the parts, in at most %d bytes.", maxBytes)}
	}
	return nil
}

var errAlias = errors.New("it is a link")

// ref returns a ref's value, an id or "ref: " and another name, or "" if there is none.
// It goes by folder listings, since a file system may answer to a name in another case.
func (r *Repository) ref(name string) (string, error) {
	at := r.disk.CommonDir
	for i, part := range strings.Split(name, "/") {
		if i >= 2 { // below refs/heads or refs/remotes
			entries, _ := os.ReadDir(at) // git removes the folders of refs that it packs
			found := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part })
			if found < 0 {
				return r.packedRef(name), nil
			}
			if entries[found].Type()&fs.ModeSymlink != 0 {
				return "", errAlias
			}
		}
		at = filepath.Join(at, part)
	}
	if value := readTrimmed(at); value != "" {
		return value, nil
	}
	return r.packedRef(name), nil // git packs a ref before it removes the loose file
}

func (r *Repository) packedRef(name string) string {
	before, _, found := strings.Cut(readTrimmed(r.disk.CommonDir, "packed-refs")+"\n", " "+name+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// follow returns the last name in a chain of symbolic refs, and its commit if it has one.
func (r *Repository) follow(name string) (last, id string) {
	const maxDepth = 5 // git's own limit
	for range maxDepth {
		value, _ := r.ref(name) // a link counts as no ref
		target, symbolic := strings.CutPrefix(value, "ref:")
		if !symbolic && plumbing.IsHash(value) {
			return name, value
		} else if !symbolic {
			break
		}
		name = strings.TrimSpace(target)
	}
	return name, ""
}

// Tip returns a local branch's commit, or ErrNoBranch. It refuses a branch that is another name for a ref.
func (r *Repository) Tip(branch string) (string, error) {
	if err := checkBranchName(branch); err != nil {
		return "", err
	}
	switch value, err := r.ref(heads + branch); {
	case err != nil || strings.HasPrefix(value, "ref:"):
		return "", &Refusal{"invalid_branch", branch + " is a symbolic ref: another name for a branch, and not one of its own.", "Create a branch with another name."}
	case !plumbing.IsHash(value):
		return "", ErrNoBranch
	default:
		return value, nil
	}
}

// A Branch is a local branch.
type Branch struct{ Name, Commit string }

// Branches lists the branches whose names start with a prefix, by name.
func (r *Repository) Branches(prefix string) (branches []Branch) {
	for name, id := range r.disk.Refs() {
		if short, ok := strings.CutPrefix(name, heads); ok && strings.HasPrefix(short, prefix) {
			branches = append(branches, Branch{short, id.String()})
		}
	}
	slices.SortFunc(branches, func(a, b Branch) int { return strings.Compare(a.Name, b.Name) })
	return branches
}

// Create makes a branch at a commit. It returns ErrMoved if the branch exists.
func (r *Repository) Create(ctx context.Context, branch, commit string) error {
	if _, err := r.Tip(branch); err == nil {
		return ErrMoved
	} else if !errors.Is(err, ErrNoBranch) {
		return err
	}
	if _, err := r.commit(commit); err != nil {
		return err
	}
	s, err := r.config(ctx)
	if err != nil {
		return err
	}
	for name := range r.disk.Refs() {
		// A clash at the remote would show only at the push.
		for _, prefix := range []string{heads, tracking(r.pushRemote(s), "")} {
			other, ok := strings.CutPrefix(name, prefix)
			if reason := clash(branch, other); ok && reason != "" {
				return &Refusal{"branch_conflict", fmt.Sprintf("%s cannot exist beside the branch %s: %s.", branch, other, reason),
					"Choose another name. If the prefix itself clashes, ask the operator for another --branch-prefix."}
			}
		}
	}
	return r.move(ctx, move{branch: branch, from: plumbing.ZeroHash.String(), to: commit, reason: "Create from " + r.base})
}

// clash says why two branches cannot both be files, if they cannot.
func clash(a, b string) string {
	partsA, partsB := strings.Split(a, "/"), strings.Split(b, "/")
	for i := range min(len(partsA), len(partsB)) {
		if fold(partsA[i]) != fold(partsB[i]) {
			return ""
		}
		if partsA[i] != partsB[i] {
			return "the names differ only by letter case or Unicode form"
		}
	}
	if a != b {
		return "git cannot have one name as a branch and as a folder of branches"
	}
	return ""
}

// readTrimmed returns the content of one of git's small files, which need not exist.
func readTrimmed(elements ...string) string {
	data, _ := os.ReadFile(filepath.Join(elements...))
	return strings.TrimSpace(string(data))
}
