package loader

import (
	"context"

	"github.com/docent-mcp/docent/internal/snapfile"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

// An Input is a source, and what to serve of it.
type Input struct {
	// Name is its project's name, where there are several inputs.
	Name string
	// Location is a folder, a git URL, or a snapshot file or its URL.
	Location string
	// Refs are served as versions, the first as the default. Without any,
	// the default is the folder as it is, or the default branch.
	Refs []string
}

// A feed supplies the snapshots of one input.
type feed interface {
	// start returns the first snapshot.
	start(progress func(stage string, done, total int)) (*snapshot.Snapshot, error)
	// next returns another once the input has changed.
	next(ctx context.Context) (*snapshot.Snapshot, error)
	close()
}

// openFeed does what is quick, and describes the docs.
func openFeed(ctx context.Context, input Input, options Options) (feed, snapshot.About, error) {
	if snapfile.Is(ctx, input.Location) {
		return openFile(ctx, input)
	}
	s, err := source.New(input.Location, source.Options{Follow: options.Follow, Logger: options.Logger})
	if err != nil {
		return nil, snapshot.About{}, err
	}
	f := &sourceFeed{Input: input, source: s, builder: snapshot.Builder{Unindexed: options.Unindexed}}
	if f.first, err = f.load(); err == nil && f.first.plans[0].IsEmpty() {
		err = f.noPages(f.first.plans[0], f.first.plans[0].Tree.Problems())
	}
	if err != nil {
		f.close()
		return nil, snapshot.About{}, err
	}
	return f, f.first.plans[0].About, nil
}

// outlookOf must be called before the feeds start.
func outlookOf(feeds []feed) snapshot.Outlook {
	f, planned := feeds[0].(*sourceFeed)
	if !planned || len(feeds) > 1 {
		return snapshot.Outlook{Projects: true, Locales: true, Examples: true}
	}
	return f.first.plans[0].Outlook()
}
