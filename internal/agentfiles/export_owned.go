package agentfiles

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/docent-mcp/docent/internal/text"
)

// An ownership is what earlier exports wrote: the hashes of contents, by the hash of their path.
type ownership map[string][]string

func ownershipOf(files []storedFile) ownership {
	own := ownership{}
	for _, f := range files {
		key := cmp.Or(f.PathSHA256, text.SHA256(f.Path))
		own[key] = append(own[key], f.SHA256)
	}
	return own
}

func (o ownership) has(name, sum string) bool { return slices.Contains(o[text.SHA256(name)], sum) }

// earlier returns what the folder's manifest lists, and the journal of an export that was cut short.
func (x *export) earlier() (files []storedFile, err error) {
	if info, err := x.root.Lstat(workFolder); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is in the way; move it, or choose another folder", workFolder)
	}
	for _, name := range []string{ManifestPath[1:], journalPath} {
		info, err := x.root.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		var data []byte
		if info.Mode().IsRegular() {
			if data, err = x.root.ReadFile(name); err != nil {
				return nil, err
			}
		}
		var listed inventory
		if json.Unmarshal(data, &listed) != nil || listed.Generator != generator {
			return nil, fmt.Errorf("the folder has a %s that no export wrote; move it, or choose another folder", name)
		}
		if listed.Format != manifestFormat {
			return nil, fmt.Errorf("the folder's %s has format %d, which this release cannot read; upgrade Docent, or choose another folder", name, listed.Format)
		}
		files = append(files, listed.Files...)
	}
	return files, nil
}

// stale returns the files to remove. It looks for them in the folder, so no
// path in a manifest is ever opened, and no link is followed.
func (x *export) stale(own ownership, files []*File) (stale []string, err error) {
	gone := make(map[string]bool, len(own))
	for key := range own {
		gone[key] = true
	}
	for _, f := range files {
		delete(gone, text.SHA256(f.Path[1:]))
	}
	if len(gone) == 0 {
		return nil, nil
	}
	err = fs.WalkDir(x.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission) && name != ".":
			return nil // someone else's folder
		case err != nil:
			return err
		case entry.IsDir() || !gone[text.SHA256(name)]:
			return nil
		}
		if sum, err := x.hash(name); err == nil && own.has(name, sum) {
			stale = append(stale, name)
		} else {
			x.Kept = append(x.Kept, name)
		}
		return nil
	})
	return stale, err
}

var errNoPlainFile = errors.New("it is no plain file")

func (x *export) hash(name string) (string, error) {
	info, err := x.root.Lstat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errNoPlainFile
	}
	file, err := x.root.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return hashOf(file, info.Size())
}
