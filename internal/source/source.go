package source

import (
	"context"
	"log/slog"
)

// Options configure New.
type Options struct {
	// Follow lets Wait tell when the source changes.
	Follow bool
	// Logger is told of a clone, and of a remote that is down. It may be nil.
	Logger *slog.Logger
}

// A Source is a folder or a git repository. Each load calls Open, which starts
// a new round of watching, then any number of OpenRef and Tags, and then
// closes the trees. Trees that are open together share one view of the refs
// and one handle on the objects.
type Source interface {
	// Open returns the folder as it is now or, for a git URL or a bare
	// repository, its default branch.
	Open() (*Tree, error)
	// OpenRef returns a branch, tag, remote branch or commit id, with the same Dir as Open.
	OpenRef(ref string) (*Tree, error)
	// Tags lists the tags that match any of the globs, newest version first.
	Tags(patterns []string) ([]string, error)
	// Wait blocks until an answer of this round would be different.
	Wait(ctx context.Context) error
	// Close stops following changes.
	Close()
}

// New returns the source at a folder or a git URL. A URL is fetched first.
func New(location string, options Options) (Source, error) {
	if !IsGitURL(location) {
		return NewFolder(location, options.Follow), nil
	}
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	return newMirror(location, options)
}
