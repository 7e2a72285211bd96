package source

import (
	"fmt"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestWithChangesOnlyTheNewTree(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"a.md": "a", "b.md": "b", "old/deep/c.md": "c", "file": "f", "folder/d.md": "d"})
	commits, err := OpenCommits(dir)
	fixture.Must(t, err)
	first, err := commits.Open(fixture.Git(t, dir, "rev-parse", "HEAD"))
	fixture.Must(t, err)
	second := first.With([]Change{{Path: "a.md", Data: []byte("A")}, {Path: "new/deep/e.md", Data: []byte("e")}, {Path: "old/deep/c.md", Remove: true}})
	third := second.With([]Change{
		{Path: "new/deep/e.md", Remove: true}, {Path: "old/f.md", Data: []byte("f")}, {Path: "file/g.md", Data: []byte("g")},
		{Path: "folder", Data: []byte("h")}, {Path: "../out.md", Data: []byte("i")}, {Path: "never/was.md", Remove: true},
	})
	for tree, want := range map[*Tree]string{
		first:  "[a.md b.md file folder old] a.md=a b.md=b file=f folder/d.md=d old/deep/c.md=c",
		second: "[a.md b.md file folder new] a.md=A b.md=b file=f folder/d.md=d new/deep/e.md=e",
		third:  "[a.md b.md file folder old] a.md=A b.md=b file/g.md=g folder=h old/f.md=f",
	} {
		names, err := tree.Files(".", func(string) bool { return true })
		fixture.Must(t, err)
		got := fmt.Sprint(tree.Names("."))
		for _, name := range names {
			data, _, err := tree.Read(name)
			fixture.Must(t, err)
			got += " " + name + "=" + string(data)
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for name, want := range map[string]bool{"a.md": false, "b.md": true, "old/deep/c.md": false} {
		if _, in, _ := first.Read(name); second.Unchanged(in) != want {
			t.Errorf("Unchanged(%s) is not %t", name, want)
		}
	}
}
