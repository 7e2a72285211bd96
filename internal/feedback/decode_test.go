package feedback

import (
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

var formulaCell = regexp.MustCompile(`(?m)(^|;)[ "]*[-=+@]`)

// checkRoundTrip writes reports in both formats, and reads them as they are and as Windows would save them.
func checkRoundTrip(t *testing.T, reports []Report) {
	t.Helper()
	for name, write := range map[string]func(io.Writer, iter.Seq2[Report, error]) error{"JSON Lines": WriteJSONLines, "CSV": WriteCSV} {
		var out strings.Builder
		fixture.Must(t, write(&out, func(yield func(Report, error) bool) {
			for i := 0; i < len(reports) && yield(reports[i], nil); i++ {
				continue
			}
		}))
		if strings.ContainsAny(out.String(), "\x1b\r\t\u009b\u202e\U000e0041") || name == "CSV" && formulaCell.MatchString(out.String()) {
			t.Fatalf("%s is not inert: %q", name, &out)
		}
		for _, export := range []string{out.String(), "\uFEFF" + strings.ReplaceAll(out.String(), "\n", "\r\n")} {
			got, err := Decode(strings.NewReader(export))
			fixture.Must(t, err)
			equal(t, name, got, reports)
		}
	}
}

func TestExportsLoseNothingAndAreInert(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("=|+|-|@|＝|'|\"|,|;|\\|n|u003b|\\n|\r|\n|\r\n|\t| |\x1b[2J|\u009b|\u202e|\uFEFF|\U000e0041|釉|🙂|[|{", "|")
	for range 500 {
		var r Report
		for _, field := range r.texts() {
			for range random.IntN(6) {
				*field += pieces[random.IntN(len(pieces))]
			}
		}
		r.URL, r.Message, r.Kind, r.Status, r.Count = r.URL+"u", r.Message+"m", Other, Resolved, random.IntN(9)
		r, err := r.settled(time.UnixMilli(random.Int64N(2e12)))
		fixture.Must(t, err)
		checkRoundTrip(t, []Report{r})
	}
	checkRoundTrip(t, nil)
	for text, cell := range map[string]string{"=1+1": "'=1+1", " @a": "' @a", "+1": "'+1", "-1": "'-1", "\t=1": `\t=1`, "a;=1": `a\u003b=1`, "a; b-c": "a; b-c"} {
		equal(t, "cell", cellOf(text), cell)
	}
}

const bare = `{"url":"/a","kind":"Missing","message":"m [1]"}`

var spellings = []string{
	bare + "\n\n" + bare, "[" + bare + ",\n" + bare + "]", `{"tags":["a"],"none":[],"feedback":[` + bare + "," + bare + "]}",
	"Message,URL,note,kind\nm [1],/a,x,missing\n\"m [1]\",/a,y,missing\n",
}

func TestEverySpellingOfAnExportIsRead(t *testing.T) {
	for _, export := range spellings {
		got, err := Decode(strings.NewReader(export))
		fixture.Must(t, err)
		equal(t, export, fmt.Sprint(len(got), got[0].Complaint, got[0].Count, len(got[0].ID), got[0].Status), "1 {/a missing m [1] } 2 20open")
	}
}

func TestAFaultNamesItsLine(t *testing.T) {
	for export, want := range map[string]string{
		bare + "\n\n{\"url\":":                            "line 3: the value that starts here",
		bare + "\r\n{\"url\":\"/a\"}":                     "line 2: it needs",
		"{\"reports\":\n[" + bare + ",\n7]}":              "line 3: a report must be an object",
		"[\n{\"count\":\"2\"}]":                           `line 2: "count" has the wrong type`,
		`{"firstAt":"hush"}`:                              "line 1: a date",
		"url,kind,message\n/a,other,\"a\nb\"\n/a,odd,m\n": "line 4: its kind",
		"url,kind,message\n/a,other\n":                    "line 2: wrong number of fields",
		"url,kind,message,count\n/a,other,m,hush\n":       "line 2: its count",
		"# hush": "line 1: it is neither",
	} {
		if _, err := Decode(strings.NewReader(export)); !strings.HasPrefix(fmt.Sprint(err), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v, want %s", export, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, export := range spellings {
		f.Add(export)
	}
	f.Add(`{"url":"/a","kind":"other","message":"m","firstAt":"2026-01-01T00:00:00Z","lastAt":"9999-12-31T23:59:59-10:00"}`)
	f.Fuzz(func(t *testing.T, export string) {
		if reports, err := Decode(strings.NewReader(export)); err == nil {
			checkRoundTrip(t, reports)
		}
	})
}
