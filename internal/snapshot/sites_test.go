package snapshot

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
)

// TestSites builds each site in testdata/sites, as saved on any system, and
// compares it with the archive's file "want". Each line of its optional file
// "visit" is an address to look up, or "text ADDRESS" to show a page.
func TestSites(t *testing.T) {
	names, err := filepath.Glob("testdata/sites/*.txtar")
	fixture.Must(t, err)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			fixture.Must(t, err)
			files := fixture.Archive(string(txtar.Format(archive)))
			got := describe(build(t, fixture.Dir(t, files)), files["visit"])
			if *golden.Update {
				setFile(archive, "want", got)
				fixture.Must(t, os.WriteFile(name, txtar.Format(archive), 0o600))
			} else if got != files["want"] {
				t.Errorf("got:\n%s\nwant:\n%s", got, files["want"])
			}
			windows := maps.Clone(files)
			for name, content := range files {
				windows[name] = "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
			}
			if other := describe(build(t, fixture.Dir(t, windows)), files["visit"]); other != got {
				t.Errorf("with a byte order mark and CRLF:\n%s", other)
			}
		})
	}
}

func setFile(archive *txtar.Archive, name, content string) {
	for i := range archive.Files {
		if archive.Files[i].Name == name {
			archive.Files[i].Data = []byte(content)
			return
		}
	}
	archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(content)})
}

func describe(s *Snapshot, visits string) string {
	var out strings.Builder
	for _, project := range s.Projects {
		fmt.Fprintf(&out, "%s: %s in %s\n", project.Name, project.Site.Generator, project.Site.Root)
		for _, guess := range project.Site.Guesses {
			fmt.Fprintf(&out, "guess (%s): %s\n", guess.Key, guess.Message)
		}
		for _, e := range project.Editions {
			fmt.Fprintf(&out, "\nversion %s, locale %s\n", e.Version.Name, e.Locale.Name)
			describePages(&out, "", e.Pages)
			describePages(&out, "unlisted ", e.Unlisted)
			fmt.Fprintf(&out, "navigation: %s\n", describeNodes(e.Navigation))
		}
	}
	for _, problem := range s.Problems {
		fmt.Fprintf(&out, "problem: %v\n", problem)
	}
	for visit := range strings.Lines(visits) {
		name, showText := strings.CutPrefix(strings.TrimSpace(visit), "text ")
		switch matches := Find(s.Editions, name); {
		case len(matches) == 0:
			fmt.Fprintf(&out, "%s -> nothing\n", name)
		case matches[0].Page == nil:
			fmt.Fprintf(&out, "%s -> outside %s\n", name, matches[0].RedirectsTo)
		case showText:
			fmt.Fprintf(&out, "%s reads:\n%s", name, matches[0].Page.Text)
		default:
			fmt.Fprintf(&out, "%s -> %s\n", name, strings.TrimSuffix(matches[0].Page.URL+"#"+matches[0].Anchor, "#"))
		}
	}
	return out.String()
}

func describePages(out *strings.Builder, state string, pages []*Page) {
	for _, page := range pages {
		fmt.Fprintf(out, "%s%s <- %s", state, page.URL, page.Path)
		for _, section := range page.Sections {
			if section.Level > 0 {
				out.WriteString(" #" + section.Anchor)
			}
		}
		out.WriteString("\n")
	}
}

func describeNodes(nodes []*Node) string {
	var entries []string
	for _, node := range nodes {
		entry := node.Title
		if node.Link != "" {
			entry += " <" + node.Link + ">"
		}
		if len(node.Children) > 0 {
			entry += " [" + describeNodes(node.Children) + "]"
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ", ")
}
