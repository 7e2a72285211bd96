package snapfile

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/markdown"
)

const (
	// usualExtension is only that. Any other name serves as well.
	usualExtension = ".docent"
	probeTimeout   = 5 * time.Second
)

// Is reports whether a location is meant as a snapshot file, sound or not:
// a file on disk that is no page, or a URL that serves the start of one.
func Is(ctx context.Context, location string) bool {
	address := webAddress(location)
	if address == nil {
		info, err := os.Stat(location)
		if err != nil {
			return filepath.Ext(location) == usualExtension && !strings.Contains(location, ":/")
		}
		return info.Mode().IsRegular() && (!markdown.IsFileName(location) || startsWithMagic(location))
	}
	if address.User != nil || path.Ext(strings.TrimSuffix(address.Path, "/")) == ".git" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	named := path.Ext(address.Path) == usualExtension // so that Read says what is wrong with it
	response, err := get(ctx, location, http.Header{"Range": {fmt.Sprintf("bytes=0-%d", len(magic)-1)}})
	if err != nil {
		return named
	}
	defer response.Body.Close()
	return named || response.StatusCode/100 == 2 && readsMagic(response.Body)
}

func startsWithMagic(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return readsMagic(file)
}

func readsMagic(r io.Reader) bool {
	head, _ := io.ReadAll(io.LimitReader(r, int64(len(magic))))
	return hasMagic(head)
}
