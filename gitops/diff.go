package gitops

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/docent-mcp/docent/internal/linediff"
	"github.com/docent-mcp/docent/internal/text"
)

// Diff returns a unified diff of a file's two contents, cut to fit in a message. It is empty if they are equal.
func Diff(path string, before, after []byte) string {
	const maxLength = 3000
	diff := unified(label("a/", path), label("b/", path), before, after)
	if head := text.Head(diff, maxLength); head != diff {
		return fmt.Sprintf("%s\n[cut: %s more]\n", strings.TrimSuffix(head, "\n"), text.Count(text.Length(diff[len(head):]), "character"))
	}
	return diff
}

// Patch returns the whole diff of a file that Changed listed, in git's format.
func (r *Repository) Patch(f ChangedFile) (string, error) {
	from, to := label("a/", cmp.Or(f.From, f.Path)), label("b/", f.Path)
	header := fmt.Sprintf("diff --git %s %s\n", from, to)
	switch {
	case f.Status == Added:
		from, header = "/dev/null", header+fmt.Sprintf("new file mode %o\n", uint32(f.after.mode))
	case f.Status == Deleted:
		to, header = "/dev/null", header+fmt.Sprintf("deleted file mode %o\n", uint32(f.before.mode))
	case f.before.mode != f.after.mode:
		header += fmt.Sprintf("old mode %o\nnew mode %o\n", uint32(f.before.mode), uint32(f.after.mode))
	}
	if f.Status == Renamed {
		header += fmt.Sprintf("rename from %s\nrename to %s\n", label("", f.From), label("", f.Path))
	}
	if f.before.id == f.after.id {
		return header, nil
	}
	before, errBefore := r.content(f.before)
	after, errAfter := r.content(f.after)
	switch err := errors.Join(errBefore, errAfter); {
	case errors.Is(err, ErrTooLarge):
		return header + fmt.Sprintf("Files %s and %s differ, and are too large to compare\n", from, to), nil
	case err != nil:
		return "", err
	}
	return header + unified(from, to, before, after), nil
}

func (r *Repository) content(s side) ([]byte, error) {
	switch s.mode {
	case filemode.Empty:
		return nil, nil
	case filemode.Submodule:
		return fmt.Appendf(nil, "Subproject commit %s\n", s.id), nil
	}
	return r.object(plumbing.BlobObject, s.id)
}

// label quotes a name that would break its line.
func label(prefix, name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(c rune) bool { return unicode.IsControl(c) || c == '"' || c == '\\' }) {
		return strconv.Quote(prefix + name)
	}
	return prefix + name
}

func unified(from, to string, before, after []byte) string {
	isText := func(data []byte) bool { return utf8.Valid(data) && !bytes.Contains(data, []byte{0}) }
	switch {
	case bytes.Equal(before, after):
		return ""
	case !isText(before) || !isText(after):
		return fmt.Sprintf("Binary files %s and %s differ\n", from, to)
	}
	split := func(data []byte) linediff.Side {
		lines := slices.Collect(strings.Lines(string(data)))
		if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
			lines[len(lines)-1] += "\n\\ No newline at end of file\n"
		}
		return linediff.Side{Lines: lines, Keys: lines}
	}
	return fmt.Sprintf("--- %s\n+++ %s\n%s", from, to, linediff.Compare(split(before), split(after)).Text)
}
