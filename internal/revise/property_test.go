package revise_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/revise"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

func TestFixturesStayWhole(t *testing.T) {
	names, err := filepath.Glob("../snapshot/testdata/sites/*.txtar")
	fixture.Must(t, err)
	for i, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(name)
			fixture.Must(t, err)
			shuffle(t, fixture.Repo(t, fixture.Archive(string(archive))), uint64(i), 10)
		})
	}
}

func TestGeneratedSitesStayWhole(t *testing.T) {
	for name, kind := range siteKinds {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				t.Parallel()
				if s := shuffle(t, fixture.Repo(t, kind.generate(seed)), seed, 16); s.rewritten == 0 || s.listed > 0 {
					t.Errorf("%d links were rewritten, and %d left to mend by hand", s.rewritten, s.listed)
				}
			})
		}
	}
}

// TestRepositoryStaysWhole works on a clone of the repository in DOCENT_CORPUS.
func TestRepositoryStaysWhole(t *testing.T) {
	corpus := os.Getenv("DOCENT_CORPUS")
	if corpus == "" {
		t.Skip("DOCENT_CORPUS names no repository")
	}
	operations, err := strconv.Atoi(os.Getenv("DOCENT_OPERATIONS"))
	if err != nil {
		operations = 60
	}
	dir := filepath.Join(t.TempDir(), "site")
	fixture.Git(t, t.TempDir(), "clone", "--quiet", "--shared", corpus, dir)
	s := shuffle(t, dir, 1, operations)
	t.Logf("%d moves, %d renames, %d refused; %d links rewritten, %d listed; slowest %v", s.moves, s.renames, s.refused, s.rewritten, s.listed, s.slowest)
}

// A shuffler makes random changes to a site, and checks each.
type shuffler struct {
	t     *testing.T
	rand  *rand.Rand
	state *snapshot.State
	// excused are the checks that changes left to be made by hand have upset.
	excused map[string]bool

	moves, renames, refused, rewritten, listed int
	slowest                                    time.Duration
}

func shuffle(t *testing.T, dir string, seed uint64, operations int) *shuffler {
	t.Helper()
	s := &shuffler{t: t, rand: rand.New(rand.NewPCG(seed, 5)), state: stateOf(t, dir), excused: map[string]bool{}}
	before := faultsIn(t, dir)
	for n := 0; n < operations && !t.Failed(); n++ {
		result := s.step(n)
		for _, change := range result.Changes {
			if change.Remove {
				fixture.Must(t, os.Remove(filepath.Join(dir, change.Path)))
			} else {
				fixture.Write(t, dir, fixture.Files{change.Path: string(change.Data)})
			}
		}
	}
	for check, faults := range faultsIn(t, dir) {
		if len(faults) > len(before[check]) && !s.excused[check] {
			t.Errorf("a full run of %s found %d, and now finds %d: %v", check, len(before[check]), len(faults), faults[:min(5, len(faults))])
		}
	}
	return s
}

func faultsIn(t *testing.T, dir string) map[string][]doctor.Finding {
	t.Helper()
	report, err := doctor.Run(t.Context(), doctor.Options{Source: dir})
	fixture.Must(t, err)
	faults := map[string][]doctor.Finding{}
	for _, f := range report.Findings {
		if f.Severity != doctor.Note {
			faults[f.Check] = append(faults[f.Check], f)
		}
	}
	return faults
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

// target picks a page and an anchor: mostly ones that are linked to.
func (s *shuffler) target() (*snapshot.Judge, *snapshot.Page, string) {
	j := pick(s.rand, s.state.Judges(s.state.Tree))
	page := pick(s.rand, j.Pages())
	for range 5 * s.rand.IntN(4) {
		if from := pick(s.rand, j.Pages()); len(from.Links) > 0 {
			link := pick(s.rand, from.Links)
			if d := j.Follow(from, link.From, link.Written); d.Page != nil && slices.ContainsFunc(d.Page.Sections, func(s markdown.Section) bool { return s.Anchor == d.Anchor }) {
				return j, d.Page, d.Anchor
			} else if d.Page != nil {
				page = d.Page
			}
		}
	}
	return j, page, pick(s.rand, page.Sections).Anchor
}

func (s *shuffler) step(n int) revise.Result {
	j, page, anchor := s.target()
	from, to, start := page.Path, page.Path, time.Now()
	var result revise.Result
	var err error
	var what string
	if s.rand.IntN(5) < 3 || anchor == markdown.IntroAnchor {
		dir := path.Dir(pick(s.rand, []*snapshot.Page{page, pick(s.rand, j.Pages())}).Path)
		name := pick(s.rand, []string{"moved-%d", "new/deep-%d", "folder-%d/index", "café-%d"})
		to = path.Join(dir, fmt.Sprintf(name, n)+path.Ext(from))
		what = "moving " + from + " to " + to
		result, err = revise.Move(s.state, from, to)
	} else {
		heading := pick(s.rand, []string{"New words " + strconv.Itoa(n), "Größe & `code`", "Usage", markdownText(pick(s.rand, page.Sections).Heading)})
		what = fmt.Sprintf("renaming %s#%s to %q", from, anchor, heading)
		result, err = revise.RenameHeading(s.state, from, anchor, heading)
	}
	s.slowest = max(s.slowest, time.Since(start))
	_, refused := errors.AsType[*revise.Refusal](err)
	if _, problem := errors.AsType[text.Problem](err); refused || problem {
		s.refused++
		s.t.Logf("%s: refused: %v", what, err)
		return result
	}
	fixture.Must(s.t, err)
	if from == to {
		s.renames++
	} else {
		s.moves++
	}
	after, err := s.state.With(result.Changes)
	fixture.Must(s.t, err)
	s.check(what, after, from, to, result)
	s.state = after
	return result
}

func markdownText(heading string) string { return "`" + strings.ReplaceAll(heading, "`", "") + "`" }

var script = regexp.MustCompile(`\.[cm]?[jt]sx?\b`)

func (s *shuffler) check(what string, after *snapshot.State, from, to string, result revise.Result) {
	excused := map[string]bool{}
	for _, note := range result.ByHand {
		var checks []string
		if script.MatchString(note) {
			checks = []string{"navigation", "orphans", "redirects"}
		}
		if strings.HasPrefix(note, "This link") || strings.Contains(note, "no longer served") {
			s.listed++
			s.t.Logf("%s: %s", what, note)
			checks = []string{"links", "anchors", "images", "includes"}
		}
		for _, check := range checks {
			excused[check], s.excused[check] = true, true
		}
	}
	// A page that leaves its translations is rightly reported.
	for _, check := range []string{"missing-translations", "stale-translations"} {
		excused[check], s.excused[check] = true, true
	}
	faulty := s.checkLinks(what, after, from, to, strings.Join(result.ByHand, "\n"))
	findings, err := doctor.Introduced(s.t.Context(), s.state, after)
	fixture.Must(s.t, err)
	for _, f := range findings {
		if f.Check == "includes" && f.Path == to && len(after.PageOf(to).Problems) == len(s.state.PageOf(from).Problems) {
			continue // an include that failed already, in its new spelling
		}
		if !excused[f.Check] && f.Severity != doctor.Note && !slices.ContainsFunc(faulty, func(link string) bool { return strings.Contains(f.Message, strconv.Quote(link)) }) {
			s.t.Errorf("%s: %s: %s:%d: %s", what, f.Check, f.Path, f.Line, f.Message)
		}
	}
}

// checkLinks compares each link's page and section, and each block of code.
// It returns the rewritten links whose anchor was missing already.
func (s *shuffler) checkLinks(what string, after *snapshot.State, from, to, notes string) (faulty []string) {
	moved := func(file string) string {
		if file == from {
			return to
		}
		return file
	}
	judges := after.Judges(after.Tree)
	for i, j := range s.state.Judges(s.state.Tree) {
		for _, page := range j.Pages() {
			now := after.PageOf(moved(page.Path))
			if now == nil || len(now.Links) != len(page.Links) || len(now.Code) != len(page.Code) {
				if !strings.Contains(notes, moved(page.Path)) {
					s.t.Errorf("%s: %s is gone, or has other links or code", what, page.Path)
				}
				continue
			}
			for n, block := range page.Code {
				if code := now.CodeOf(now.Code[n]); code != page.CodeOf(block) && len(page.Included()) == 0 {
					s.t.Errorf("%s: code in %s is now %q", what, page.Path, code)
				}
			}
			for n, link := range page.Links {
				written := now.Links[n].Written
				was, is := j.Follow(page, link.From, link.Written), judges[i].Follow(now, now.Links[n].From, written)
				if written != link.Written {
					s.rewritten++
				}
				if was.Page == nil || strings.Contains(notes, written) || after.PageOf(moved(was.Page.Path)) == nil {
					continue
				}
				switch {
				case is.Page == nil || is.Page.Path != moved(was.Page.Path) || is.Redirected && !was.Redirected:
					s.t.Errorf("%s: in %s, %q is now %q, and misses %s", what, now.Path, link.Written, written, was.Page.Path)
				case j.Anchor(was.Page, was.Anchor) != snapshot.Reached:
					faulty = append(faulty, written)
				case sectionOf(was) >= 0 && sectionOf(was) != sectionOf(is) && !was.Redirected:
					s.t.Errorf("%s: in %s, %q is now %q, and leads to another section", what, now.Path, link.Written, written)
				}
			}
		}
	}
	return faulty
}

func sectionOf(d snapshot.Destination) int {
	return slices.IndexFunc(d.Page.Sections, func(s markdown.Section) bool { return text.UnescapePath(s.Anchor) == d.Anchor })
}
