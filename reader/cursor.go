package reader

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
)

// A pager continues a list. Its cursor names the list and the content as well
// as the place, so it never continues into something else.
type pager struct {
	offset int
	suffix string
}

// pager reads a cursor for the list that the strings identify.
func (v view) pager(cursor string, list ...string) (pager, error) {
	listID := fmt.Sprintf("-%08x-", crc32.ChecksumIEEE([]byte(v.pins+strings.Join(list, "\x00"))))
	p := pager{suffix: listID + v.snapshot.BuildHash[:8]}
	if cursor == "" {
		return p, nil
	}
	place, _, sameList := strings.Cut(cursor, listID)
	offset, err := strconv.ParseUint(place, 10, 30)
	if !sameList || err != nil {
		return p, mcpserver.Invalid("Pass nextCursor back unchanged, with the same other arguments, or leave it out.", `Argument "cursor" does not belong to this request.`)
	}
	if cursor != place+p.suffix {
		return p, &mcpserver.Failure{Code: staleCursor, Message: "The docs have changed since this cursor was made.", NextStep: "Start again without a cursor."}
	}
	p.offset = int(offset)
	return p, nil
}

// next returns the cursor that follows taken items, or nil at the end.
func (p pager) next(taken, total int) *string {
	if p.offset+taken >= total {
		return nil
	}
	return new(strconv.Itoa(p.offset+taken) + p.suffix)
}

// stretch returns up to limit items from the pager's place.
func stretch[T any](p pager, items []T, limit int) []T {
	return items[min(p.offset, len(items)):min(p.offset+limit, len(items))]
}
