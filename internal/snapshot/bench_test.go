package snapshot

import (
	"os"
	"testing"

	"github.com/docent-mcp/docent/internal/source"
)

// BenchmarkBuild is for profiling a cold build of the folder in DOCENT_CORPUS,
// or of the manual.
func BenchmarkBuild(b *testing.B) {
	dir := os.Getenv("DOCENT_CORPUS")
	if dir == "" {
		dir = "../../docs"
	}
	for b.Loop() {
		tree, err := source.NewFolder(dir, false).Open()
		if err != nil {
			b.Fatal(err)
		}
		plan, err := NewPlan(tree, "", nil)
		if err != nil {
			b.Fatal(err)
		}
		new(Builder).Build(plan)
		tree.Close()
	}
}
