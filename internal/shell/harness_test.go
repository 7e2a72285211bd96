package shell

import (
	"strings"
	"testing"
)

var testLimits = Limits{Output: 1 << 20, Memory: 16 << 20}

// treeOf takes paths and texts in turn.
func treeOf(pathsAndTexts ...string) *Tree {
	var files []File
	for i := 0; i+1 < len(pathsAndTexts); i += 2 {
		files = append(files, File{Path: pathsAndTexts[i], Text: pathsAndTexts[i+1]})
	}
	return NewTree(files)
}

// An example is a command line with its whole output, its status and a part of its standard error, which is empty if that is.
type example struct {
	line, stdout string
	status       int
	stderr       string
}

func check(t *testing.T, tree *Tree, examples []example) {
	t.Helper()
	for _, e := range examples {
		got := tree.Run(t.Context(), e.line, testLimits)
		if got.Stdout != e.stdout || got.Status != e.status || !strings.Contains(got.Stderr, e.stderr) || e.stderr == "" && got.Stderr != "" {
			t.Errorf("%s\n got %.2000q, status %d, stderr %q\nwant %q, status %d, stderr %q", e.line, got.Stdout, got.Status, got.Stderr, e.stdout, e.status, e.stderr)
		}
	}
}
