package source

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// A clone is a bare repository in the user's cache. It needs no lock: each
// file arrives whole by a rename, objects before the refs that name them, and
// objects are never removed. So any number of processes can fill and read it,
// and one that is killed leaves only its staging folder behind.
type clone struct {
	url string
	dir string
}

const stagingPrefix = "incoming-"

func newClone(url string) (*clone, error) {
	const advice = "set XDG_CACHE_HOME or HOME to a folder that Docent may write to"
	base, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("there is no cache folder for the clone: %w; %s", err, advice)
	}
	sum := sha256.Sum256([]byte(strings.TrimRight(url, "/")))
	c := &clone{url: url, dir: filepath.Join(base, "docent", "git", fmt.Sprintf("%x.git", sum[:12]))}
	for _, dir := range []string{"objects", "refs"} {
		if err := os.MkdirAll(filepath.Join(c.dir, dir), 0o700); err != nil {
			return nil, fmt.Errorf("cannot make the cache folder: %w; %s", err, advice)
		}
	}
	c.sweep()
	return c, nil
}

// sweep removes the staging folders that no running process can still be using.
func (c *clone) sweep() {
	entries, _ := os.ReadDir(c.dir) // it was just made
	for _, e := range entries {
		if info, err := e.Info(); err == nil && strings.HasPrefix(e.Name(), stagingPrefix) && time.Since(info.ModTime()) > 24*time.Hour {
			os.RemoveAll(filepath.Join(c.dir, e.Name()))
		}
	}
}

func (c *clone) exists() bool { return bareRepository(c.dir) != nil }

func (c *clone) refs() refs {
	if repo := bareRepository(c.dir); repo != nil {
		return repo.readRefs()
	}
	return nil
}

// lacks returns the objects that latest names and the clone does not have.
func (c *clone) lacks(latest refs) (ids []plumbing.Hash) {
	seen := map[plumbing.Hash]bool{}
	for _, id := range c.refs() {
		seen[id] = true
	}
	stored := &objects{gitDir: c.dir}
	stored.hold()
	defer stored.release()
	for _, id := range latest {
		if !seen[id] && !stored.has(id) {
			ids = append(ids, id)
		}
		seen[id] = true
	}
	return ids
}

func (c *clone) stage(fill func(dir string) error) error {
	dir, err := os.MkdirTemp(c.dir, stagingPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return fill(dir)
}

// setRefs replaces all refs at once, which also prunes and forces them.
func (c *clone) setRefs(all refs) error {
	var packed strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if name != "HEAD" {
			fmt.Fprintf(&packed, "%s %s\n", all[name], name)
		}
	}
	return c.stage(func(staging string) error {
		for _, file := range [][2]string{
			{"config", "[core]\n\tbare = true\n[remote \"origin\"]\n\turl = " + strconv.Quote(c.url) + "\n"},
			{"packed-refs", packed.String()},
			{"HEAD", all["HEAD"].String() + "\n"}, // last, since it makes the folder a repository
		} {
			if err := place(staging, strings.NewReader(file[1]), filepath.Join(c.dir, file[0])); err != nil {
				return err
			}
		}
		return nil
	})
}

// addPack indexes and stores a pack from the network.
func (c *clone) addPack(pack io.Reader) error {
	return c.stage(func(staging string) error {
		received := filepath.Join(staging, "received")
		storage := filesystem.NewStorage(osfs.New(received), cache.NewObjectLRUDefault())
		defer storage.Close()
		if err := packfile.UpdateObjectStorage(storage, pack); err != nil {
			return err
		}
		return c.addObjects(filepath.Join(received, "objects"))
	})
}

// addObjects takes the packs and loose objects of a folder. Name order puts
// each pack's index in place before the pack, by which readers find it.
func (c *clone) addObjects(dir string) error {
	return c.stage(func(staging string) error {
		return fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
			if err != nil || !e.Type().IsRegular() || !isObjectFile(name) {
				return err
			}
			return adopt(staging, filepath.Join(dir, name), filepath.Join(c.dir, "objects", name))
		})
	})
}

func isObjectFile(name string) bool {
	if strings.HasPrefix(name, "pack/pack-") {
		return strings.HasSuffix(name, ".idx") || strings.HasSuffix(name, ".pack")
	}
	return plumbing.IsHash(strings.Replace(name, "/", "", 1))
}

// adopt links or copies a file that is named after its content.
func adopt(staging, file, to string) error {
	if _, err := os.Stat(to); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if os.Link(file, to) == nil {
		return nil
	}
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	return place(staging, content, to)
}

// place writes a file that appears whole or not at all.
func place(staging string, content io.Reader, to string) error {
	file, err := os.CreateTemp(staging, "")
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), to)
}
