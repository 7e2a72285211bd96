package snapshot

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// LiveOptions configure Start.
type LiveOptions struct {
	// Follow rebuilds the snapshot when the source changes.
	Follow bool
	Logger *slog.Logger
	// Progress is told of the first build only.
	Progress func(stage string, done, total int)
	// OnSwap is called with each snapshot, just before it becomes the current one.
	OnSwap func(*Snapshot)
}

// Live is the current snapshot of a source.
type Live struct {
	dir     string
	folder  *source.Folder
	builder Builder
	options LiveOptions

	first   About
	current atomic.Pointer[Snapshot]
	ready   chan struct{}
	err     error // of the first build; set before ready is closed
	stop    context.CancelFunc
}

// Start detects the site in dir, then builds its snapshot in the background.
func Start(dir string, options LiveOptions) (*Live, error) {
	l := &Live{dir: dir, folder: source.NewFolder(dir, options.Follow), options: options, ready: make(chan struct{})}
	plan, err := l.plan()
	if err == nil && plan.isEmpty() {
		plan.tree.Close()
		err = l.noPages(plan, plan.tree.Problems())
	}
	if err != nil {
		l.folder.Close()
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	l.first, l.stop = plan.About, stop
	go l.run(ctx, plan)
	return l, nil
}

// Close stops following the source.
func (l *Live) Close() { l.stop() }

// About describes the docs, even before their first snapshot is ready.
func (l *Live) About() About {
	if s := l.Current(); s != nil {
		return s.About
	}
	return l.first
}

// Current returns the newest snapshot, or nil before the first is ready.
func (l *Live) Current() *Snapshot { return l.current.Load() }

// Wait returns the newest snapshot, once there is one.
func (l *Live) Wait(ctx context.Context) (*Snapshot, error) {
	select {
	case <-l.ready:
		return l.Current(), l.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *Live) plan() (*Plan, error) {
	tree, err := l.folder.Open()
	if err != nil {
		return nil, err
	}
	plan, err := NewPlan(tree, "")
	if before := l.Current(); err == nil && before != nil && plan.Site.Config.Root == "" &&
		plan.Site.Root != before.Projects[0].Site.Root && source.Within(before.Projects[0].Site.Root, plan.Site.Root) && !tree.IsDir(before.Projects[0].Site.Root) {
		// Falling back on the folder above would publish files that were never docs.
		err = fmt.Errorf("the folder %s is gone; restore it, or restart to serve what is left", before.Projects[0].Site.Root)
	}
	if err != nil {
		tree.Close()
		return nil, err
	}
	return plan, nil
}

func (l *Live) run(ctx context.Context, first *Plan) {
	defer l.folder.Close()
	l.builder.Progress = l.options.Progress
	built := l.build(first)
	if l.builder.Progress = nil; built.Pages() == 0 {
		l.err = l.noPages(first, built.Problems)
	} else {
		l.swap(built)
	}
	close(l.ready)

	failure := ""
	for l.err == nil && l.options.Follow && l.folder.Wait(ctx) == nil {
		plan, err := l.plan()
		if err == nil {
			failure = ""
			l.swap(l.build(plan))
		} else if err.Error() != failure {
			failure = err.Error()
			l.options.Logger.Error("reload failed, so the previous snapshot is still served: " + failure)
		}
	}
}

func (l *Live) build(plan *Plan) *Snapshot {
	defer plan.tree.Close()
	return l.builder.Build(plan)
}

func (l *Live) swap(next *Snapshot) {
	before := l.Current()
	l.options.OnSwap(next)
	l.current.Store(next)

	known := map[text.Problem]bool{}
	if before != nil {
		for _, problem := range before.Problems {
			known[problem] = true
		}
	}
	for _, problem := range next.Problems {
		if !known[problem] {
			l.options.Logger.Warn(problem.Error())
		}
	}
	if before != nil && before.BuildHash != next.BuildHash {
		l.options.Logger.Info("reloaded", "pages", next.Pages(), "buildHash", next.BuildHash)
	}
}

func (l *Live) noPages(plan *Plan, problems []text.Problem) error {
	where := l.dir
	if rel := source.Rel(plan.Site.Root, plan.tree.Dir); rel != "." && rel != "" && source.Within(plan.Site.Root, plan.tree.Dir) {
		where = strings.TrimRight(where, `/\`) + "/" + rel
	}
	errs := []error{fmt.Errorf("there are no pages in %s; name a folder with .md or .mdx files, or add one "+
		"(drafts, dot files and files that git ignores do not count)", where)}
	for _, problem := range problems {
		errs = append(errs, problem)
	}
	return errors.Join(errs...)
}
