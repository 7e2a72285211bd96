package snapshot

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/record"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapfile"
)

func TestEveryFlippedByteAndEveryTruncationIsRefused(t *testing.T) {
	data := goldenBytes(t)
	for at := range data {
		for _, mask := range []byte{1, 0x20, 0x80, 0xFF} {
			flipped := bytes.Clone(data)
			flipped[at] ^= mask
			if _, err := decode(flipped, ""); err == nil {
				t.Fatalf("byte %d, flipped by %#x, went unnoticed", at, mask)
			}
		}
		if _, err := decode(data[:at], ""); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut to %d bytes: %v", at, err)
		}
	}
}

func TestRefusalsNameTheFileAndTheNextStep(t *testing.T) {
	data := goldenBytes(t)
	altered := func(old, replacement string) []byte {
		p, err := snapfile.Split(goldenBytes(t))
		fixture.Must(t, err)
		p.Pages = bytes.ReplaceAll(p.Pages, []byte(old), []byte(replacement))
		data, err := p.Join()
		fixture.Must(t, err)
		return data
	}
	for want, content := range map[string][]byte{
		"truncated to 2000 of":      data[:2000],
		"truncated within":          nil,
		"goes on after":             append(bytes.Clone(data), 0),
		"a checksum is wrong":       bytes.Replace(data, []byte("tarball"), []byte("tarbell"), 1),
		"do not give the buildHash": altered("tarball", "tarbell"),
		"format 2, and this":        bytes.Replace(data, []byte("snapshot 1"), []byte("snapshot 2"), 1),
		"not a snapshot file":       []byte("<html>"),
		"larger than 2 GiB":         []byte("docent snapshot 1\n" + `{"pages":2000000000,"index":2000000000}` + "\n"),
	} {
		name := filepath.Join(t.TempDir(), "docs.bin")
		fixture.Must(t, os.WriteFile(name, content, 0o600))
		_, err := Load(t.Context(), snapfile.NewReader(name))
		if err == nil || !snapfile.Is(t.Context(), name) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), "; ") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// useForged gives altered parts right checksums and a right manifest, and uses all that then loads.
func useForged(t *testing.T, pages, index []byte) (loads bool) {
	t.Helper()
	s, _, err := unpack(pages, "")
	if err != nil {
		return false
	}
	s.complete()
	manifest, err := s.writeManifest()
	fixture.Must(t, err)
	data, err := snapfile.Parts{Manifest: manifest, Pages: pages, Index: index, IndexVersion: search.StoredVersion}.Join()
	fixture.Must(t, err)
	if s, err = decode(data, ""); err != nil {
		return false
	}
	describeFully(s, "/old\n/nothing\n/de/install\n")
	for _, e := range s.Editions {
		e.Candidates("instal", 3)
		e.Folders("/x", 3)
		for _, hit := range e.Index.Search(search.Request{Query: "kiln tarball shared glaze instal", Limit: 9}).Hits {
			hit.Snippet(200)
		}
		for _, page := range e.AllPages() {
			page.Position(int32(len(page.Text)))
			page.Ancestry(len(page.Sections) - 1)
		}
	}
	for _, j := range s.Judges(nil) {
		for _, page := range j.Pages() {
			for _, link := range page.Links {
				j.Follow(page, link.From, link.Written)
			}
		}
		for _, rule := range j.Site().Redirects {
			j.Redirect(rule)
		}
	}
	return true
}

func currentParts(t testing.TB) snapfile.Parts {
	t.Helper()
	s, err := decode(goldenBytes(t), "")
	fixture.Must(t, err)
	p, err := s.parts()
	fixture.Must(t, err)
	return p
}

func TestForgedFilesStayWithinBounds(t *testing.T) {
	p, loads := currentParts(t), 0
	both := slices.Concat(p.Pages, p.Index)
	for at := range both {
		forged := bytes.Clone(both)
		forged[at] ^= []byte{1, 2, 0x40, 0x80, 0xFF}[at%5]
		if useForged(t, forged[:len(p.Pages)], forged[len(p.Pages):]) {
			loads++
		}
	}
	if loads == 0 || loads == len(both) {
		t.Errorf("%d of %d forgeries load", loads, len(both))
	}
}

func TestASmallFileCannotDescribeAHugeSnapshot(t *testing.T) {
	r := loaded(t, goldenBytes(t), "").record()
	r.sites[0].pages = append(r.sites[0].pages, slices.Repeat([]pageRecord{{content: 1, address: "/x", locale: "none"}}, 20_000)...)
	r.projects[0].editions = slices.Repeat(r.projects[0].editions[1:], 20_000)
	w := record.NewWriter()
	r.fields(w)
	if _, _, err := unpack(w.Written(), ""); err == nil || !strings.Contains(err.Error(), "far more than it holds") {
		t.Errorf("got %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	p := currentParts(f)
	f.Add(p.Pages, p.Index)
	f.Fuzz(func(t *testing.T, pages, index []byte) { useForged(t, pages, index) })
}
