package doctor

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/atomicfile"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// applyFixes edits the files of a folder, and returns the findings that it mended.
func applyFixes(location string, findings []Finding) (fixed []Finding, err error) {
	tree, err := source.NewFolder(location, false).Open()
	if err == nil {
		defer tree.Close()
	}
	if err != nil || tree.HostPath(".") == "" {
		return nil, errors.New("--fix edits files, so it needs a folder with a work tree; name one, or leave out --fix")
	}
	byFile := map[string][]Finding{}
	for _, f := range findings {
		if f.Fix != (Fix{}) && f.Line > 0 {
			byFile[f.Path] = append(byFile[f.Path], f)
		}
	}
	for path, wanted := range byFile {
		data, input, err := tree.Read(path)
		if err != nil || !utf8.Valid(data) {
			continue // its findings stay in the report
		}
		lines, before := bytes.SplitAfter(data, []byte("\n")), len(fixed)
		for _, f := range wanted {
			if f.Line > len(lines) || conflicts(f, wanted) {
				continue
			}
			if line, ok := replaceTarget(string(lines[f.Line-1]), f.Fix); ok {
				lines[f.Line-1], fixed = []byte(line), append(fixed, f)
			}
		}
		if len(fixed) > before {
			if err := replaceFile(tree.HostPath(input.Target()), bytes.Join(lines, nil)); err != nil {
				return nil, fmt.Errorf("cannot fix %s: %w; make it and its folder writable, or mend it by hand", path, err)
			}
		}
	}
	slices.SortFunc(fixed, compareFindings)
	return fixed, nil
}

// conflicts reports whether another page, which includes the same line, needs another fix.
func conflicts(f Finding, all []Finding) bool {
	return slices.ContainsFunc(all, func(other Finding) bool {
		return other.Line == f.Line && other.Fix.Old == f.Fix.Old && other.Fix != f.Fix
	})
}

// replaceTarget replaces a link's whole target, and leaves the same letters
// alone in a label, in code, or within a longer target.
func replaceTarget(line string, fix Fix) (string, bool) {
	found := false
	for _, spot := range slices.Backward(markdown.Candidates(line)) {
		inCode := len(backticks.FindAllString(line[:spot.Start], -1))%2 == 1
		if line[spot.Start:spot.End] == fix.Old && !inCode && slices.Contains([]markdown.SpotKind{markdown.InLink, markdown.InAttribute}, spot.Kind) {
			line, found = line[:spot.Start]+fix.New+line[spot.End:], true
		}
	}
	return line, found
}

var backticks = regexp.MustCompile("`+")

// replaceFile keeps the file's mode, and leaves the old content if it fails.
func replaceFile(name string, data []byte) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	return atomicfile.Write(name, data, info.Mode())
}
