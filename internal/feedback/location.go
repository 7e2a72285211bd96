package feedback

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/source"
)

// Variable names the store where a flag or file must not, since its URL holds a password.
const Variable = "DOCENT_FEEDBACK_DSN"

const projectFile = "feedback.db"

// ErrNoProject is for docs that have no folder to keep a store in.
var ErrNoProject = errors.New("only a single folder of docs has a feedback store of its own; name one with --feedback=FILE or --feedback=postgres://USER@HOST/DATABASE")

// InProject returns the store of the project that holds a folder: at the root
// of its git work tree, else in the folder itself. It makes nothing.
func InProject(dir string) (*Store, error) {
	if info, err := os.Stat(dir); err != nil && !source.IsGitURL(dir) && !strings.Contains(dir, "://") {
		return nil, fmt.Errorf("%w %s", source.ErrNoFolder, dir)
	} else if err != nil || !info.IsDir() {
		return nil, ErrNoProject
	}
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if git := source.FindGit(root); git != nil {
		defer git.Close()
		if root = git.WorkTree; root == "" {
			return nil, ErrNoProject
		}
	} else {
		root = holderOfStore(root)
	}
	name := filepath.Join(root, source.OwnFolder, projectFile)
	if err := refuseLinks(name); err != nil {
		return nil, err
	}
	s, err := NewStore(name)
	if err == nil {
		s.inProject = true
	}
	return s, err
}

// holderOfStore lets a project without git and its docs folder share a store, since either may be served.
func holderOfStore(dir string) string {
	other := filepath.Join(dir, "docs")
	if filepath.Base(dir) == "docs" {
		other = filepath.Dir(dir)
	}
	for _, candidate := range []string{dir, other} {
		if _, err := os.Lstat(filepath.Join(candidate, source.OwnFolder, projectFile)); err == nil {
			return candidate
		}
	}
	return dir
}

// refuseLinks keeps a repository from choosing which file is written.
func refuseLinks(store string) error {
	for _, name := range append([]string{filepath.Dir(store)}, filesOf(store)...) {
		if info, err := os.Lstat(name); err == nil && info.Mode().Type()&^fs.ModeDir != 0 {
			return fmt.Errorf("%s is a link or special file, through which feedback is not stored; remove it, or name a store with --feedback=FILE", name)
		}
	}
	return nil
}

// prepareFolder makes the folder of a project's store, which git ignores before it holds anything else.
func prepareFolder(store string) error {
	if err := refuseLinks(store); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Dir(store), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	ignore := filepath.Join(filepath.Dir(store), ".gitignore")
	var rules []byte
	if info, err := os.Lstat(ignore); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file, so git would not ignore the store; remove it", ignore)
	} else if rules, err = os.ReadFile(ignore); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.Contains(strings.Fields(string(rules)), "*") {
		return nil
	}
	return os.WriteFile(ignore, append([]byte("*\n"), rules...), 0o600)
}

var passwordInDSN = regexp.MustCompile(`(?is)://[^/]*:.*@|password\s*=`)

// HasPassword reports whether a DSN, even a malformed one, seems to hold a password.
func HasPassword(dsn string) bool {
	unescaped, _ := url.QueryUnescape(dsn) // empty if it is malformed
	return passwordInDSN.MatchString(dsn) || passwordInDSN.MatchString(unescaped)
}
