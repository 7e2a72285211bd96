package source

import (
	"context"
	"net/http"
	"strings"
	"time"
)

// ServesGit reports whether an http(s) URL answers as a public git repository does.
func ServesGit(ctx context.Context, location string) bool {
	if _, err := parseURL(location); err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(location, "/")+"/info/refs?service=git-upload-pack", nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.Header.Get("Content-Type") == "application/x-git-upload-pack-advertisement"
}
