package loader

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/docent-mcp/docent/internal/snapfile"
	"github.com/docent-mcp/docent/internal/snapshot"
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
	file  *snapfile.Reader
	name  string // of its project, where there are several inputs
	first *snapshot.Snapshot
	took  time.Duration // by the last look
}

func openFile(ctx context.Context, input Input) (*fileFeed, snapshot.About, error) {
	f := &fileFeed{file: snapfile.NewReader(input.Location), name: input.Name}
	if len(input.Refs) > 0 {
		return nil, snapshot.About{}, fmt.Errorf("%s is a snapshot file, which has no git refs; give --ref to docent build, and choose among its versions by name", f.file)
	}
	var err error
	if f.first, err = f.load(ctx); err != nil {
		return nil, snapshot.About{}, err
	}
	return f, f.first.About, nil
}

func (f *fileFeed) load(ctx context.Context) (*snapshot.Snapshot, error) {
	started := time.Now()
	s, err := snapshot.Load(ctx, f.file)
	f.took = time.Since(started)
	if err == nil && f.name != "" && len(s.Config.Projects) == 0 {
		s.Projects[0].Name = f.name
	}
	return s, err
}

func (f *fileFeed) start(func(stage string, done, total int)) (*snapshot.Snapshot, error) {
	s := f.first
	f.first = nil
	return s, nil
}

func (f *fileFeed) next(ctx context.Context) (*snapshot.Snapshot, error) {
	for {
		interval := diskInterval
		if f.file.IsRemote() {
			interval = max(webInterval, min(webRest*f.took, time.Minute))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(interval):
		}
		if s, err := f.load(ctx); !errors.Is(err, snapfile.ErrUnchanged) {
			return s, err
		}
	}
}

func (f *fileFeed) close() {}
