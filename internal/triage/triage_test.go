package triage_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/triage"
)

func report(n int, page, message string) feedback.Report {
	return feedback.Report{
		ID: fmt.Sprint(n), Count: 1, FirstAt: time.Unix(int64(n), 0), Subject: feedback.Subject{Path: page},
		Complaint: feedback.Complaint{URL: "/" + page, Kind: feedback.Incorrect, Message: message},
	}
}

func asRecorded(r *feedback.Report) triage.Place {
	return triage.Place{Page: r.Path, Section: r.Section, Topic: "Kiln " + r.Path + " " + r.Section}
}

// labelled returns a file's reports, and the number of each one's complaint.
func labelled(t *testing.T, name string) (reports []feedback.Report, labels map[string]int) {
	data, err := os.ReadFile("testdata/" + name)
	fixture.Must(t, err)
	labels = map[string]int{}
	page, label := "", 0
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if title, isPage := strings.CutPrefix(line, "="); isPage {
			page, label = strings.TrimSpace(title), label+1
		} else if line == "" || strings.HasPrefix(line, "# ") {
			label++
		} else {
			r := report(len(reports), page, line)
			if where, message, found := strings.Cut(line, " | "); found && page == "" {
				r.URL, r.Kind, r.Message = where, feedback.Missing, message
			} else if found {
				r.Section, r.Message = where[1:], message
			}
			reports, labels[r.ID] = append(reports, r), label
		}
	}
	return reports, labels
}

func TestPairPrecisionAndRecall(t *testing.T) {
	for name, least := range map[string]struct{ precision, recall float64 }{"tuning.txt": {0.93, 0.9}, "held-out.txt": {0.95, 0.85}} {
		reports, labels := labelled(t, name)
		clusterOf := map[string]int{}
		for i, c := range triage.Group(reports, asRecorded) {
			for _, r := range c.Reports {
				clusterOf[r.ID] = i
			}
		}
		var right, joined, wanted float64
		for i, a := range reports {
			for _, b := range reports[:i] {
				is, should := clusterOf[a.ID] == clusterOf[b.ID], labels[a.ID] == labels[b.ID]
				if is {
					joined++
				}
				if should {
					wanted++
				}
				if is && should {
					right++
				} else if is != should {
					t.Logf("%s: joined is %t: %q, %q", name, is, b.Message, a.Message)
				}
			}
		}
		t.Logf("%s: %d reports, precision %.0f/%.0f, recall %.0f/%.0f", name, len(reports), right, joined, right, wanted)
		if right < least.precision*joined || right < least.recall*wanted {
			t.Errorf("%s: want at least %+v", name, least)
		}
	}
}

func members(clusters []triage.Cluster) (all []string) {
	for _, c := range clusters {
		var ids []string
		for _, r := range c.Reports {
			ids = append(ids, r.ID)
		}
		all = append(all, strings.Join(ids, " ")+": "+c.Query())
	}
	return all
}

func TestTheOrderOfReportsDoesNotMatter(t *testing.T) {
	reports, _ := labelled(t, "tuning.txt")
	want := members(triage.Group(reports, asRecorded))
	for seed := range uint64(10) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(reports), reflect.Swapper(reports))
		if got := members(triage.Group(reports, asRecorded)); !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n got %q\nwant %q", seed, got, want)
		}
	}
}

// word makes up a word for a number.
func word(n int) string {
	var letters []byte
	for n += 1000; n > 0; n /= 10 {
		letters = append(letters, "bcfhjkpqxz"[n%10])
	}
	return string(letters)
}

func TestOverlappingReportsDoNotChain(t *testing.T) {
	var reports []feedback.Report
	for i := range 200 {
		reports = append(reports, report(i, "a", fmt.Sprintf("The docs are wrong on %s, %s, %s and %s", word(2*i), word(2*i+1), word(2*i+2), word(2*i+3))))
	}
	if largest := triage.Group(reports, asRecorded)[0]; largest.Count > 4 {
		t.Errorf("one cluster has %d reports", largest.Count)
	}
}

// Each of 300 complaints about one page comes in 10 wordings, far apart and with much in common.
func TestManyComplaintsAboutOnePageStayApart(t *testing.T) {
	const complaints = 300
	forms := []string{
		"The %s is wrong for %s", "%s does not work with %s as described", "Following the tutorial, the %s threw an exception about %s",
		"Outdated: %s, %s", "After upgrading yesterday my %s rejects every %s",
	}
	var reports []feedback.Report
	for i := range 10 * complaints {
		n := i % complaints
		reports = append(reports, report(i, "a", fmt.Sprintf(forms[(i/complaints+n)%len(forms)], word(2*n), word(2*n+1))))
	}
	clusters := triage.Group(reports, asRecorded)
	for _, c := range clusters {
		if c.Count != 10 || c.Wordings != len(forms) || len(strings.Fields(c.Query())) != 2 {
			t.Fatalf("of %d clusters, one has %d reports in %d wordings, and the query %q", len(clusters), c.Count, c.Wordings, c.Query())
		}
	}
}

func TestTheSameWordsMeetAmongManyThatShareSome(t *testing.T) {
	var reports []feedback.Report
	for _, form := range []string{"%s %s", "The docs are wrong on %s and %s"} {
		for i := range 1600 {
			reports = append(reports, report(len(reports), "a", fmt.Sprintf(form, word(i%40), word(40+i/40))))
		}
	}
	for _, c := range triage.Group(reports, asRecorded) {
		if half := c.Count / 2; c.Count%2 != 0 || c.Reports[half].FirstAt.Unix() != c.Reports[0].FirstAt.Unix()+1600 {
			t.Fatalf("%q lacks its other wording", c.Reports[0].Message)
		}
	}
}

func TestRepeatsDoNotBuryWordings(t *testing.T) {
	reports := []feedback.Report{report(0, "a", "the logo is blurry"), report(1, "a", "the checksum differs"), report(2, "a", "the proxy hangs")}
	reports[0].Count, reports[2].Count = 1000, 2
	for i := range 5 {
		reports = append(reports, report(3+i, "a", "the default port is 8080 "+word(i)))
	}
	var counts []int
	for _, c := range triage.Group(reports, asRecorded) {
		counts = append(counts, c.Count)
	}
	if want := []int{5, 1000, 2, 1}; !slices.Equal(counts, want) {
		t.Errorf("got %v, want %v", counts, want)
	}
}

func TestVisible(t *testing.T) {
	for given, want := range map[string]string{
		"a\r\n\tb  端口":               "a b 端口",
		"a\u202eb\u200b":             "a[U+202E]b[U+200B]",
		"\U000E0041\ufe0f\u3164\x1b": "[U+E0041][U+FE0F][U+3164][U+001B]",
		"a\u2028b\u0085":             "a[U+2028]b[U+0085]",
		strings.Repeat("é", 21):      strings.Repeat("é", 20) + "…",
	} {
		if got := triage.Visible(given, 40); got != want {
			t.Errorf("%+q: got %q, want %q", given, got, want)
		}
	}
}

func BenchmarkGroup(b *testing.B) {
	for _, shape := range []string{"many-pages", "one-page", "all-alike"} {
		for _, n := range []int{10_000, 100_000} {
			random := rand.New(rand.NewPCG(1, 2))
			words := rand.NewZipf(random, 1.1, 10, 20000)
			reports := make([]feedback.Report, n)
			for i := range reports {
				page, message := "a", "The default port is 8080 and not 3000, see "+word(i)
				if shape != "all-alike" {
					message = "The page is wrong about"
					for range 10 {
						message += " " + word(int(words.Uint64()))
					}
				}
				if shape == "many-pages" {
					page = word(random.IntN(n / 50))
				}
				reports[i] = report(i, page, message)
			}
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				for b.Loop() {
					triage.Group(reports, asRecorded)
				}
			})
		}
	}
}
