package shell

import "testing"

func TestPaths(t *testing.T) {
	check(t, treeOf("/a.md", "one\n", "/guide/b c.md", "two"), []example{
		{`cat a.md '/guide/b c.md' guide/../a.md`, "one\ntwoone\n", 0, ""},
		{`cat ../../etc/passwd a.md`, "one\n", 1, "No such file"},
		{`cat a.md/`, "", 1, "Not a directory"},
		{`cat guide`, "", 1, "Is a directory"},
		{`rm a.md`, "", 127, "the commands are: cd "},
	})
}
