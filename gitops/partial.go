package gitops

import (
	"context"
	"fmt"
	"strings"
)

// Complete fetches, in one request, the files of a commit that a partial clone
// lacks. If they are many, it takes only the wanted ones. Other repositories lack nothing.
func (r *Repository) Complete(ctx context.Context, commit string, wanted func(path string) bool) error {
	const few = 500
	s, err := r.config(ctx)
	if _, done := r.complete.Load(commit); err != nil || done || s.promisor == "" {
		return err
	}
	if err := checkIDs(commit); err != nil {
		return err
	}
	unavailable := func(err error) error {
		return &Refusal{"unavailable", fmt.Sprintf("This partial clone lacks files of commit %s, and could not fetch them (%v).", commit, err),
			"Call again once the remote can be reached, or work in a full clone."}
	}
	files, err := r.git(ctx, "ls-tree", "-r", "-z", commit) // this fetches any missing folders
	if err != nil {
		return unavailable(err)
	}
	objects, err := r.git(ctx, "rev-list", "--objects", "--no-object-names", "--missing=print", commit+"^{tree}")
	if err != nil {
		return err
	}
	missing := map[string]bool{}
	for object := range strings.FieldsSeq(objects) {
		if id, lacking := strings.CutPrefix(object, "?"); lacking {
			missing[id] = true
		}
	}
	var ids strings.Builder
	for _, file := range fields(files) {
		about, name, _ := strings.Cut(file, "\t")
		if id := about[strings.LastIndexByte(about, ' ')+1:]; missing[id] && (len(missing) <= few || wanted(name)) {
			ids.WriteString(id + "\n")
		}
	}
	if ids.Len() > 0 {
		// This is the request that git itself makes for missing objects.
		err := r.fetch(ctx, s.promisor, call{
			args: []string{"--filter=blob:none", "--stdin", "--", s.promisor}, settings: []string{"fetch.negotiationAlgorithm=noop"}, input: ids.String(),
		}, Credential{})
		if err != nil {
			return unavailable(err)
		}
	}
	r.complete.Store(commit, true)
	return nil
}
