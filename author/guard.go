package author

import (
	"encoding/hex"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

// A staleError says that a file does not have the hash that a call expects.
type staleError struct {
	doc      // as it is now
	exists   bool
	expected string
}

func (e *staleError) Error() string { return e.path + " has changed" }

// guarded opens a file that the caller has read, if it still has that hash.
func (w *workspace) guarded(written, expected string) (doc, error) {
	d, exists, err := w.lookUp(written)
	if err != nil {
		return doc{}, err
	}
	expected = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(expected)), "sha256:")
	if sum, err := hex.DecodeString(expected); err != nil || len(sum) != 32 {
		return doc{}, mcpserver.Invalid("Pass the sha256 that authoring_read_doc or the last write gave for this file.",
			"expectedSha256 must be 64 hexadecimal digits, not %q.", text.Shorten(expected, 80))
	}
	if !exists || text.SHA256(d.data) != expected {
		return doc{}, &staleError{d, exists, expected}
	}
	return d, nil
}

// explainStale finds the file as the caller saw it. If the branch holds all that the
// call would have made of that, the call is a repeat, and its plan is returned.
func (w *workspace) explainStale(stale *staleError, makePlan planner) (plan, error) {
	commit, seen := w.lastSeen(stale)
	if commit == "" && !stale.exists {
		failure := w.noSuchFile(stale.path)
		failure.NextStep += " To make a new file, call authoring_write_doc without expectedSha256."
		return plan{}, failure
	}
	if commit != "" {
		if p, ok := w.repeats(commit, makePlan); ok {
			return p, nil
		}
	}
	if !stale.exists {
		return plan{}, refuse(codeStale, "See where it went with authoring_status or authoring_diff.", "%s has been moved or deleted on %s since you read it.", stale.path, w.branch)
	}
	failure := refuse(codeStale, "Read it again on this branch, or apply your change to the current text, and repeat the call with currentSha256.",
		"%s has changed on %s since you read it. Nothing was written.", stale.path, w.branch)
	failure.CurrentSHA256 = text.SHA256(stale.data)
	if commit == "" {
		failure.Message = stale.path + " has not had that hash lately on " + w.branch + "; of a public page, the hash to use is sourceSha256. Nothing was written."
	} else {
		failure.Diff = gitops.Diff(stale.path, seen, stale.data)
	}
	return plan{}, failure
}

// lastSeen returns the newest commit at which the file had the expected hash, or "".
func (w *workspace) lastSeen(stale *staleError) (commit string, data []byte) {
	left := 200
	for commit := range w.server.repo.Ancestors(w.commit) {
		if left--; left < 0 {
			break
		}
		if data, err := w.server.repo.Read(commit, stale.path); err == nil && text.SHA256(data) == stale.expected {
			return commit, data
		}
	}
	return "", nil
}

func (w *workspace) repeats(commit string, makePlan planner) (plan, bool) {
	then, err := w.server.workspaceAt(w.branch, commit)
	if err != nil {
		return plan{}, false
	}
	p, err := makePlan(then)
	if err != nil {
		return plan{}, false
	}
	left, err := w.outstanding(p.changes)
	return p, err == nil && len(left) == 0
}
