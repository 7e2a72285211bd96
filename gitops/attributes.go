package gitops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/docent-mcp/docent/internal/source"
)

// refuseFiltered refuses to write a file that git would pass through a filter.
// What is stored there is a pointer or a cipher text, and plain text in its place is corrupt, or a leak.
func (r *Repository) refuseFiltered(ctx context.Context, s *settings, d *draft, changes []Change) error {
	var names []string
	for _, c := range changes {
		for _, name := range []string{c.Path, c.MovedFrom} {
			if !c.Remove && fs.ValidPath(name) {
				names = append(names, name)
			}
		}
	}
	rules, files, err := r.attributeRules(s, d, names)
	if err != nil || !mayFilter(rules, names) {
		return err
	}
	answers, err := r.askForAttributes(ctx, files, names, "filter")
	for _, answer := range answers {
		if filter := answer[len(answer)-1]; !slices.Contains([]string{"unspecified", "unset", "set", ""}, filter) {
			return &Refusal{"filtered_file", fmt.Sprintf("git stores %s through the filter %q, which Docent does not run.", answer[0], filter),
				"Ask the operator to make this change in a checkout, or to take the file out of the filter in .gitattributes."}
		}
	}
	return err
}

// AsStored gives a new text file the line ends that `git add` would store. With others, git may show it as modified for good.
func (r *Repository) AsStored(ctx context.Context, commit, name string, data []byte) ([]byte, error) {
	if !bytes.Contains(data, []byte("\r\n")) {
		return data, nil
	}
	c, err := r.commit(commit)
	if err != nil {
		return nil, err
	}
	s, err := r.config(ctx)
	if err != nil {
		return nil, err
	}
	_, files, err := r.attributeRules(s, r.newDraft(c.TreeHash), []string{name})
	if err != nil {
		return nil, err
	}
	answers, err := r.askForAttributes(ctx, files, []string{name}, "text", "eol")
	if err != nil {
		return nil, err
	}
	converts := s.isOn("core.autocrlf") // "input" too
	for _, answer := range answers {
		value := answer[len(answer)-1]
		if answer[1] == "text" && value == "unset" {
			return data, nil
		}
		converts = converts || value != "unspecified" && value != "unset"
	}
	if converts {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data, nil
}

// attributeRules returns all the rules that may apply to some files, and the tree's files that have them.
func (r *Repository) attributeRules(s *settings, d *draft, names []string) (string, *index.Index, error) {
	dirs := map[string]bool{}
	for _, name := range names {
		for dir := range source.Upward(path.Dir(name)) {
			dirs[dir] = true
		}
	}
	userFile := r.userFile("attributes")
	if name := s.values["core.attributesfile"]; name != "" {
		userFile = r.expand(name)
	}
	rules := []string{readTrimmed(r.disk.CommonDir, "info", "attributes"), readTrimmed(userFile), readTrimmed("/etc/gitattributes")}
	files := &index.Index{Version: 2}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		name := path.Join(dir, ".gitattributes")
		e, err := d.file(name)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotRegular) {
			continue
		}
		var data []byte
		if err == nil {
			data, err = r.object(plumbing.BlobObject, e.Hash)
		}
		if err != nil {
			return "", nil, err
		}
		rules, files.Entries = append(rules, string(data)), append(files.Entries, &index.Entry{Name: name, Mode: e.Mode, Hash: e.Hash})
	}
	return strings.Join(rules, "\n"), files, nil
}

// mayFilter spares a run of git where the filters are plainly for other files, such as *.png.
func mayFilter(rules string, names []string) bool {
	for rule := range strings.Lines(strings.ToLower(rules)) {
		if !strings.Contains(rule, "filter=") {
			continue
		}
		pattern := strings.Fields(rule)[0]
		ending := pattern[strings.LastIndexAny(pattern, `*?]\/`)+1:]
		if strings.Contains(pattern, "[attr]") || strings.Contains(pattern, `"`) ||
			slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(strings.ToLower(name), ending) }) {
			return true
		}
	}
	return false
}

// askForAttributes returns triples of file, attribute and value.
// It gives git the commit's attribute files as an index, since older versions read them from nowhere else.
func (r *Repository) askForAttributes(ctx context.Context, files *index.Index, names []string, attributes ...string) ([][]string, error) {
	dir, err := os.MkdirTemp("", "docent-attributes-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var encoded bytes.Buffer
	file := filepath.Join(dir, "index")
	if err := errors.Join(index.NewEncoder(&encoded).Encode(files), os.WriteFile(file, encoded.Bytes(), 0o600)); err != nil {
		return nil, err
	}
	out, err := r.run(ctx, call{
		args:     append([]string{"check-attr", "--cached", "--stdin", "-z"}, attributes...),
		settings: []string{"core.fsmonitor=false", "core.sparseCheckout=false"},
		env:      []string{"GIT_INDEX_FILE=" + file},
		input:    strings.Join(names, "\x00") + "\x00",
	})
	return slices.Collect(slices.Chunk(fields(out), 3)), err
}
