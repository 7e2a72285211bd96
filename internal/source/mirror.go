package source

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	pollInterval      = 30 * time.Second
	localPollInterval = time.Second // for a remote on this machine
)

// A remote is a repository to copy from.
type remote interface {
	// fetch lists the remote's refs, and puts the objects that are lacking in the clone.
	fetch(ctx context.Context, into *clone) (refs, error)
}

// A mirror is the source at a git URL: a bare clone in the cache, which is
// served and watched like any bare repository, and a poll that updates it.
type mirror struct {
	*Folder
	clone  *clone
	remote remote
	logger *slog.Logger
	down   bool
	stop   func()
}

func newMirror(location string, options Options) (Source, error) {
	endpoint, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	c, err := newClone(location)
	if err != nil {
		return nil, err
	}
	m := &mirror{Folder: NewFolder(c.dir, options.Follow), clone: c, remote: newRemote(endpoint), logger: options.Logger, stop: func() {}}
	if !c.exists() {
		m.logger.Info("cloning " + location)
	}
	if err = m.update(context.Background()); err != nil && !c.exists() {
		return nil, fmt.Errorf("cannot clone %s, and there is no copy in the cache yet: %w", location, err)
	}
	m.note(err)
	if options.Follow {
		interval := pollInterval
		if onThisMachine(endpoint) {
			interval = localPollInterval
		}
		m.startPolling(interval)
	}
	return m, nil
}

func (m *mirror) startPolling(interval time.Duration) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	m.stop = func() { cancel(); <-stopped }
	go func() {
		defer close(stopped)
		for sleep(ctx, interval) == nil {
			if err := m.update(ctx); ctx.Err() == nil {
				m.note(err)
			}
		}
	}()
}

func (m *mirror) Close() {
	m.stop()
	m.Folder.Close()
}

func (m *mirror) update(ctx context.Context) error {
	latest, err := m.remote.fetch(ctx, m.clone)
	if err != nil {
		return err
	}
	if latest["HEAD"] = latest.defaultBranch(); latest["HEAD"] == plumbing.ZeroHash {
		return errNoBranch
	}
	if maps.Equal(latest, m.clone.refs()) {
		return nil
	}
	return m.clone.setRefs(latest)
}

// note logs the start and the end of an outage, not each poll.
func (m *mirror) note(err error) {
	switch {
	case err != nil && !m.down:
		m.logger.Warn(fmt.Sprintf("cannot fetch %s, so the copy in the cache is served: %v", m.clone.url, err))
	case err == nil && m.down:
		m.logger.Info("fetched " + m.clone.url + " again")
	}
	m.down = err != nil
}
