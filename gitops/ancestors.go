package gitops

import "iter"

// Ancestors yields the commits before one, along first parents, for as far as the repository has them.
func (r *Repository) Ancestors(commit string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for c, err := r.commit(commit); err == nil && len(c.ParentHashes) > 0; c, err = r.commit(commit) {
			if commit = c.ParentHashes[0].String(); !yield(commit) {
				return
			}
		}
	}
}
