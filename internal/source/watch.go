package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// An editor's save or a checkout is a burst of events. A reload starts
	// once they pause for settleTime, or after maxSettleTime.
	settleTime    = 25 * time.Millisecond
	maxSettleTime = 300 * time.Millisecond
	pulseInterval = 250 * time.Millisecond
	refsInterval  = time.Second // a repository may have thousands
)

// OwnFolder is where, at a project's root, Docent keeps what is no part of the docs.
const OwnFolder = ".docent"

// A watcher follows what one tree looked at. Each tree gets a new one, so
// no watch outlives a folder's move. A nil watcher follows nothing.
type watcher struct {
	source  string
	info    fs.FileInfo // of source; nil if it was missing
	root    string
	repo    *repository
	pulse   repositoryPulse
	history *history
	opened  time.Time

	events *fsnotify.Watcher
	blind  atomic.Bool // some folder could not be watched
	files  sync.Map    // the names that were read
}

func newWatcher(source string) *watcher {
	w := &watcher{source: source, opened: time.Now()}
	w.info, _ = os.Stat(source) // a missing folder is watched for its return
	var err error
	w.events, err = fsnotify.NewWatcher()
	w.blind.Store(err != nil)
	return w
}

func (w *watcher) project(root string, repo *repository, h *history) {
	if w != nil {
		w.root, w.repo, w.pulse, w.history = root, repo, repo.pulse(), h
	}
}

func (w *watcher) folder(hostPath string) {
	if w == nil || w.blind.Load() {
		return
	}
	if err := w.events.Add(hostPath); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		w.blind.Store(true)
	}
}

func (w *watcher) file(name string) {
	if w != nil {
		w.files.Store(name, true)
	}
}

// wait returns the files that were written.
func (w *watcher) wait(ctx context.Context) (map[string]bool, error) {
	if w.blind.Load() {
		// Out of watches: look again, spending at most a fifth of the time on it.
		return nil, sleep(ctx, min(max(2*pulseInterval, 4*time.Since(w.opened)), 10*time.Second))
	}
	pulse := time.NewTicker(pulseInterval)
	defer pulse.Stop()
	refs := time.NewTicker(refsInterval)
	defer refs.Stop()
	touched := map[string]bool{}
	var settled, overdue <-chan time.Time
	for {
		var changed bool
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-settled:
			return touched, nil
		case <-overdue:
			return touched, nil
		case <-pulse.C:
			changed = w.moved()
		case <-refs.C:
			changed = w.history.moved()
		case err := <-w.events.Errors: // events were lost
			changed = err != nil
		case event := <-w.events.Events:
			name, _ := filepath.Rel(w.root, event.Name) // every watch is below root
			name = filepath.ToSlash(name)
			_, wasRead := w.files.Load(name)
			// Writes to other files, such as a log, change nothing that is served.
			if changed = wasRead || event.Op != fsnotify.Write && !Within(name, OwnFolder); wasRead {
				touched[name] = true
			}
		}
		if changed {
			settled = time.After(settleTime)
			if overdue == nil {
				overdue = time.After(maxSettleTime)
			}
		}
	}
}

// moved notices what no event reports: a new commit, or the source's name
// coming to mean another folder.
func (w *watcher) moved() bool {
	info, _ := os.Stat(w.source)
	if info == nil || w.info == nil {
		return (info == nil) != (w.info == nil)
	}
	return !os.SameFile(info, w.info) || w.repo.pulse() != w.pulse
}

func (w *watcher) close() {
	if w != nil && w.events != nil {
		go w.events.Close() // the kernel takes tens of milliseconds over it
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
