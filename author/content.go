package author

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// editable refuses a file whose other bytes an edit could not keep.
func (d doc) editable() error {
	if !utf8.Valid(d.data) || bytes.IndexByte(d.data, 0) >= 0 {
		return refuse(codeInvalidContent, "Ask the operator to save it as UTF-8.", "%s is not UTF-8 text, so an edit would damage it.", d.path)
	}
	if source.IsLFSPointer(d.data) {
		return refuse(codeInvalidContent, "Ask the operator to keep pages out of LFS.", "%s is a Git LFS pointer, not the page itself.", d.path)
	}
	return nil
}

// minLoss is the number of bytes that any page may lose unasked.
const minLoss = 256

// becomes returns the change that gives a file new content, unless that looks like an accident.
func (d doc) becomes(data []byte, allowShrink bool) (source.Change, error) {
	change := source.Change{Path: d.path, Data: data}
	switch {
	case len(data) > source.MaxFileSize:
		return change, problemFailure(codeInvalidContent, text.Problem{Path: d.path, Message: source.ErrTooLarge.Error()})
	case bytes.IndexByte(data, 0) >= 0:
		return change, refuse(codeInvalidContent, "Take them out.", "The text for %s has NUL characters.", d.path)
	case !allowShrink && 2*len(data) < len(d.data) && (len(d.data)-len(data) >= minLoss || len(bytes.TrimSpace(data)) == 0):
		return change, refuse(codeShrink, "If you sent only a part, use authoring_edit_docs. If you mean it, repeat the call with allowShrink: true.",
			"This would cut %s from %d to %d bytes.", d.path, len(d.data), len(data))
	}
	// A fault that was there already does not stand in the way of mending another.
	old := markdown.Open(d.path, d.data).Problems
	for _, problem := range markdown.Open(d.path, data).Problems {
		if problem.Kind == text.KindFrontMatter && !slices.ContainsFunc(old, func(p text.Problem) bool { return p.Message == problem.Message }) {
			return change, problemFailure(codeInvalidContent, problem)
		}
	}
	return change, nil
}

// checkNew refuses a path at which a file cannot safely be added.
func (w *workspace) checkNew(name string) error {
	if snapshot.IsBuilt(w.Tree, name) {
		return refuse(codeForbiddenPath, "Choose another path, or edit what the file is made from.", "git ignores %s, so it is private or a build makes it.", name)
	}
	return w.server.repo.CheckNew(w.commit, name)
}
