package doctor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

// dropOldFindings runs the checks on an earlier commit too, and takes away
// what they find there. Lines may have moved and files been renamed, so
// findings are paired by what they say.
func dropOldFindings(now *subject, builder *snapshot.Builder, results []result) error {
	tree, err := now.source.OpenRef(now.options.Since)
	if errors.Is(err, source.ErrNoFolder) {
		return nil // the docs are new, and so is all that is wrong with them
	} else if err != nil {
		return err
	}
	defer tree.Close()
	list := withFindings(results)
	if len(list) == 0 {
		return nil
	}
	then := &subject{ctx: now.ctx, options: now.options, tree: tree, source: now.source, lines: map[string][]string{}}
	old, err := then.buildAndCheck(builder, list)
	if err != nil {
		return err
	}
	subtract(results, old, now, then)
	return nil
}

// withFindings returns the checks whose findings may be old.
func withFindings(results []result) (list []*check) {
	for _, r := range results {
		if len(r.findings) > 0 && !r.check.timeless {
			list = append(list, r.check)
		}
	}
	return list
}

// subtract takes from the results of one subject what an earlier one had too.
func subtract(results, old []result, now, then *subject) {
	for _, before := range old {
		r := &results[slices.IndexFunc(results, func(r result) bool { return r.check == before.check })]
		r.findings = without(r.findings, before.findings, now.tree, then.tree)
	}
}

// without removes one finding for each old one: the same line if it is still
// there, else any of that file, else the same line in a file that may be the
// old one renamed, else the same fault where a rename has rewritten the link.
func without(findings, old []Finding, now, then *source.Tree) []Finding {
	type key struct{ path, about, message, line string }
	// lasting leaves out the name of a file that has come or gone.
	lasting := func(path string) string {
		if now.Has(path) && then.Has(path) {
			return path
		}
		return ""
	}
	for _, keyOf := range []func(f Finding, isOld bool) key{
		func(f Finding, _ bool) key {
			return key{path: f.Path, message: f.Message, line: strings.TrimSpace(f.excerpt)}
		},
		func(f Finding, _ bool) key { return key{path: f.Path, message: f.Message} },
		func(f Finding, isOld bool) key {
			if isOld && now.Has(f.Path) {
				return key{}
			}
			return key{message: cmp.Or(f.gist, f.Message), line: strings.TrimSpace(f.excerpt)}
		},
		func(f Finding, isOld bool) key {
			k := key{path: lasting(f.Path), about: lasting(f.about), message: cmp.Or(f.gist, f.Message)}
			if isOld && k.path == f.Path && k.about == f.about {
				return key{}
			}
			return k
		},
	} {
		unpaired := map[key]int{}
		for _, f := range old {
			unpaired[keyOf(f, true)]++
		}
		paired := map[key]int{}
		findings = slices.DeleteFunc(findings, func(f Finding) bool {
			k := keyOf(f, false)
			if paired[k] == unpaired[k] {
				return false
			}
			paired[k]++
			return true
		})
		old = slices.DeleteFunc(old, func(f Finding) bool {
			k := keyOf(f, true)
			paired[k]--
			return paired[k] >= 0
		})
	}
	return findings
}
