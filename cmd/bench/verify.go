package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// verifyPages reads every listed page in parts of the default size, and
// checks that they join to the hash that each reply gives.
func verifyPages(out io.Writer, server *session) error {
	pages, parts := 0, 0
	for cursor, more := "", true; more; more = cursor != "" {
		var list struct {
			Pages      []located
			NextCursor string
		}
		if _, _, err := server.call(toolCall{"list_docs", map[string]string{"cursor": cursor}}, &list); err != nil {
			return err
		}
		for _, page := range list.Pages {
			n, err := verifyPage(server, page)
			if err != nil {
				return err
			}
			pages, parts = pages+1, parts+n
		}
		cursor = list.NextCursor
	}
	fmt.Fprintf(out, "\n%d pages, read in %d parts, join to their sha256\n", pages, parts)
	return nil
}

func verifyPage(server *session, page located) (parts int, err error) {
	joined := sha256.New()
	for offset := 0; ; {
		var part struct {
			Path, Markdown, SHA256 string
			NextOffset             *int
		}
		if _, _, err := server.call(toolCall{"read_page", map[string]string{"url": page.URL, "offset": fmt.Sprint(offset)}}, &part); err != nil {
			return parts, err
		}
		joined.Write([]byte(part.Markdown))
		if parts++; part.NextOffset != nil {
			offset = *part.NextOffset
			continue
		}
		if part.Path != page.Path || hex.EncodeToString(joined.Sum(nil)) != part.SHA256 {
			return parts, fmt.Errorf("the parts of %s do not join to its sha256", page.Path)
		}
		return parts, nil
	}
}
