package gitops

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A PathError says why a file cannot have a path.
type PathError struct {
	Path, Reason string
	// Existing is the file or folder that differs only by case or Unicode form, if that is the reason.
	Existing string
}

func (e *PathError) Error() string { return fmt.Sprintf("%q %s", e.Path, e.Reason) }

// CheckNew returns a *PathError if a commit with a file at path could not be checked out on every system.
func (r *Repository) CheckNew(commit, path string) error {
	c, err := r.commit(commit)
	if err != nil {
		return err
	}
	return r.newDraft(c.TreeHash).checkNew(path)
}

func (d *draft) checkNew(name string) error {
	const maxDepth = 64
	refuse := func(reason string) error { return &PathError{Path: name, Reason: reason} }
	parts, dir := strings.Split(name, "/"), "."
	if len(parts) > maxDepth {
		return refuse(fmt.Sprintf("is more than %d folders deep", maxDepth))
	}
	for i, part := range parts {
		entries, err := d.folder(dir)
		if err != nil {
			return err
		}
		e, found := named(entries, part)
		switch last := i == len(parts)-1; {
		case found && last && !isRegular(e.Mode):
			return refuse("is a folder, symbolic link or submodule")
		case found && !last && e.Mode != filemode.Dir:
			return refuse(fmt.Sprintf("is below %s, which is not a folder", path.Join(dir, part)))
		case !found:
			if reason := invalidName(part); reason != "" {
				return refuse(reason)
			}
			folded := fold(part)
			for _, e := range entries {
				if fold(e.Name) == folded {
					existing := path.Join(dir, e.Name)
					return &PathError{name, fmt.Sprintf("differs from %q only by letter case or Unicode form, which macOS and Windows cannot keep apart", existing), existing}
				}
			}
		}
		dir = path.Join(dir, part)
	}
	return nil
}

var (
	deviceName = regexp.MustCompile(`(?i)^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9]) *(\.|$)`)
	gitName    = regexp.MustCompile(`^(\.git|git~1)$`)
)

// invalidName returns why a file or folder cannot have a name on some system, if there is a reason.
func invalidName(name string) string {
	const maxBytes = 255
	switch {
	case name == "" || name == "." || name == "..":
		return `has an empty, "." or ".." part`
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "has a control character, or is not UTF-8"
	case strings.ContainsAny(name, `\<>:"|?*`):
		return `has one of \ < > : " | ? *, which Windows does not allow`
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return "has a name that ends with a dot or a space, which Windows does not allow"
	case deviceName.MatchString(name):
		return "has the name of a device on Windows"
	case gitName.MatchString(fold(name)):
		return "has a name that git keeps for itself"
	case len(name) > maxBytes:
		return fmt.Sprintf("has a name of more than %d bytes", maxBytes)
	}
	return ""
}

// fold gives the same result for names that some file system takes for one.
func fold(name string) string {
	if !strings.ContainsFunc(name, func(c rune) bool { return c > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	visible := strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Cf, c) { // HFS+ ignores such marks
			return -1
		}
		return c
	}, name)
	return norm.NFD.String(cases.Fold().String(norm.NFD.String(visible)))
}
