package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
)

// TestFixtures runs doctor on each site in testdata, as saved on any system,
// and compares the findings of the check that it is named after (CHECK.txtar
// or CHECK.more.txtar) with its file "want". Each has faults and near misses.
func TestFixtures(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	fixture.Must(t, err)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			check, _, _ := strings.Cut(filepath.Base(name), ".")
			archive, err := os.ReadFile(name)
			fixture.Must(t, err)
			site, want, _ := strings.Cut(string(archive), "-- want --\n")
			files := fixture.Archive(site)
			got := findingsOf(run(t, Options{Source: fixture.Dir(t, files)}), check)
			if *golden.Update {
				fixture.Write(t, ".", fixture.Files{name: site + "-- want --\n" + got})
			} else if got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			for name, content := range files {
				files[name] = "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
			}
			if other := findingsOf(run(t, Options{Source: fixture.Dir(t, files)}), check); other != got {
				t.Errorf("with a byte order mark and CRLF:\n%s", other)
			}
		})
	}
}

func run(t *testing.T, options Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), options)
	fixture.Must(t, err)
	return report
}

// findingsOf lists the findings of one check or, for "", of all.
func findingsOf(report *Report, check string) string {
	var out strings.Builder
	for _, f := range report.Findings {
		if check != "" && f.Check != check {
			continue
		}
		fmt.Fprintf(&out, "%s: %s: %s | %s", f.place(), f.Severity, f.Message, f.Hint)
		if f.Fix != (Fix{}) {
			fmt.Fprintf(&out, " | fix: %s -> %s", f.Fix.Old, f.Fix.New)
		}
		out.WriteString("\n")
	}
	return out.String()
}
