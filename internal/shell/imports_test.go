package shell

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Of these, only two offer a way to the host: fmt by the standard streams, and unsafe by go:linkname.
var harmlessImports = strings.Fields(`bytes cmp context encoding/binary errors fmt iter maps math math/bits path regexp regexp/syntax runtime
	slices sort strconv strings sync sync/atomic unicode unicode/utf8 unsafe mvdan.cc/sh/v3/pattern mvdan.cc/sh/v3/syntax`)

func TestNoPathToTheHost(t *testing.T) {
	const module = "github.com/docent-mcp/docent/"
	waysOut := regexp.MustCompile(`\bfmt\.(Print|Scan)|go:linkname`)
	everySystem := build.Default
	everySystem.UseAllFiles = true
	for queue := []string{"internal/shell"}; len(queue) > 0; queue = queue[1:] {
		own, err := everySystem.ImportDir(filepath.Join("..", "..", queue[0]), 0)
		if err != nil || len(own.GoFiles) == 0 {
			t.Fatalf("%s: %v", queue[0], err)
		}
		for _, name := range own.Imports {
			if dir, ours := strings.CutPrefix(name, module); ours {
				queue = append(queue, dir)
			} else if !slices.Contains(harmlessImports, name) {
				t.Errorf("%s imports %s", queue[0], name)
			}
		}
		for _, name := range own.GoFiles {
			if source, err := os.ReadFile(filepath.Join(own.Dir, name)); err != nil || waysOut.Match(source) {
				t.Errorf("%s/%s uses the server's own streams or go:linkname (%v)", queue[0], name, err)
			}
		}
	}
}
