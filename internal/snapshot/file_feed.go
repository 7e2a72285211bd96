package snapshot

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// How often a snapshot file is looked at.
const (
	diskInterval = 250 * time.Millisecond
	webInterval  = 2 * time.Second
	// webRest times as long as a download took passes before the next, since a server may lack ETag and Last-Modified.
	webRest = 20
)

// A fileFeed supplies the snapshots of a snapshot file.
type fileFeed struct {
	file  storedFile
	name  string // of its project, where there are several inputs
	first *Snapshot
	took  time.Duration // by the last look
}

func openFile(ctx context.Context, input Input) (*fileFeed, About, error) {
	f := &fileFeed{file: storedFile{location: input.Location}, name: input.Name}
	if len(input.Refs) > 0 {
		return nil, About{}, fmt.Errorf("%s is a snapshot file, which has no git refs; give --ref to docent build, and choose among its versions by name", &f.file)
	}
	var err error
	if f.first, err = f.load(ctx); err != nil {
		return nil, About{}, err
	}
	return f, f.first.About, nil
}

func (f *fileFeed) load(ctx context.Context) (*Snapshot, error) {
	started := time.Now()
	s, err := f.file.load(ctx)
	f.took = time.Since(started)
	if err == nil && f.name != "" && len(s.Config.Projects) == 0 {
		s.Projects[0].Name = f.name
	}
	return s, err
}

func (f *fileFeed) start(func(stage string, done, total int)) (*Snapshot, error) {
	s := f.first
	f.first = nil
	return s, nil
}

func (f *fileFeed) next(ctx context.Context) (*Snapshot, error) {
	for {
		interval := diskInterval
		if webAddress(f.file.location) != nil {
			interval = max(webInterval, min(webRest*f.took, time.Minute))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(interval):
		}
		if s, err := f.load(ctx); !errors.Is(err, errUnchanged) {
			return s, err
		}
	}
}

func (f *fileFeed) close() {}
