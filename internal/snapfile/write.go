package snapfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/docent-mcp/docent/internal/atomicfile"
	"github.com/docent-mcp/docent/internal/markdown"
)

// Write stores the parts as a file. Whoever reads it sees the old file or the new one.
func Write(name string, p Parts) error {
	data, err := p.Join()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644) // a server often runs as another user
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if old, err := os.Stat(name); err == nil && !old.Mode().IsRegular() {
		return errors.New("it is a folder or a device; name a file")
	} else if err == nil && old.Size() > 0 && markdown.IsFileName(name) && !startsWithMagic(name) {
		return errors.New("it is a Markdown file, whose text would be lost; name another, such as docs.docent")
	} else if err == nil {
		mode = old.Mode().Perm()
	}
	err = atomicfile.Write(name, data, mode)
	if folder, ok := errors.AsType[atomicfile.FolderError](err); ok {
		return fmt.Errorf("%w; name a file in a folder that exists and that you may write to", withoutLocation(folder.Unwrap()))
	}
	return err
}
