// Package loader gives the snapshot of the folders, repositories and snapshot
// files that the operator names, and keeps it current.
package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// Options configure Start.
type Options struct {
	// Follow rebuilds the snapshot when a source changes.
	Follow bool
	// Unindexed saves time where nothing is searched.
	Unindexed bool
	Logger    *slog.Logger
	// Progress is told of the first build only.
	Progress func(stage string, done, total int)
	// OnSwap, if set, is called with each snapshot, just before it becomes the current one.
	OnSwap func(*snapshot.Snapshot)
	// OnLoad, if set, is told of each snapshot that is served, and of each reload that fails.
	OnLoad func(pages int, err error)
}

// Live is the current snapshot of some inputs.
type Live struct {
	inputs  []Input
	feeds   []feed
	options Options
	first   snapshot.About
	outlook snapshot.Outlook
	stop    context.CancelFunc

	current atomic.Pointer[snapshot.Snapshot]
	ready   chan struct{}
	err     error // of the first build; set before ready is closed

	swapping sync.Mutex
	parts    []*snapshot.Snapshot // by feed
}

// Start detects the sites in the inputs, then builds their snapshot in the background.
func Start(inputs []Input, options Options) (*Live, error) {
	ctx, stop := context.WithCancel(context.Background())
	l := &Live{inputs: inputs, options: options, stop: stop, ready: make(chan struct{}), parts: make([]*snapshot.Snapshot, len(inputs))}
	var abouts []snapshot.About
	for _, input := range inputs {
		f, about, err := openFeed(ctx, input, options)
		if err != nil {
			stop()
			l.closeFeeds()
			return nil, err
		}
		l.feeds, abouts = append(l.feeds, f), append(abouts, about)
	}
	l.first, l.outlook = l.about(abouts), outlookOf(l.feeds)
	go l.run(ctx)
	return l, nil
}

// Close stops following the sources.
func (l *Live) Close() { l.stop() }

func (l *Live) closeFeeds() {
	for _, f := range l.feeds {
		f.close()
	}
}

// About describes the docs, even before their first snapshot is ready.
func (l *Live) About() snapshot.About {
	if s := l.Current(); s != nil {
		return s.About
	}
	return l.first
}

// Current returns the newest snapshot, or nil before the first is ready.
func (l *Live) Current() *snapshot.Snapshot { return l.current.Load() }

// Wait returns the newest snapshot, once there is one.
func (l *Live) Wait(ctx context.Context) (*snapshot.Snapshot, error) {
	select {
	case <-l.ready:
	case <-ctx.Done():
	}
	select {
	case <-l.ready: // even if ctx is done too
		return l.Current(), l.err
	default:
		return nil, ctx.Err()
	}
}

func (l *Live) run(ctx context.Context) {
	defer l.closeFeeds()
	for i := 0; i < len(l.feeds) && l.err == nil; i++ {
		l.parts[i], l.err = l.feeds[i].start(l.options.Progress)
	}
	if l.err == nil {
		l.err = l.swap(0, l.parts[0])
	}
	if close(l.ready); l.err != nil || !l.options.Follow {
		return
	}
	var following sync.WaitGroup
	for i := range l.feeds {
		following.Go(func() { l.follow(ctx, i) })
	}
	following.Wait()
}

func (l *Live) follow(ctx context.Context, i int) {
	for failure := ""; ; {
		next, err := l.feeds[i].next(ctx)
		if errors.Is(err, context.Canceled) {
			return
		}
		if err == nil {
			err = l.swap(i, next)
		}
		if err != nil && l.options.OnLoad != nil {
			l.options.OnLoad(0, err)
		}
		if err == nil {
			failure = ""
		} else if err.Error() != failure {
			failure = err.Error()
			l.options.Logger.Error("reload failed, so the previous snapshot is still served: " + failure)
		}
	}
}

// swap serves a new snapshot of one feed.
func (l *Live) swap(i int, part *snapshot.Snapshot) error {
	l.swapping.Lock()
	defer l.swapping.Unlock()
	parts := slices.Clone(l.parts)
	parts[i] = part
	next, err := l.merge(parts)
	if err != nil {
		return err
	}
	before := l.Current()
	l.parts = parts
	if l.options.OnSwap != nil {
		l.options.OnSwap(next)
	}
	l.log(before, next) // first, so that no answer comes before the warnings about it
	l.current.Store(next)
	if l.options.OnLoad != nil {
		l.options.OnLoad(next.Pages(), nil)
	}
	return nil
}

func (l *Live) merge(parts []*snapshot.Snapshot) (*snapshot.Snapshot, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	var projects []*snapshot.Project
	var problems []text.Problem
	var abouts []snapshot.About
	for i, part := range parts {
		abouts = append(abouts, part.About)
		for _, project := range part.Projects {
			if slices.ContainsFunc(projects, func(p *snapshot.Project) bool { return strings.EqualFold(p.Name, project.Name) }) {
				return nil, fmt.Errorf("two projects are named %q; rename one", project.Name)
			}
			projects = append(projects, project)
		}
		for _, problem := range part.Problems {
			problem.Path = cmp.Or(l.inputs[i].Name, part.Name) + ":" + problem.Path
			problems = append(problems, problem)
		}
	}
	return snapshot.Join(l.about(abouts), projects, problems), nil
}

// about describes several inputs by their names. Their own instructions go
// with their projects, so that no source speaks for another.
func (l *Live) about(each []snapshot.About) (all snapshot.About) {
	if len(each) == 1 {
		return each[0]
	}
	for i, about := range each {
		all.Name = strings.TrimPrefix(all.Name+", "+cmp.Or(l.inputs[i].Name, about.Name), ", ")
		all.RequireVersion, all.HasSkills = all.RequireVersion || about.RequireVersion, all.HasSkills || about.HasSkills
	}
	return all
}

// log tells of what is new in a snapshot.
func (l *Live) log(before, next *snapshot.Snapshot) {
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

// Fixed returns a Live that always has the same snapshot.
func Fixed(s *snapshot.Snapshot) *Live {
	l := &Live{ready: make(chan struct{}), stop: func() {}}
	l.current.Store(s)
	close(l.ready)
	return l
}

// Outlook is what the first plans let one expect.
func (l *Live) Outlook() snapshot.Outlook { return l.outlook }
