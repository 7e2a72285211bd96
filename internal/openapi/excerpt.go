package openapi

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// An Excerpt is a part of a spec with its references written out. Each "$ref" that is left is in one of its lists.
type Excerpt struct {
	Definition json.RawMessage `json:"definition"`
	// Omitted did not fit, Circular lead back to what holds them, and Unresolved lead nowhere.
	Omitted    []string `json:"omitted,omitempty"`
	Circular   []string `json:"circular,omitempty"`
	Unresolved []string `json:"unresolved,omitempty"`
}

// restMark follows a reference to name the members, or the characters, from an offset on.
const restMark = "~from="

// Has reports whether a reference leads to something.
func (s *Spec) Has(ref string) bool {
	ref, from := cutOffset(ref)
	n := s.at(ref)
	return n != nil && from <= max(len(n.items), len(n.text))
}

func cutOffset(ref string) (string, int) {
	ref, offset, _ := strings.Cut(ref, restMark)
	from, _ := strconv.Atoi(offset) // 0 without one
	return ref, max(from, 0)
}

// Excerpt returns what a reference that the spec Has leads to, in at most room bytes of JSON.
func (s *Spec) Excerpt(ref string, room int) Excerpt {
	ref, from := cutOffset(ref)
	n := s.at(ref)
	root := fit(n, ref, from, room)
	x := &expansion{spec: s, room: room - cost(root), listed: map[string]bool{}}
	top := &branch{ref: ref}
	if from > 0 || root != n {
		top.ref = "" // it is not all here, so a reference to it is no circle
	}
	x.queue(root, top)
	for ; len(x.pending) > 0; x.pending = x.pending[1:] {
		x.expand(x.pending[0])
	}
	x.Definition = json.RawMessage(x.write(root, top).json())
	return x.Excerpt
}

// at returns the value at a reference to an operation or a component, or into one.
func (s *Spec) at(ref string) *node {
	parts := strings.Split(ref, "/")
	for head := 3; head <= min(4, len(parts)); head++ {
		start := strings.Join(parts[:head], "/")
		n := s.targets[start]
		if i := slices.IndexFunc(s.Operations, func(op *Operation) bool { return op.method == parts[head-1] && op.Ref() == start }); i >= 0 {
			n = s.whole(s.Operations[i])
		}
		for _, token := range tokens(ref[len(start):]) {
			if i, err := strconv.Atoi(token); err == nil && n != nil && n.kind == array && i >= 0 && i < len(n.items) {
				n = n.items[i]
			} else {
				n = n.get(token)
			}
		}
		if n != nil {
			return n
		}
	}
	return nil
}

// cost is a value's size, with that of listing each reference in it.
func cost(n *node) int { return n.size + listing(n) }

func listing(n *node) (size int) {
	if ref := n.ref(); ref != "" {
		size = quotedSize(ref) + len(",")
	}
	for _, item := range n.items {
		size += listing(item)
	}
	return size
}

// fit returns a value from an offset on, with references in place of the parts that have no room.
func fit(n *node, ref string, from, room int) *node {
	if from == 0 && n.size <= room && cost(n) <= room {
		return n
	}
	rest := func(offset int) *node { return newRef(ref + restMark + strconv.Itoa(offset)) }
	room -= cost(rest(maxSize)) + len(`{"x-rest":,"x-text":}`)
	if n.kind >= str {
		remaining := n.text[len(text.Head(n.text, from)):]
		length := room
		for quotedSize(text.Head(remaining, length)) > room && length > 1 {
			length = length * 3 / 4
		}
		part := text.Head(remaining, length)
		if part == remaining {
			return newString(part)
		}
		return newObject().add("x-text", newString(part)).add("x-rest", rest(from+length))
	}
	var members []*node
	for i := from; i < len(n.items); i++ {
		member := n.items[i]
		if stub := newRef(ref + "/" + n.token(i)); cost(stub) < member.size || cost(stub) < cost(member) {
			member = stub
		}
		needed := cost(member) + quotedSize(n.key(i)) + len(":,")
		if needed > room {
			break
		}
		members, room = append(members, member), room-needed
	}
	var large []int
	for i, member := range members {
		if whole := n.items[from+i]; whole.size <= room+cost(member) && cost(whole) <= room+cost(member) {
			members[i], room = whole, room+cost(member)-cost(whole)
		} else {
			large = append(large, i)
		}
	}
	for _, i := range large {
		if share, inner := room/len(large), members[i].ref(); share > 1000+4*len(inner) {
			members[i] = fit(n.items[from+i], inner, 0, share)
		}
	}
	out := newContainer(n.kind)
	for i, member := range members {
		out.add(n.key(from+i), member)
	}
	if next := from + len(members); next < len(n.items) {
		out.add("x-rest", rest(next))
	}
	return out
}

// An expansion writes references out, the nearest first, for as long as there is room.
type expansion struct {
	Excerpt
	spec    *Spec
	room    int
	pending []*branch
	listed  map[string]bool
}

// A branch is one use of a reference.
type branch struct {
	ref      string
	parent   *branch
	target   *node // set if it is written out
	circular bool
	inner    map[*node]*branch
}

func (x *expansion) queue(n *node, within *branch) {
	if ref := n.ref(); ref != "" {
		if within.inner == nil {
			within.inner = map[*node]*branch{}
		}
		within.inner[n] = &branch{ref: ref, parent: within}
		x.pending = append(x.pending, within.inner[n])
	}
	for _, item := range n.items {
		x.queue(item, within)
	}
}

func (x *expansion) expand(b *branch) {
	for above := b.parent; above != nil && !b.circular; above = above.parent {
		b.circular = above.ref == b.ref
	}
	// The reference's own size pays for the "x-ref" that names it.
	if target := x.spec.targets[b.ref]; target != nil && !b.circular && target.size <= x.room && cost(target) <= x.room {
		b.target, x.room = target, x.room-cost(target)
		x.queue(target, b)
	}
}

func (x *expansion) write(n *node, within *branch) *node {
	if n.kind >= str {
		return n
	}
	out, b := newContainer(n.kind), within.inner[n]
	for key, value := range n.all() {
		if key == "$ref" && b != nil && b.target != nil {
			key = "x-ref"
		}
		out.add(key, x.write(value, within))
	}
	switch {
	case b == nil:
	case b.target == nil:
		x.list(b)
	case !b.target.isObject():
		return x.write(b.target, b)
	default:
		own := slices.Clone(out.keys) // what stands beside a reference overrides its target
		for key, value := range x.write(b.target, b).all() {
			if !slices.Contains(own, key) {
				out.add(key, value)
			}
		}
	}
	return out
}

func (x *expansion) list(b *branch) {
	if x.listed[b.ref] {
		return
	}
	x.listed[b.ref] = true
	switch {
	case b.circular:
		x.Circular = append(x.Circular, b.ref)
	case x.spec.targets[b.ref] != nil || x.spec.Has(b.ref):
		x.Omitted = append(x.Omitted, b.ref)
	default:
		x.Unresolved = append(x.Unresolved, b.ref)
	}
}
