package gitops

import (
	"bytes"
	"strings"
)

// An outline is enough of a file to recognise a change to it among other changes.
// A three-way merge would not do: it conflicts where neighbouring lines changed too.
type outline struct {
	exists bool
	data   []byte
	// lines are those that are not blank. joints are each two of them in a row, with the space between.
	lines, joints map[string]bool
}

func outlineOf(data []byte) outline {
	o := outline{exists: true, data: data, lines: map[string]bool{}, joints: map[string]bool{}}
	content := strings.ReplaceAll(string(data), "\r\n", "\n")
	previous, at := 0, 0
	for line := range strings.Lines(content) {
		if strings.TrimSpace(line) != "" {
			line := strings.TrimSuffix(line, "\n")
			o.lines[line], o.joints[content[previous:at+len(line)]] = true, true
			previous = at
		}
		at += len(line)
	}
	o.joints[content[previous:]+"\x00"] = true
	return o
}

// shows reports whether the file has the change from one outline to another.
func (o outline) shows(from, to outline) bool {
	if o.exists != to.exists || !to.exists {
		return o.exists == to.exists
	}
	added, addedHere := gained(from.lines, to.lines, o.lines)
	removed, removedHere := gained(to.lines, from.lines, o.lines)
	joined, joinedHere := gained(from.joints, to.joints, o.joints)
	switch {
	case addedHere < added || removedHere > 0:
		return false
	case added > 0:
		return true
	case removed > 0 && joined > 0: // the lines are gone, and not just reworded
		return joinedHere > 0
	case joined > 0: // lines were moved or repeated
		return joinedHere == joined
	}
	return bytes.Equal(o.data, to.data)
}

// gained counts what to has and from lacks, and how much of that is here.
func gained(from, to, here map[string]bool) (all, present int) {
	for key := range to {
		if !from[key] {
			if all++; here[key] {
				present++
			}
		}
	}
	return all, present
}
