package loader

import (
	"os"
	"path/filepath"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

// Absorbs returns the first of some files below dir that would be read as a page of the input, or "".
func (in Input) Absorbs(dir string, names []string) (string, error) {
	if info, err := os.Stat(in.Location); err != nil || !info.IsDir() {
		return "", nil // a URL or a snapshot file takes in nothing
	}
	folder := source.NewFolder(in.Location, false)
	defer folder.Close()
	tree, err := folder.Open()
	if err != nil {
		return "", err
	}
	defer tree.Close()
	plan, err := snapshot.NewPlan(tree, in.Name, nil)
	if err != nil || tree.HostPath(".") == "" {
		return "", nil // only its refs have docs
	}
	root, err := source.RealPath(tree.HostPath("."))
	if err != nil {
		return "", err
	}
	folders := map[string]string{} // with their links followed
	for _, name := range names {
		above, base := filepath.Split(filepath.Join(dir, name))
		if folders[above] == "" {
			if folders[above], err = source.RealPath(above); err != nil {
				return "", err
			}
		}
		rel, err := filepath.Rel(root, filepath.Join(folders[above], base))
		if err != nil || !filepath.IsLocal(rel) || !markdown.IsFileName(name) {
			continue
		}
		rel = filepath.ToSlash(rel)
		if plan.Holds(rel) && tree.WouldPublish(rel) {
			return name, nil
		}
	}
	return "", nil
}
