package snapshot

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/record"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapfile"
)

// Save writes the snapshot as one file, whose bytes depend on neither the
// machine nor the time. Whoever reads the path sees the old file or the new one.
func (s *Snapshot) Save(name string) error {
	p, err := s.parts()
	if err == nil {
		err = snapfile.Write(name, p)
	}
	if err != nil {
		return fmt.Errorf("cannot write the snapshot file %s: %w", name, err)
	}
	return nil
}

// Load reads and verifies a snapshot file. Docs that have no name get the file's.
func Load(ctx context.Context, file *snapfile.Reader) (*Snapshot, error) {
	data, err := file.Read(ctx)
	var s *Snapshot
	if err == nil {
		name := path.Base(filepath.ToSlash(file.String()))
		s, err = decode(data, strings.TrimSuffix(name, path.Ext(name)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", file, err)
	}
	return s, nil
}

func (s *Snapshot) parts() (snapfile.Parts, error) {
	pages := record.NewWriter()
	if s.record().fields(pages); pages.Err() != nil {
		return snapfile.Parts{}, pages.Err()
	}
	var corpora []search.Corpus
	for _, e := range s.Editions {
		corpora = append(corpora, e.Index.Corpus())
	}
	manifest, err := s.writeManifest()
	return snapfile.Parts{Manifest: manifest, Pages: pages.Written(), Index: bytes.Join(search.Store(corpora), nil), IndexVersion: search.StoredVersion}, err
}

// decode verifies a file's bytes, which the snapshot keeps. Docs that have no name get the one given.
func decode(data []byte, name string) (*Snapshot, error) {
	p, err := snapfile.Split(data)
	if err != nil {
		return nil, err
	}
	s, corpora, err := unpack(p.Pages, name)
	if err != nil {
		return nil, snapfile.Damaged(err.Error())
	}
	var indexes []*search.Index
	var restoring sync.WaitGroup
	if p.IndexVersion == search.StoredVersion {
		restoring.Go(func() { indexes, _ = search.Restore(p.Index, corpora) }) // it is only a cache
	}
	s.complete()
	err = s.checkManifest(p.Manifest)
	if restoring.Wait(); err != nil {
		return nil, snapfile.Damaged(err.Error())
	}
	for i, e := range s.Editions {
		if i == len(indexes) {
			indexes = append(indexes, search.New(corpora[i].Pages, corpora[i].Language, indexes...))
		}
		e.Index = indexes[i]
	}
	return s, nil
}
