// Package atomicfile replaces a file so that a reader, or a crash, finds the
// old content or the new, and never a part.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A FolderError says that no file can be made beside the one to replace.
type FolderError struct{ error }

func (e FolderError) Unwrap() error { return e.error }

// Write gives name its content and mode.
func Write(name string, data []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(name), ".docent-*.tmp")
	if err != nil {
		return FolderError{err}
	}
	defer func() { _ = os.Remove(temp.Name()) }() // it is gone once renamed
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), name)
}
