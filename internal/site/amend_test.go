package site_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// TestAmendments takes each site in testdata/amend through the lines of its
// file "steps", and compares the bytes that change, the navigation and the
// old addresses with its file "want". The steps are:
//
//	move FROM|TO
//	remove FILE|TARGET
//	place FILE|GROUP|AFTER|LABEL
//	visit ADDRESS
func TestAmendments(t *testing.T) {
	names, err := filepath.Glob("testdata/amend/*.txtar")
	fixture.Must(t, err)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(name)
			fixture.Must(t, err)
			setup, want, _ := strings.Cut(string(archive), "-- want --\n")
			files := fixture.Archive(setup)
			for name, content := range files {
				if content == "" && markdown.IsFileName(name) {
					files[name] = "# " + strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) + "\n"
				}
			}
			got := runSteps(t, fixture.Dir(t, files), files["steps"], nil)
			if *golden.Update {
				fixture.Must(t, os.WriteFile(name, txtar.Format(txtar.Parse([]byte(setup+"-- want --\n"+got))), 0o600))
			} else if got != want {
				t.Errorf("%s", diff.Diff("want", []byte(want), "got", []byte(got)))
			}
			windows := maps.Clone(files)
			for name, content := range files {
				windows[name] = "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
			}
			other := runSteps(t, fixture.Dir(t, windows), files["steps"], func(change source.Change) {
				data := string(change.Data)
				if _, old := files[change.Path]; old && (!strings.HasPrefix(data, "\uFEFF") || strings.Count(data, "\n") != strings.Count(data, "\r\n")) {
					t.Errorf("%s lost its byte order mark or a line end: %q", change.Path, data)
				}
			})
			if other != got {
				t.Errorf("with a byte order mark and CRLF:\n%s", diff.Diff("plain", []byte(got), "windows", []byte(other)))
			}
		})
	}
}

func TestAppendToConfig(t *testing.T) {
	query := amend.MapOf(amend.Field("query", amend.Text("what: is #1?")), amend.Field("expect", amend.Text("/a")))
	const added = "  - query: \"what: is #1?\"\n    expect: /a\n"
	for name, test := range map[string]struct{ archive, folder, file, want string }{
		"plain":         {"-- docs/a.md --\n-- b.md --\n", ".", "docent.yaml", "golden_queries:\n" + added},
		"in a site":     {"-- mkdocs.yml --\nsite_name: A\n-- docs/a.md --\n", "docs", "docent.yaml", "golden_queries:\n" + added},
		"site below":    {"-- website/mkdocs.yml --\nsite_name: A\n-- website/docs/a.md --\n", ".", "docent.yaml", "golden_queries:\n" + added},
		"existing":      {"-- docs/docent.yml --\ngolden_queries: # few\nname: A\n-- docs/a.md --\n", ".", "docs/docent.yml", "golden_queries: # few\n" + added + "name: A\n"},
		"would publish": {"-- docent.yaml --\nexclude: [secret.md]\n-- docs/b.md --\n-- other/a.md --\n-- other/secret.md --\n", "other", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			before := openDraft(t, filepath.Join(fixture.Repo(t, fixture.Archive(test.archive)), test.folder))
			amendment, err := before.site().AppendToConfig(before.tree, "golden_queries", query)
			if test.file == "" {
				if err == nil {
					t.Fatalf("made %s", amendment.Changes[0].Path)
				}
				return
			}
			fixture.Must(t, err)
			if change := amendment.Changes[0]; change.Path != test.file || string(change.Data) != test.want {
				t.Errorf("%s:\n%s", change.Path, change.Data)
			}
			if after := before.with(t, amendment.Changes...); after.BuildHash != before.BuildHash || len(after.Config.GoldenQueries) != 1 {
				t.Errorf("the site is now %s in %s, with %v", after.site().Generator, after.site().Root, after.Config.GoldenQueries)
			}
		})
	}
}

func TestIsSettingLeavesOutCodeAndOtherFiles(t *testing.T) {
	archive, err := os.ReadFile("testdata/amend/docusaurus-script.txtar")
	fixture.Must(t, err)
	d := openDraft(t, fixture.Dir(t, fixture.Archive(string(archive))))
	for _, name := range []string{"", "sidebars.js", "docusaurus.config.js", "package.json", "src/_category_.json", "docs/docent.yaml", "docs/a.md"} {
		if d.site().IsSetting(d.tree, name) {
			t.Errorf("%q is taken for a setting", name)
		}
	}
}

// A draft is a site that is being amended.
type draft struct {
	tree *source.Tree
	*snapshot.Snapshot
}

func openDraft(t *testing.T, dir string) draft {
	t.Helper()
	tree, err := source.NewFolder(dir, false).Open()
	fixture.Must(t, err)
	t.Cleanup(tree.Close)
	return draft{tree: tree}.with(t)
}

func (d draft) with(t *testing.T, changes ...source.Change) draft {
	t.Helper()
	tree := d.tree.With(changes)
	plan, err := snapshot.NewPlan(tree, "", nil)
	fixture.Must(t, err)
	return draft{tree, new(snapshot.Builder).Build(plan)}
}

func (d draft) site() *site.Site { return d.Projects[0].Site }

func (d draft) address(file string) string {
	for _, e := range d.Editions {
		for _, page := range slices.Concat(e.Pages, e.Unlisted) {
			if page.Path == file {
				return strings.TrimPrefix(text.UnescapePath(page.Address), d.site().Base)
			}
		}
	}
	return ""
}

// step returns the draft with a page moved or removed, and the amendment that goes with it.
func (d draft) step(t *testing.T, verb string, with []string) (draft, site.Amendment, error) {
	t.Helper()
	file, gone := with[0], source.Change{Path: with[0], Remove: true}
	var amendment site.Amendment
	var err error
	switch before := d; verb {
	case "move":
		data, _, readErr := d.tree.Read(file)
		fixture.Must(t, readErr)
		d = d.with(t, gone, source.Change{Path: with[1], Data: data})
		amendment, err = before.site().MovePage(d.tree, site.Move{From: file, To: with[1], FromAddress: before.address(file), ToAddress: d.address(with[1])})
	case "remove":
		target, _, _ := strings.Cut(with[1], "#")
		d = d.with(t, gone)
		amendment, err = before.site().RemovePage(d.tree, site.Move{From: file, To: with[1], FromAddress: before.address(file), ToAddress: d.address(target)})
	default:
		amendment, err = d.site().PlacePage(d.tree, site.Place{File: file, Address: d.address(file), Group: with[1], After: with[2], AfterAddress: d.address(with[2]), Label: with[3]})
	}
	return d, amendment, err
}

func runSteps(t *testing.T, dir, steps string, check func(source.Change)) string {
	t.Helper()
	var out strings.Builder
	d := openDraft(t, dir)
	for step := range strings.Lines(steps) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(step), " ")
		if verb == "visit" {
			fmt.Fprintf(&out, "%s -> %s\n", rest, d.visit(rest))
			continue
		}
		fmt.Fprintf(&out, "\n$ %s", step)
		next, amendment, err := d.step(t, verb, append(strings.Split(rest, "|"), "", "", ""))
		if err != nil {
			if _, ok := errors.AsType[text.Problem](err); !ok {
				t.Errorf("%s: %v is no text.Problem", step, err)
			}
			fmt.Fprintf(&out, "refused: %v\n", err)
			continue
		}
		for _, change := range amendment.Changes {
			if check != nil {
				check(change)
			}
			if !d.site().IsSetting(next.tree, change.Path) && next.address(change.Path) == "" {
				t.Errorf("%s changes %s, which is no setting and no page", step, change.Path)
			}
			old, _, _ := next.tree.Read(change.Path)
			out.WriteString(change.Path + "\n" + changedLines(old, change.Data))
		}
		for _, instruction := range amendment.ByHand {
			fmt.Fprintf(&out, "by hand: %s\n", instruction)
		}
		d = next.with(t, amendment.Changes...)
		for _, e := range d.Editions {
			fmt.Fprintf(&out, "navigation: %s\n", describe(e.Navigation))
		}
	}
	return out.String()
}

func (d draft) visit(address string) string {
	switch matches := snapshot.Find(d.Editions, address); {
	case len(matches) == 0:
		return "nothing"
	case matches[0].Page == nil:
		return matches[0].RedirectsTo
	default:
		return strings.TrimSuffix(matches[0].Page.Path+"#"+matches[0].Anchor, "#")
	}
}

func changedLines(old, edited []byte) (lines string) {
	for line := range strings.Lines(string(diff.Diff("", []byte(text.Decode(old)), "", []byte(text.Decode(edited))))) {
		if strings.ContainsAny(line[:1], "+-\\") && line != "--- \n" && line != "+++ \n" {
			lines += "  " + strings.TrimRight(line, "\n") + "\n"
		}
	}
	return lines
}

func describe(nodes []*snapshot.Node) string {
	var entries []string
	for _, node := range nodes {
		entry := node.Title
		if len(node.Children) > 0 {
			entry += " [" + describe(node.Children) + "]"
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ", ")
}
