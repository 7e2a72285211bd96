package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// maxTags bounds what a pattern in someone else's docent.yaml can cost.
const maxTags = 50

// A sourceFeed builds the snapshots of a folder or a repository.
type sourceFeed struct {
	Input
	source  source.Source
	builder snapshot.Builder
	first   *load  // until start builds it
	root    string // the content root of the last load
}

// A load is the plans of one look at a feed, with their trees open.
type load struct {
	plans    []*snapshot.Plan
	trees    []*source.Tree
	problems []text.Problem
}

func (l *load) close() {
	for _, tree := range l.trees {
		tree.Close()
	}
}

func (f *sourceFeed) start(progress func(stage string, done, total int)) (*snapshot.Snapshot, error) {
	first := f.first
	f.first, f.builder.Progress = nil, progress
	s := f.build(first)
	if f.builder.Progress = nil; s.Pages() == 0 {
		return nil, f.noPages(first.plans[0], s.Problems)
	}
	return s, nil
}

func (f *sourceFeed) next(ctx context.Context) (*snapshot.Snapshot, error) {
	if f.source.Wait(ctx) != nil {
		return nil, context.Canceled
	}
	l, err := f.load()
	if err != nil {
		return nil, err
	}
	return f.build(l), nil
}

func (f *sourceFeed) close() {
	if f.first != nil {
		f.first.close()
	}
	f.source.Close()
}

func (f *sourceFeed) load() (*load, error) {
	l := &load{}
	if err := f.fill(l); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (f *sourceFeed) fill(l *load) error {
	tree, err := f.source.Open()
	if err != nil {
		return err
	}
	l.trees = append(l.trees, tree)
	if len(f.Refs) == 0 {
		plan, err := snapshot.NewPlan(tree, f.Name, nil)
		if err != nil {
			return err
		}
		l.plans = append(l.plans, plan)
	}
	for _, ref := range f.Refs {
		if err := f.addRef(l, ref, false); err != nil {
			return err
		}
	}
	first := l.plans[0]
	if f.root != "" && first.Site.Widens(first.Tree, f.root) {
		return fmt.Errorf("the folder %s is gone; restore it, or restart to serve what is left", f.root)
	}
	f.root = first.Site.Root
	f.addTags(l, first.Site.Config.Tags, first.Site.ConfigPath)
	return nil
}

// addTags reports a tag that cannot be served and goes on, since a pattern
// may well reach back to before the docs existed.
func (f *sourceFeed) addTags(l *load, patterns []string, configPath string) {
	report := func(format string, values ...any) {
		l.problems = append(l.problems, text.Problem{Path: configPath, Kind: text.KindConfig, Message: "tags: " + fmt.Sprintf(format, values...)})
	}
	tags, err := f.source.Tags(patterns)
	switch {
	case err != nil:
		report("%v", err)
	case len(patterns) > 0 && len(tags) == 0:
		report("no tag matches %s; fetch the tags, or correct the pattern", strings.Join(patterns, ", "))
	case len(tags) > maxTags:
		report("%d tags match, and only the newest %d are served; narrow the pattern", len(tags), maxTags)
		tags = tags[:maxTags]
	}
	for _, tag := range tags {
		if err := f.addRef(l, tag, true); err != nil {
			report("%s is not served: %v", tag, err)
		}
	}
}

func (f *sourceFeed) addRef(l *load, ref string, isTag bool) error {
	if slices.ContainsFunc(l.plans, func(p *snapshot.Plan) bool { return p.Version == ref }) {
		return nil
	}
	name := ref
	if isTag {
		name = "refs/tags/" + ref
	}
	tree, err := f.source.OpenRef(name)
	if err != nil {
		return err
	}
	l.trees = append(l.trees, tree)
	var first *snapshot.Plan
	if len(l.plans) > 0 {
		first = l.plans[0]
	}
	plan, err := snapshot.NewPlan(tree, f.Name, first)
	switch {
	case err != nil:
		return fmt.Errorf("at %s: %w", ref, err)
	case first != nil && (plan.IsEmpty() || plan.Site.Widens(tree, first.Site.Root)):
		return fmt.Errorf("%s has no docs in %s; leave it out", ref, first.Site.Root)
	}
	plan.Version = ref
	l.plans = append(l.plans, plan)
	return nil
}

func (f *sourceFeed) build(l *load) *snapshot.Snapshot {
	defer l.close()
	s := f.builder.Build(l.plans...)
	s.Problems = append(s.Problems, l.problems...)
	return s
}

func (f *sourceFeed) noPages(plan *snapshot.Plan, problems []text.Problem) error {
	where := f.Location
	if rel := source.Rel(plan.Site.Root, plan.Tree.Dir); rel != "." && rel != "" && source.Within(plan.Site.Root, plan.Tree.Dir) {
		where = strings.TrimRight(where, `/\`) + "/" + rel
	}
	errs := []error{fmt.Errorf("there are no pages in %s; name a folder with .md or .mdx files, or add one "+
		"(drafts, dot files and files that git ignores do not count)", where)}
	for _, problem := range problems {
		errs = append(errs, problem)
	}
	return errors.Join(errs...)
}
