package agentfiles

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/loader"
	"github.com/docent-mcp/docent/internal/text"
)

func siteOf(t *testing.T, files fixture.Files) *Site {
	t.Helper()
	live, err := loader.Start([]loader.Input{{Location: fixture.Dir(t, files)}}, loader.Options{Logger: slog.New(slog.DiscardHandler)})
	fixture.Must(t, err)
	defer live.Close()
	snap, err := live.Wait(t.Context())
	fixture.Must(t, err)
	return New(snap, Options{
		Link: func(route string) string { return "https://docs.test" + route }, Files: []string{IndexPath, FullPath, ManifestPath},
		Taken: func(string) bool { return false },
	})
}

func numbered(prefix string, n int) fixture.Files {
	files := fixture.Files{"same.md": "# " + prefix + "\n"}
	for i := range n {
		files[fmt.Sprintf("%s/%03d.md", prefix, i)] = "# Page\n"
	}
	return files
}

func TestAFileReadsAsItsPiecesJoined(t *testing.T) {
	d, pieces := newDraft("/a", TextType), []string{"", "one", "", "", "t", "three", ""}
	for _, piece := range pieces {
		d.text(piece)
	}
	fixture.Must(t, iotest.TestReader(d.done().Open(), []byte(strings.Join(pieces, ""))))
}

func TestSitemapsKeepToTheLimits(t *testing.T) {
	s := siteOf(t, numbered("r&d", 9))
	for _, limit := range []struct{ urls, bytes, files int }{{10, 9999, 1}, {4, 9999, 4}, {10, 300, 5}} {
		files, pages := s.sitemaps(limit.urls, limit.bytes), 0
		for _, f := range files {
			var set struct {
				URLs     []string `xml:"url>loc"`
				Sitemaps []string `xml:"sitemap>loc"`
			}
			fixture.Must(t, xml.NewDecoder(f.Open()).Decode(&set))
			if pages += len(set.URLs); len(set.URLs) > limit.urls || set.URLs != nil && int(f.Size()) > limit.bytes || set.URLs == nil && len(set.Sitemaps) != len(files)-1 {
				t.Errorf("%v: %s has %d bytes: %v", limit, f.Path, f.Size(), set)
			}
		}
		if pages != 10 || len(files) != limit.files {
			t.Errorf("%v: %d pages in %d files", limit, pages, len(files))
		}
	}
}

func TestAnExportThatWasCutShortIsClearedUp(t *testing.T) {
	dir, fresh := t.TempDir(), t.TempDir()
	_, err := siteOf(t, numbered("first", 3)).Export(t.Context(), dir, ExportOptions{})
	fixture.Must(t, err)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	second := siteOf(t, numbered("second", 400))
	if _, err = second.Export(cutAt{ctx, filepath.Join(dir, "second", "005.md"), interrupt}, dir, ExportOptions{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the export ended with %v", err)
	}

	third := siteOf(t, numbered("third", 3))
	var listings [][]string
	for _, dir := range []string{dir, fresh} {
		_, err = third.Export(t.Context(), dir, ExportOptions{})
		fixture.Must(t, err)
		var names []string
		fixture.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(filepath.Join(dir, name)) // a folder has none
			names = append(names, name+text.SHA256(string(data)))
			return err
		}))
		listings = append(listings, names)
	}
	if !slices.Equal(listings[0], listings[1]) {
		t.Errorf("got %v, want %v", listings[0], listings[1])
	}
}

// cutAt is a context that ends once a file exists.
type cutAt struct {
	context.Context
	name   string
	cancel func()
}

func (c cutAt) Err() error {
	if _, err := os.Stat(c.name); err == nil {
		c.cancel()
	}
	return c.Context.Err()
}
