package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/docent-mcp/docent/internal/parallel"
)

// manifestHead is the first line of the manifest. It describes the default
// version, as a reply's provenance does.
type manifestHead struct {
	Version   string `json:"version"`
	Commit    string `json:"commit"`
	Dirty     bool   `json:"dirty"`
	BuildHash string `json:"buildHash"`
	Pages     int    `json:"pages"`
}

// A manifestPage is each further line: a page of an edition.
type manifestPage struct {
	Path         string `json:"path"`
	URL          string `json:"url"`
	Version      string `json:"version"`
	Commit       string `json:"commit,omitempty"` // if it is not that of the head
	SourceSHA256 string `json:"sourceSha256"`
	SHA256       string `json:"sha256"`
}

// manifest returns the head, and a function for each page, in order.
func (s *Snapshot) manifest() (manifestHead, func(i int) manifestPage) {
	first := s.Editions[0]
	head := manifestHead{validUTF8(first.Version.Name), first.Revision.Commit, first.Revision.Dirty, s.BuildHash, s.Pages()}
	all := make([]Match, 0, head.Pages)
	for _, e := range s.Editions {
		for _, page := range e.AllPages() {
			all = append(all, Match{Edition: e, Page: page})
		}
	}
	return head, func(i int) manifestPage {
		e, page := all[i].Edition, all[i].Page
		line := manifestPage{validUTF8(page.Path), validUTF8(page.URL), validUTF8(e.Version.Name), "", page.SourceSHA256(), page.SHA256()}
		if e.Revision.Commit != head.Commit {
			line.Commit = e.Revision.Commit
		}
		return line
	}
}

// validUTF8 returns a name as it comes back from JSON.
func validUTF8(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

func (s *Snapshot) writeManifest() ([]byte, error) {
	var out bytes.Buffer
	lines := json.NewEncoder(&out)
	head, page := s.manifest()
	err := lines.Encode(head)
	for i := 0; i < head.Pages && err == nil; i++ {
		err = lines.Encode(page(i))
	}
	return out.Bytes(), err
}

// checkManifest compares a file's manifest with the hashes of what it holds.
func (s *Snapshot) checkManifest(data []byte) error {
	head, page := s.manifest()
	lines := bytes.SplitN(data, []byte("\n"), head.Pages+2)
	var storedHead manifestHead
	if json.Unmarshal(lines[0], &storedHead) != nil || storedHead != head || len(lines) < head.Pages+2 || len(lines[head.Pages+1]) > 0 {
		return errors.New("its pages do not give the buildHash and provenance of its manifest")
	}
	var differs atomic.Bool
	parallel.EachWith(head.Pages, func() *bytes.Buffer { return new(bytes.Buffer) }, func(written *bytes.Buffer, i int) {
		want := page(i)
		written.Reset()
		if json.NewEncoder(written).Encode(&want) == nil && bytes.Equal(written.Bytes()[:written.Len()-len("\n")], lines[i+1]) {
			return // parsing is slower, and only needed for another release's spelling
		}
		var stored manifestPage
		if json.Unmarshal(lines[i+1], &stored) != nil || stored != want {
			differs.Store(true)
		}
	})
	if differs.Load() {
		return errors.New("a page differs from its manifest")
	}
	return nil
}
