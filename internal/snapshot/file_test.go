package snapshot

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapfile"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

func readArchive(t testing.TB, name string) fixture.Files {
	t.Helper()
	data, err := os.ReadFile(name)
	fixture.Must(t, err)
	return fixture.Archive(string(data))
}

// buildRefs builds a repository's refs as versions.
func buildRefs(t *testing.T, repo string, refs ...string) *Snapshot {
	t.Helper()
	folder := source.NewFolder(repo, false)
	head, err := folder.Open()
	fixture.Must(t, err)
	defer head.Close()
	var plans []*Plan
	var first *Plan
	for _, ref := range refs {
		tree, err := folder.OpenRef(ref)
		fixture.Must(t, err)
		defer tree.Close()
		plan, err := NewPlan(tree, "", first)
		fixture.Must(t, err)
		plan.Version = ref
		plans, first = append(plans, plan), cmp.Or(first, plan)
	}
	return new(Builder).Build(plans...)
}

func saved(t *testing.T, s *Snapshot) []byte {
	t.Helper()
	name := filepath.Join(t.TempDir(), "docs.docent")
	fixture.Must(t, s.Save(name))
	data, err := os.ReadFile(name)
	fixture.Must(t, err)
	return data
}

func loaded(t *testing.T, data []byte, name string) *Snapshot {
	t.Helper()
	s, err := decode(data, name)
	fixture.Must(t, err)
	return s
}

// describeFully shows all that is served. Whole structs are printed, so a field that is not stored shows.
func describeFully(s *Snapshot, visits string) string {
	var out strings.Builder
	secret, public := s.secrets(), *s
	public.Problems = slices.DeleteFunc(slices.Clone(s.Problems), func(p text.Problem) bool { return secret.files[p.Path] })
	for i, problem := range public.Problems {
		public.Problems[i].Message = secret.redact(problem.Message)
	}
	fmt.Fprintf(&out, "%+v %s %s\n%s", s.About, s.BuildHash, s.ConfigPath, describe(&public, visits))
	for _, problem := range public.Problems {
		fmt.Fprintf(&out, "%#v\n", problem)
	}
	for _, e := range s.Editions {
		fmt.Fprintf(&out, "%v %v %q %v %v %v\n", e.Version, e.Locale, e.Groups, []bool{e.HasCode, e.HasSymbols(), e.HasDiagnostics()}, e.Revision.Commit, e.Revision.Dirty)
		for _, page := range e.AllPages() {
			doc := *page.Document
			doc.Contract, doc.Problems = nil, nil // the snapshot has the problems
			fmt.Fprintf(&out, "%+v %+v\n", doc, page.Contract)
			fmt.Fprintln(&out, page.Key, page.Stability, page.Changed, page.IsVersioned(), page.SHA256(), page.SourceSHA256(), e.SourceURL(page), s.MarkdownPath(e, page))
			fmt.Fprintln(&out, page.DeclaredDescription(), e.Neutral(page, 0, int32(len(page.Text))), s.Editions[0].RedirectedKey(page))
			for _, section := range page.Sections {
				fmt.Fprintln(&out, e.Neutral(page, section.Start, section.End))
			}
			for _, hit := range e.Index.Search(search.Request{Query: page.Title + " " + page.Address, Limit: 5, BySection: true}).Hits {
				fmt.Fprintln(&out, hit.Page, hit.Section, hit.Score, hit.Snippet(80), hit.MatchedTerms())
			}
		}
	}
	return out.String()
}

func sameText(t *testing.T, got, want string) {
	t.Helper()
	if at := commonPrefix(got, want); got != want {
		t.Errorf("after %q\ngot  %.300q\nwant %.300q", got[max(0, at-100):at], got[at:], want[at:])
	}
}

func TestLoadedSitesEqualBuiltOnes(t *testing.T) {
	names, err := filepath.Glob("testdata/sites/*.txtar")
	fixture.Must(t, err)
	for _, name := range append(names, goldenSource) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			files := readArchive(t, name)
			built := build(t, fixture.Dir(t, files))
			data := saved(t, built)
			s := loaded(t, data, built.Name)
			sameText(t, describeFully(s, files["visit"]), describeFully(built, files["visit"]))
			if !bytes.Equal(saved(t, s), data) {
				t.Error("saving what was loaded gives other bytes")
			}
		})
	}
}

const (
	goldenSource = "testdata/stored.txtar"
	// goldenFile was written by the first release with this format. Never make it anew.
	goldenFile = "testdata/format1.docent"
)

func goldenBytes(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile(goldenFile)
	fixture.Must(t, err)
	return data
}

func TestFirstFormatStillOpens(t *testing.T) {
	s := loaded(t, goldenBytes(t), "")
	page := Find(s.Editions, "/old")[0].Page
	file, line := page.Position(int32(strings.Index(page.Text, "Shared")))
	hits := s.Editions[0].Index.Search(search.Request{Query: "glazing", Limit: 1}).Hits
	got := fmt.Sprintln(s.Name, len(s.Editions), page.URL, page.Changed, page.Contract.Task, page.CodeOf(page.Code[0]), file, line,
		s.Editions[0].Pages[hits[0].Page].Title, s.Config.Checks, s.Config.Line("checks.links"), s.Problems[0].Kind, s.Silences["docs/index.md"])
	sameText(t, got, "Kiln 2 https://kiln.example/install 2024-05-01 Install Kiln tar xf kiln.tgz\n docs/_shared.md 1 "+
		"Installing map[links:warning] 6 includes [{4 [links]}]\n")
}

func TestIndexVersionFollowsTheIndex(t *testing.T) {
	byVersion := map[int]string{1: "f8e75ca5aa55862f", 2: "b4741d32d55e1cc9"}
	p, err := loaded(t, goldenBytes(t), "").parts()
	fixture.Must(t, err)
	if got := fmt.Sprintf("%x", sha256.Sum256(p.Index))[:16]; got != byVersion[search.StoredVersion] {
		t.Errorf("the same pages now give the index %s: raise search.StoredVersion, and add the pair here", got)
	}
}

func TestAnIndexThatCannotBeUsedIsRebuilt(t *testing.T) {
	p, err := loaded(t, goldenBytes(t), "").parts()
	fixture.Must(t, err)
	want := describeFully(loaded(t, goldenBytes(t), ""), "")
	for _, other := range []snapfile.Parts{
		{Manifest: p.Manifest, Pages: p.Pages, Index: bytes.ReplaceAll(p.Index, []byte("kiln"), []byte("kilo")), IndexVersion: p.IndexVersion + 1},
		{Manifest: p.Manifest, Pages: p.Pages, Index: p.Index[:len(p.Index)/2], IndexVersion: p.IndexVersion},
		{Manifest: p.Manifest, Pages: p.Pages, Index: nil, IndexVersion: p.IndexVersion},
	} {
		data, err := other.Join()
		fixture.Must(t, err)
		sameText(t, describeFully(loaded(t, data, ""), ""), want)
	}
}

func TestStoredIndexesAreUsed(t *testing.T) {
	p, err := loaded(t, goldenBytes(t), "").parts()
	fixture.Must(t, err)
	p.Index = bytes.ReplaceAll(p.Index, []byte("tarbal"), []byte("tarbax"))
	data, err := p.Join()
	fixture.Must(t, err)
	hits := loaded(t, data, "").Editions[0].Index.Search(search.Request{Query: "tarbax", Limit: 1}).Hits
	want := loaded(t, goldenBytes(t), "").Editions[0].Index.Search(search.Request{Query: "tarball", Limit: 1}).Hits
	if len(hits) != 1 || hits[0].Score != want[0].Score {
		t.Errorf("got %d hits; the index was made anew", len(hits))
	}
}

func TestSameCommitGivesSameBytes(t *testing.T) {
	files := fixture.Files{"docs/index.md": "# Home\n"}
	for i := range 12 { // enough for several segments
		files[fmt.Sprintf("docs/p%d.md", i)] = fmt.Sprintf("# Page %d\n\n%s", i, strings.Repeat(fmt.Sprintf("word%d fires clay. ", i), 4000))
	}
	repo, clone := fixture.Repo(t, files), filepath.Join(t.TempDir(), "elsewhere")
	fixture.Git(t, repo, "tag", "v1")
	fixture.Git(t, repo, "clone", repo, clone)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, oneRef := saved(t, build(t, repo)), saved(t, buildRefs(t, repo, "v1"))
	runtime.GOMAXPROCS(4)
	if !bytes.Equal(saved(t, build(t, clone)), one) || !bytes.Equal(saved(t, buildRefs(t, clone, "v1")), oneRef) {
		t.Error("a clone on more cores gives other bytes")
	}
	if a, b := loaded(t, one, "").BuildHash, loaded(t, oneRef, "").BuildHash; a != b || a != build(t, repo).BuildHash {
		t.Error("the buildHash differs")
	}
}

func TestVersionsShareTheirPages(t *testing.T) {
	repo := fixture.Repo(t, fixture.Files{"docs/same.md": "# Same\n\nText. More text.\n\nAn unchanging sentence.\n", "docs/a.md": "# A\n\nOld.\n"})
	fixture.Git(t, repo, "tag", "v1")
	fixture.Write(t, repo, fixture.Files{"docs/a.md": "# A\n\nNew.\n"})
	built := buildRefs(t, repo, fixture.Commit(t, repo), "v1")
	data := saved(t, built)
	if n := bytes.Count(data, []byte("More text.\n\nAn unchanging sentence.")); n != 1 {
		t.Errorf("the page is stored %d times", n)
	}
	sameText(t, describeFully(loaded(t, data, built.Name), ""), describeFully(built, ""))
}

func TestFileHoldsNothingWithheld(t *testing.T) {
	const draft = "---\ndraft: true\nbroken: [\n---\n<!-- docent-ignore -->\n# Zeppelin\n"
	repo := fixture.Repo(t, fixture.Files{
		"docent.yaml":      "projects:\n  - {name: open, path: open}\n  - {name: zeppelin, path: zeppelin, description: Zeppelin, draft: true}\n",
		"open/docent.yaml": "url: https://kiln.example\nexclude: [zeppelin-plan.md]\nredirects:\n  - {from: /soon, to: /zeppelin}\n  - {from: /was/*, to: /:splat}\n",
		"open/index.md":    "# Home\n", "open/zeppelin.md": draft, "open/zeppelin-plan.md": "# Zeppelin\n", "zeppelin/index.md": "# Zeppelin\n",
	})
	fixture.Git(t, repo, "remote", "add", "origin", "https://zeppelin:zeppelin@git.example/team/kiln.git?zeppelin")
	fixture.Write(t, repo, fixture.Files{"open/zeppelin.md": draft + "More.\n"})
	built := build(t, repo)
	data := saved(t, built)
	for _, secret := range []string{"zeppelin", strings.ToLower(repo)} {
		if at := bytes.Index(bytes.ToLower(data), []byte(secret)); at >= 0 {
			t.Errorf("the file has %q", data[max(0, at-40):at+20])
		}
	}
	s := loaded(t, data, "")
	if matches := slices.Concat(Find(s.Editions, "/soon"), Find(s.Editions, "/was/zeppelin")); len(matches) > 0 {
		t.Errorf("a redirect leads to %+v", matches[0])
	}
	e := s.Editions[0]
	sameText(t, e.SourceURL(e.Pages[0]), "https://git.example/team/kiln/blob/"+e.Revision.Commit+"/open/index.md")
}

// A field that is added to one of these must be stored, or be of no use once a snapshot is built.
func TestEveryFieldIsAccountedFor(t *testing.T) {
	for kind, want := range map[reflect.Type]int{
		reflect.TypeFor[Snapshot](): 10, reflect.TypeFor[Edition](): 14, reflect.TypeFor[Page](): 10, reflect.TypeFor[Node](): 5,
		reflect.TypeFor[markdown.Document](): 12, reflect.TypeFor[text.Problem](): 5,
	} {
		if kind.NumField() != want {
			t.Errorf("%s has %d fields: add the new one to the end of its record, and count it here", kind, kind.NumField())
		}
	}
}
