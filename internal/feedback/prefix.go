package feedback

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Complete returns, once each, the ids that start with the prefixes. Each must fit exactly one report.
func (s *Store) Complete(ctx context.Context, prefixes []string) (ids []string, err error) {
	var known []string
	for r, err := range s.Reports(ctx, Filter{}) {
		if err != nil {
			return nil, err
		}
		known = append(known, r.ID)
	}
	slices.Sort(known)
	for _, given := range prefixes {
		prefix := strings.ToLower(strings.TrimSpace(given))
		at, _ := slices.BinarySearch(known, prefix)
		fits := func(i int) bool { return prefix != "" && i < len(known) && strings.HasPrefix(known[i], prefix) }
		if !fits(at) {
			return nil, UnknownError{given}
		} else if fits(at + 1) {
			return nil, fmt.Errorf("several reports start with %q, such as %s and %s", prefix, known[at], known[at+1])
		}
		ids = append(ids, known[at])
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
